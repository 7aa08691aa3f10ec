"""The similar tools that are on PATH, with telemetry and update checks off."""

import json
import shutil
import socket
import time
from functools import partial

from tests.bench import load, ours, probes
from tests.bench.history import carried_on
from tests.bench.probes import get, in_turn, timed, whole_process

LIST = "/api/v1/sessions?limit=20&include_one_shot=true"


def agentsview(product, specs):
    """Our figures and its own. Once it has imported all, both run at once and are timed in turn."""
    if not shutil.which("agentsview"):
        return {}, {}
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    env = {**product.env, "AGENTSVIEW_TELEMETRY_ENABLED": "0"}
    command = ["agentsview", "serve", "--no-browser", "--no-update-check", "--port", str(port)]
    own, stored = {}, probes.megabytes_stored(product.home)
    with probes.serving(command, env) as process:
        theirs = {"all": timed(lambda: probes.first_answer(port, LIST)), "memory": probes.megabytes(process)}
    theirs["written"] = probes.megabytes_stored(product.home) - stored
    with probes.serving(command, env) as process:
        theirs["start"] = timed(lambda: probes.first_answer(port, LIST))
        load.rest()  # for its start-up work to end
        theirs["idle memory"] = probes.megabytes(process)
        with probes.serving(ours.SLATED, product.env) as daemon:
            probes.first_answer(product.socket, ours.LIST)
            own["list"], theirs["list"] = in_turn(
                301, lambda: timed(lambda: get(product.socket, ours.LIST)), lambda: timed(lambda: get(port, LIST))
            )
            with ours.subscribed(product.socket) as changes:
                pushes = partial(ours.push, specs[1], changes), partial(_visible_after, port, specs[1], pause=12)
                own["push"], theirs["push"] = in_turn(5, *pushes)
                with load.busy(specs):
                    own["busy cpu"], theirs["busy cpu"] = probes.shares_of_a_core((daemon, process), load.rest)
                    own["busy push"], theirs["busy push"] = in_turn(5, *pushes)
    return own, theirs


def _visible_after(port, spec, pause):
    """By polling, which is sooner than its event stream. It is slower soon after another append, hence the pause."""

    def count():
        return json.loads(get(port, f"/api/v1/sessions/{spec.id}"))["message_count"]

    time.sleep(pause)
    before = count()
    with carried_on(spec, load.TEXT) as agent:
        agent.log.prompt("Go on")
    began = time.perf_counter()
    while count() == before and time.perf_counter() < began + 60:
        time.sleep(0.02)
    return time.perf_counter() - began


def ccstatusline(product, specs):
    if not shutil.which("ccstatusline"):
        return {}
    figures = {}
    for name, spec in (("100 MB", specs[0]), ("1 MB", specs[1])):
        with carried_on(spec, load.TEXT) as agent:
            given = load.statusline_input(spec)
            figures[f"statusline {name}"] = whole_process(["ccstatusline"], product.env, 5, given, agent.read)
    return figures


def ccusage(product):
    """Its measure, if it is there."""
    command = ["ccusage", "session", "--offline", "--json"]
    return [partial(whole_process, command, product.env, 1)] if shutil.which("ccusage") else []
