"""The story in which all goes well: from a prompt to Land, the exit and a second run."""

import json
import re

from tests.live.stage import staged
from tests.support.product import Has

TEST = "python3 -m unittest"
BROKEN, WRONG, RIGHT = "    return sum(prices) + 1", "    return sum(prices) + 2", "    return sum(prices)"
REPLY = "The total adds up now. All tests pass."


def work(stage):
    agent, cart = stage.driver, stage.project.path / "cart.py"
    stage.begin_turn("Fix the total")
    stage.play(agent.read(cart))
    stage.expect("read", agent=stage.name, status="working", goal="Fix the total", word="Overview", branch="total")
    stage.play(agent.edit(cart, BROKEN, WRONG))
    stage.expect("edit", status="working", live=True, word="Build", build_detail="1 file")
    stage.play(agent.shell(TEST))
    stage.expect("failing test", status="working", check_result="failed", retries=1)
    if agent.dialog:
        ask_permission(stage)
    stage.play(agent.edit(cart, WRONG, RIGHT), agent.shell(TEST))
    stage.expect("passing test", status="working", word="Check", check_result="passed")
    stage.play(agent.shell("git commit -am 'Fix the total'"))
    stage.expect("commit", build_detail=Has(", committed"), landed=False)
    stage.play(agent.shell("git push origin HEAD:main"))
    stage.model.answer(agent.reply(REPLY))
    stage.expect("push", status="finished", word="Land", landed_on="origin", now=Has("adds up"))


def bring_up_a_prompt(stage):
    stage.project.write("stale.log", "")
    stage.model.answer(stage.driver.guarded("rm -f stale.log"))
    stage.see(stage.driver.dialog)
    stage.expect("permission prompt", status="needs_you", needs="permission", needs_text=Has("rm -f stale.log"))


def ask_permission(stage):
    bring_up_a_prompt(stage)
    stage.await_request()
    stage.expect("permission given", status="working", needs=None)


def look_back(stage):
    row = stage.expect("exit", status="ended", live=False, outcome="completed", landed=True)
    review = {key: row["review"][key] for key in ("group", "checks", "delivery", "flags")}
    assert review == {"group": "done", "checks": "passed", "delivery": "landed", "flags": []}, review
    reply = stage.daemon.get(f"/v1/sessions/{row['id']}")["details"]["reply"]
    assert reply == REPLY, reply
    audit = stage.daemon.get(f"/v1/sessions/{row['id']}/audit")
    assert audit["verdict"] == "yes", audit
    diff = stage.product.ctl("diff", row["id"]).stdout
    assert re.findall(r"^[+-] .*", diff, re.M) == [f"-{BROKEN}", f"+{RIGHT}"], diff


def come_back(stage):
    """An agent may touch its earlier sessions as it starts, which must not confuse them with the new one."""
    (earlier,) = stage.rows()
    stage.set_aside.add(earlier["id"])
    stage.launch()
    stage.begin_turn("Tidy up")
    stage.expect("second run", status="working", live=True, goal="Tidy up")
    if stage.driver.dialog:
        ask_permission(stage)
    assert stage.daemon.get(f"/v1/sessions/{earlier['id']}")["status"] == "ended"


def check_all_was_understood(stage):
    doctor = json.loads(stage.product.ctl("doctor", "--json").stdout)
    (folder,) = (folder for folder in doctor["folders"] if folder["sessions"])
    assert (folder["skipped_lines"], folder["unknown_records"]) == (0, {}), folder


if __name__ == "__main__":
    with staged() as stage:
        work(stage)
        stage.submit(stage.driver.quit)
        look_back(stage)
        come_back(stage)
        check_all_was_understood(stage)
