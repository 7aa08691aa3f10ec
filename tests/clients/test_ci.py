"""`audit --ci` with the real gh, which talks to a stand-in for GitHub's API on a Unix socket."""

import json
import os
import shutil
import threading
from http.server import BaseHTTPRequestHandler
from socketserver import UnixStreamServer
from tempfile import TemporaryDirectory
from urllib.parse import parse_qsl, urlsplit

import pytest

from tests.support.product import Has
from tests.support.programs import needs
from tests.support.project import Project

pytestmark = needs("gh")


class Actions(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        if url.path == "/repos/example/shop/actions/runs":
            runs = [one for one in reversed(self.server.runs) if one["head_sha"] == query["head_sha"]][:1000]
            size, page = int(query["per_page"]), int(query.get("page", 1))
            more = f"<https://api.github.com{url.path}?head_sha={query['head_sha']}&per_page={size}&page={page + 1}>"
            link = f'{more}; rel="next"' if page * size < len(runs) else ""
            self.answer(200, {"total_count": len(runs), "workflow_runs": runs[(page - 1) * size : page * size]}, link)
        elif url.path == "/repos/example/shop/actions/workflows":
            self.answer(200, {"workflows": [{"id": id, "name": f"w{id}", "state": "active"} for id in (1, 2)]})
        else:
            self.answer(404, {"message": "Not Found"})

    def answer(self, status, value, link=""):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Link", link)
        self.end_headers()
        self.wfile.write(json.dumps(value).encode())

    def log_message(self, *_):
        pass


def run(state, workflow=1, event="push"):
    is_open = state in ("queued", "in_progress", "waiting")
    status, conclusion = (state, None) if is_open else ("completed", state)
    return {"status": status, "conclusion": conclusion, "workflow_id": workflow, "event": event, "head_branch": "main"}


@pytest.fixture
def audit(s):
    """Audits a session that has pushed, where its commit has these runs, oldest first."""
    s.prompt("Fix the total")
    s.edit()
    s.commit()
    s.push()
    s.reply()
    commit = s.project.run("git rev-parse HEAD", s.cwd)
    with TemporaryDirectory(dir="/tmp") as folder, UnixStreamServer(f"{folder}/api", Actions) as server:
        s.project.write(f"{folder}/config.yml", f'version: "1"\nhttp_unix_socket: {folder}/api\n')
        settings = {
            "PATH": f"{os.path.dirname(shutil.which('gh'))}:{s.product.env['PATH']}",
            "GH_CONFIG_DIR": folder,
            "GH_REPO": "example/shop",
            "GH_TOKEN": "made-up",
            "GH_NO_UPDATE_NOTIFIER": "1",
            "GH_TELEMETRY": "0",
        }

        def ask(runs, **environment):
            server.runs = [{"id": number, "head_sha": commit, **one} for number, one in enumerate(runs, 1)]
            return s.product.ctl("audit", s.id, "--ci", **settings | environment)

        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        with s.product.daemon():
            try:
                yield ask
            finally:
                server.shutdown()


def test_each_repository_that_it_pushed_to_is_looked_at(s, audit):
    library = Project(s.product, "library")
    s.prompt("Now the library")
    s.edit(library.path / "tax.py")
    s.run("git -C ../library add . && git -C ../library commit -m Tax && git -C ../library push")
    s.reply()
    other = {"head_sha": library.run("git rev-parse HEAD")}
    for ours, theirs, result in ("success", "failure", "failed"), ("queued", "success", "pending"):
        assert audit([run(ours), run(theirs) | other]).stdout == Has(f"CI, by gh just now: {result}")


def test_the_result_of_a_commits_runs(audit):
    for runs, result in [
        ([], "none"),
        ([run("skipped")], "none"),
        ([run("success"), run("skipped", 2)], "passed"),
        ([run("failure"), *[run("skipped")] * 130], "failed"),
        ([run("startup_failure"), run("in_progress", 2)], "failed"),
        ([run("timed_out"), run("success", 2)], "failed"),
        ([run("failure"), run("success")], "passed"),
        ([run("failure"), run("queued")], "pending"),
        ([run("failure"), run("cancelled")], "failed"),
        ([run("failure"), run("success", event="pull_request")], "failed"),
        ([run("cancelled"), run("success", event="pull_request")], "passed"),
        ([run("cancelled"), run("skipped"), run("success", 2)], "cancelled"),
        ([run("stale")], "cancelled"),
        ([run("action_required"), run("success", 2)], "pending"),
        ([run("waiting")], "pending"),
    ]:
        done = audit(runs)
        assert (done.returncode, done.stderr, done.stdout) == (0, "", Has(f"CI, by gh just now: {result}")), runs
        assert ("CI fails" in done.stdout) == (result == "failed")


def test_settings_for_a_terminal_do_not_reach_gh(audit):
    done = audit([run("success")], CLICOLOR_FORCE="1", GH_FORCE_TTY="80", GH_PAGER="sed s/^/x/", PAGER="sed s/^/x/")
    assert (done.stderr, done.stdout) == ("", Has("CI, by gh just now: passed"))


def test_what_cannot_be_seen_whole_was_not_looked_at(audit):
    done = audit([run("failure", 2), *[run("success")] * 1000])
    assert (done.returncode, done.stderr) == (1, Has("last 1000 runs"))
    done = audit([], GH_REPO="example/gone", GH_DEBUG="api")
    assert (done.returncode, done.stderr) == (1, Has("HTTP 404"))
