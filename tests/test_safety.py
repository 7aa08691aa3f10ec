"""Who can ask, what can be read, and what is never shown or run."""

import json
import os
import socket
import subprocess

import psutil
import pytest

from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.product import PROGRAMS, Has
from tests.support.project import BUILD, on, skill_file


def test_socket_and_token_are_private(product):
    product.socket = product.socket.parent / "new" / "slated.sock"
    product.env["SLATED_SOCKET"] = str(product.socket)
    with product.daemon() as daemon:
        paths = [product.socket.parent, *product.socket.parent.iterdir()]
        assert [path.stat().st_mode & 0o777 for path in paths] == [0o700, 0o600, 0o600, 0o600]
        token = daemon.token
    with product.daemon() as daemon:
        assert daemon.token == token


def test_folder_that_others_can_enter_is_refused(product):
    product.socket.parent.chmod(0o755)
    done = subprocess.run([PROGRAMS / "slated"], env=product.env, capture_output=True, text=True, timeout=20)
    assert (done.returncode, done.stderr) == (2, Has("chmod 700"))


def test_tcp_needs_the_token_and_its_own_host_and_origin(product):
    with product.daemon() as daemon:
        listening = psutil.Process(daemon.process.pid).net_connections("inet")
        assert [connection.laddr.ip for connection in listening] == ["127.0.0.1"]
        signed = {"Authorization": f"Bearer {daemon.token}"}
        for headers, status in (
            (signed, 200),
            ({**signed, "Origin": f"http://127.0.0.1:{daemon.port}"}, 200),
            ({}, 401),
            ({"Authorization": "Bearer é"}, 401),
            ({**signed, "Host": "localhost.example.com"}, 403),
            ({**signed, "Origin": "http://127.0.0.1:1"}, 403),
            ({**signed, "Origin": "null"}, 403),
        ):
            for route in ("/v1/sessions", "/v1/events"):
                response = daemon.request(route, headers, tcp=True)
                assert response.status == status
                assert not [name for name in response.headers if name.lower().startswith("access-control")]
        assert daemon.request("/v1/sessions", signed, "OPTIONS", tcp=True).status == 405


def test_ids_are_not_paths(s):
    s.prompt("Fix the total")
    s.project.write(s.root / "secret.jsonl", s.path.read_text())
    with s.product.daemon() as daemon:
        for name in ("..%2F..%2Fsecret", "../../secret", "%00", f"%2F{s.root}%2Fsecret"):
            assert daemon.request(f"/v1/sessions/{name}").status == 404


@on(Claude, Codex)
def test_skill_outside_the_allowed_places_is_not_read(s):
    outside = s.project.write(s.product.home / "private/skills/far/SKILL.md", skill_file("far", f"flow: {BUILD}"))
    (s.cwd / s.skills / "linked").symlink_to(outside.parent)
    s.invoke("far", "it", outside.parent)
    s.read(outside)
    s.invoke("linked")
    s.expect(skill=None)


def test_fifo_blocks_nothing(s):
    (s.cwd / s.skills / "pipe").mkdir()
    (s.cwd / ".slate").mkdir()
    s.prompt("Do brief.md")
    for path in (
        "brief.md",
        f"{s.skills}/pipe/SKILL.md",
        "Makefile",
        ".slate/config.toml",
        s.path.with_name("a.jsonl"),
    ):
        os.mkfifo(s.cwd / path)
    s.use_skill("pipe")
    s.pretend("make quick")
    s.expect(goal="Do brief.md", skill=None, check_result=None)


@pytest.mark.parametrize("through_git", [False, True])
def test_repository_config_runs_nothing(s, through_git):
    s.project.add({".gitattributes": "* filter=x diff=x\n"})
    s.branch("total")
    s.prompt("Fix the total")
    s.edit()
    s.run("git commit -qam 'Fix the total'")
    s.project.run("git merge --squash total && git commit -m Squashed")
    telltale = s.project.write(".git/hooks/reference-transaction", f"#!/bin/sh\ntouch {s.product.home}/was-run\n")
    keys = "core.fsmonitor core.pager core.sshCommand filter.x.clean filter.x.smudge diff.x.textconv diff.external"
    for key in (*keys.split(), "gpg.program", *["include.path"] * through_git):
        s.project.run(f"git config {key} {'/dev/null' if key == 'include.path' else telltale}")
    s.expect(landed=True)
    assert not (s.product.home / "was-run").exists()


def test_no_answer_or_log_holds_a_secret(s):
    s.prompt("Deploy with API_KEY=S3CRET")
    s.todos("Use TOKEN=S3CRET")
    s.pretend("TOKEN=S3CRET pytest", "1 failed in 1s", 1)
    s.append(b'{"S3CRET\n')
    s.request("curl https://dev:S3CRET@localhost")
    with s.product.daemon() as daemon:
        routes = ("/v1/sessions", f"/v1/sessions/{s.id}", "/v1/doctor")
        answers = json.dumps([daemon.get(route) for route in routes], ensure_ascii=False)
        with socket.socket(socket.AF_UNIX) as raw:
            raw.connect(str(daemon.socket))
            raw.sendall(b"S3CRET nonsense\r\n\r\n")
            assert b" 400 " in raw.recv(100)
    assert "API_KEY=•••" in answers
    assert "S3CRET" not in answers + daemon.log.read_text()
