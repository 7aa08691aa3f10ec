"""What was written against the first release goes on working."""

import json
import subprocess
import sys

from slated import __version__
from slated.api.openapi import document
from tests.compatibility import breaks
from tests.support.product import Has


def test_released_slatectl_against_todays_daemon(release, s):
    def ctl(*arguments, **options):
        done = release.ctl(s.product, *arguments, cwd=s.cwd, **options)
        assert "Traceback" not in done.stderr
        assert "worked out here" not in done.stderr
        return done.returncode, done.stdout

    s.project.write(".session/thread.total/notes.md", "One too many.\n")
    s.prompt("Fix the total")
    s.edit()
    s.check(ok=False)
    s.reply("All done.")
    stop = json.dumps({"session_id": s.id, "last_assistant_message": "All done."})
    with s.product.daemon():
        listed = release.ctl(s.product, "status")
        assert (listed.returncode, listed.stdout) == (0, Has("Fix the total"))
        assert listed.stderr == Has(f"(0.1.0) is older than the daemon ({__version__})")
        assert [row["status"] for row in json.loads(ctl("status", "--all", "--json")[1])["sessions"]] == ["finished"]
        assert [ctl("show", s.id[:8], "--why"), ctl("map"), ctl("today")] == [(0, Has("Fix the total"))] * 3
        assert ctl("show", "nobody") == (2, "")
        assert ctl("crumb", "--json") == (0, Has(s.id))
        assert ctl("statusline", stdin=stop) == (0, Has("Fix the total"))
        assert ctl("explain", "pytest") == (0, Has("check"))
        assert ctl("config") == (0, Has('ci = "required"'))
        assert ctl("complete", "show", "") == (0, Has(s.id[:8]))
        assert ctl("open", "--print") == (0, Has("#ticket="))
        assert ctl("service", "status", "--manager", "none") == (0, Has(f"version {__version__}"))
        assert ctl("doctor") == (1, Has("older than the daemon"))
        assert ctl("wait", "--until", "finished")[0] == 0
        assert ctl("wait", "--until", "landed", "--timeout", "0.1")[0] == 124
        assert [ctl("audit"), ctl("thread", "done", "total")] == [(1, Has("verdict: no"))] * 2
        assert ctl("guard", stdin=stop) == (0, Has('"decision": "block"'))
        s.prompt("Go on")
        s.edit()
        s.check()
        s.commit()
        s.push()
        s.reply()
        assert ctl("wait", "--until", "landed", "--timeout", "20")[0] == 0
        assert ctl("audit") == (0, Has("verdict: yes"))
        assert ctl("thread", "done", "total") == (0, Has("done.thread.1.total"))
        s.exit()
        assert ctl("resume", "--print") == (0, Has(f"--resume {s.id}"))


def test_no_released_route_or_field_is_gone(release):
    assert list(breaks(json.loads((release.source / "docs/openapi.json").read_text()), document())) == []


def test_wire_types_take_their_released_arguments(release):
    script = """
import json, msgspec
from slated.views import wire
kinds = [one for one in vars(wire).values() if isinstance(one, type) and one.__module__ == wire.__name__]
print(json.dumps({one.__name__: [(f.name, f.required) for f in msgspec.structs.fields(one)] for one in kinds}))
"""
    released = json.loads(subprocess.check_output([release.programs / "python", "-I", "-c", script]))
    today = json.loads(subprocess.check_output([sys.executable, "-I", "-c", script]))
    for name, fields in released.items():
        assert today[name][: len(fields)] == fields
        assert [field for field, is_required in today[name][len(fields) :] if is_required] == []
