import json
from pathlib import Path


def notices(s):
    return {one["kind"]: one for one in s.product.sessions()[0]["notices"]}


def marks(s):
    return {kind: one["mark"] for kind, one in notices(s).items()}


def leave(s):
    s.exit()
    s.product.ahead = 60


def test_each_dialog_is_an_occasion_of_its_own(s):
    s.prompt("Fix the total")
    assert notices(s) == {}
    s.request("git push")
    first = notices(s)["dialog"]
    assert (first["title"], first["body"]) == ("shop main needs you", "Allow: git push")
    s.deny()
    s.prompt("Try again")
    s.request("git push")
    assert marks(s)["dialog"] != first["mark"]


def test_question_outlasts_the_exit_and_covers_the_finish(s):
    s.prompt("Fix the total")
    s.reply("Which rate?")
    (asked,) = notices(s).values()
    leave(s)
    assert notices(s)["question"] == asked
    assert notices(s)["finished"]["covered_by"] == ["question"]


def test_failed_check_covers_the_finish_and_the_exit_changes_no_mark(s):
    s.prompt("Fix the total")
    s.edit()
    s.check(ok=False)
    s.expect(stopped_on_failure=False)
    s.reply()
    s.expect(stopped_on_failure=True)
    before = marks(s)
    assert notices(s)["finished"]["covered_by"] == ["check-failed"]
    leave(s)
    assert marks(s) == before


def test_landing_names_the_goal(s):
    s.prompt("Fix the total")
    s.edit()
    s.commit()
    s.push()
    assert notices(s)["landed"]["body"] == "Fix the total"


def test_audit_gives_its_verdict_in_a_header(s):
    s.prompt("Fix the total")
    with s.product.daemon() as daemon:
        for form in ("json", "text"):
            assert daemon.request(f"/v1/sessions/{s.id}/audit?format={form}").headers["Slated-Verdict"] == "no"
    s.reply()
    assert s.product.answer(f"/v1/sessions/{s.id}/audit").headers == {"Slated-Verdict": "yes"}


def test_unproven_claim_is_never_told_bare(s):
    s.prompt("Fix the total")
    s.edit()
    s.reply("All tests pass.")
    flag = "⚠ says the tests pass, but none ran"
    body = notices(s)["finished"]["body"]
    assert body.startswith(f"{flag} · untested · uncommitted")
    assert "All tests pass" not in body
    listed = s.product.ctl("status").stdout
    assert listed.startswith("To fix\n")
    assert flag in listed
    line = s.product.text("/v1/statusline", session=s.id, template="{queue} {now}", width="50")
    assert line.startswith(f"✗1 {flag}")


def test_local_commands_repeat_no_notice(s):
    s.prompt("Fix the total")
    s.reply()
    before = marks(s)
    transcript = Path(s.product.get(f"/v1/sessions/{s.id}")["details"]["transcript"])
    for name in ("rename", "compact"):
        command = f"<command-name>/{name}</command-name>\n<command-message>{name}</command-message>"
        for text, is_meta in (
            ("<local-command-caveat>Caveat</local-command-caveat>", True),
            (command, False),
            ("<local-command-stdout>Done</local-command-stdout>", False),
        ):
            row = {"type": "user", "sessionId": s.id, "isMeta": is_meta, "message": {"role": "user", "content": text}}
            with transcript.open("a") as file:
                print(json.dumps(row), file=file)
            assert marks(s) == before
