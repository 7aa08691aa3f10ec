import json
import os
import subprocess

import pytest

from slatectl.commands.demo.stories import tell_stories
from slated.api import handlers
from slated.api.http import Handler
from slated.api.openapi import document
from slated.api.table import ROUTES
from tests.compatibility import COMMITTED, breaks
from tests.support.product import PROGRAMS, Has
from tests.typescript import DECLARATIONS, declarations

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_committed_document_is_current_and_nothing_breaks_a_client():
    committed = json.loads(COMMITTED.read_text())
    assert list(breaks(committed, document())) == []
    assert committed == document(), "run `python -m tests.compatibility`"


def test_typescript_declarations_are_current():
    assert DECLARATIONS.read_text() == declarations(), "run `python -m tests.compatibility`"


def test_every_route_has_its_handler():
    for one in ROUTES:
        assert callable(handlers.named(one.handler) if one.served_by == "api" else getattr(Handler, one.handler))


@pytest.mark.parametrize(
    "target",
    ["sessions?width=wide&color=red", "sessions/{}/?why=so&pid=me", "health?format=xml", "sessions/{}/map?mode=SHORT,"],
)
def test_a_parameter_with_no_bearing_on_the_answer_refuses_none(s, target):
    s.prompt("Fix the total")
    path, _, query = target.format(s.id).partition("?")
    assert s.product.answer(f"/v1/{path}", **dict(one.split("=") for one in query.split("&"))).status == 200


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda new: new["paths"].pop("/v1/today"), "/v1/today is gone"),
        (lambda new: new["paths"]["/v1/sessions"]["get"]["parameters"].pop(0), "no longer takes all"),
        (lambda new: new["paths"]["/v1/sessions"]["get"]["parameters"][0].update(required=True), "now requires all"),
        (lambda new: new["components"]["schemas"]["Flow"]["properties"].update(word={}), "Flow.word"),
        (lambda new: new["components"]["schemas"]["Flow"]["required"].remove("word"), "may now be missing"),
    ],
)
def test_breaking_change_is_found(change, words):
    change(new := json.loads(json.dumps(document())))
    assert list(breaks(document(), new)) == [Has(words)]


def test_real_answers_fit_the_document(product):
    tell_stories(product.home, os.getpid())
    with product.daemon() as daemon:
        ids = [session["id"] for session in daemon.get("/v1/sessions")["sessions"]]
        (product.home / "schemathesis.toml").write_text(
            f"[dictionaries.ids]\nvalues = {json.dumps(ids)}\n"
            '[parameters]\n"path.id" = { dictionary = "ids", probability = 0.8 }\n'
        )
        command = [PROGRAMS / "schemathesis", "run", f"http://127.0.0.1:{daemon.port}/v1/openapi.json"]
        command += [f"--url=http://127.0.0.1:{daemon.port}", "--exclude-path=/v1/events", f"--checks={CHECKS}"]
        command += ["--phases=fuzzing", "--max-examples=25", "--seed=1", f"-HAuthorization: Bearer {daemon.token}"]
        done = subprocess.run(command, env=product.env, cwd=product.home, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        assert "fault" not in daemon.log.read_text()
