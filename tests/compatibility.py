"""`python -m tests.compatibility` rewrites `docs/openapi.json` and `clients/wire.d.ts`, unless a client would break."""

import json
import sys
from pathlib import Path

from slated.api.openapi import document
from tests.typescript import DECLARATIONS, declarations

COMMITTED = Path(__file__).parents[1] / "docs/openapi.json"


def breaks(old, new):
    """What a client written against `old` could no longer rely on."""
    for path, methods in old["paths"].items():
        if path not in new["paths"]:
            yield f"{path} is gone"
            continue
        was, now = methods["get"], new["paths"][path]["get"]
        yield from _parameter_breaks(path, *({one["name"]: one for one in side["parameters"]} for side in (was, now)))
        if not was["responses"]["200"]["content"].items() <= now["responses"]["200"]["content"].items():
            yield f"{path} answers with something else"
    for name, schema in old["components"]["schemas"].items():
        now = new["components"]["schemas"].get(name, {})
        for field, shape in schema["properties"].items():
            if now.get("properties", {}).get(field) != shape:
                yield f"{name}.{field} is gone, or has another type"
            elif field in schema["required"] and field not in now["required"]:
                yield f"{name}.{field} may now be missing"


def _parameter_breaks(path, was, now):
    for name, parameter in was.items():
        before, after = parameter["schema"], now[name]["schema"] if name in now else {}
        if {**before, "enum": 0} != {**after, "enum": 0} or not {*before.get("enum", ())} <= {*after.get("enum", ())}:
            yield f"{path} no longer takes {name} as it did"
    for name, parameter in now.items():
        if parameter["required"] and not was.get(name, {}).get("required"):
            yield f"{path} now requires {name}"


if __name__ == "__main__":
    if found := list(breaks(json.loads(COMMITTED.read_text()), document())):
        sys.exit("\n".join(found))
    COMMITTED.write_text(json.dumps(document(), indent=1) + "\n")
    DECLARATIONS.write_text(declarations())
