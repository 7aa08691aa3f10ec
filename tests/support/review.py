"""Check a session's review."""


def review(s, **expected):
    """`flags` are their kinds. The list's row, the session's own answer and its audit must agree."""
    row, found = s.expect()["review"], s.product.get(f"/v1/sessions/{s.id}")["review"]
    assert row == found | {"flags": [{k: v for k, v in flag.items() if k != "evidence"} for flag in found["flags"]]}
    assert found["verdict"] in (None, s.product.get(f"/v1/sessions/{s.id}/audit")["verdict"])
    flat = found | {"flags": [flag["kind"] for flag in found["flags"]]}
    assert expected == {name: flat[name] for name in expected}
    return found


def still_open(s, **parameters):
    return [point["text"] for point in s.view("audit", **parameters)["open"]]
