"""The similar tools that are on PATH, with telemetry and update checks off."""

import json
import shutil
import socket
import statistics
import time

from tests.bench import load, probes
from tests.bench.history import carried_on
from tests.bench.probes import get, median, timed, whole_process

LIST = "/api/v1/sessions?limit=20&include_one_shot=true"


def agentsview(product, specs):
    if not shutil.which("agentsview"):
        return {}
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    env = {**product.env, "AGENTSVIEW_TELEMETRY_ENABLED": "0"}
    command = ["agentsview", "serve", "--no-browser", "--no-update-check", "--port", str(port)]
    stored = probes.megabytes_stored(product.home)
    with probes.serving(command, env) as process:
        figures = {"all": timed(lambda: probes.first_answer(port, LIST)), "memory": probes.megabytes(process)}
    figures["written"] = probes.megabytes_stored(product.home) - stored
    with probes.serving(command, env) as process:
        figures["start"] = timed(lambda: probes.first_answer(port, LIST))
        load.rest()  # for its start-up work to end
        figures["idle memory"], figures["idle cpu"] = (
            probes.megabytes(process),
            probes.share_of_a_core(process, load.rest),
        )
        figures["list"] = median(lambda: get(port, LIST), 300)
        figures["push"] = statistics.median(_visible_after(port, specs[1], pause=6) for _ in range(3))
        with load.busy(specs):
            figures["busy cpu"] = probes.share_of_a_core(process, load.rest)
            figures["busy push"] = statistics.median(_visible_after(port, specs[1], pause=1) for _ in range(3))
    return figures


def _visible_after(port, spec, pause):
    """By polling, which is sooner than its event stream."""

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


def ccusage(product, _specs):
    command = ["ccusage", "session", "--offline", "--json"]
    return {"all": whole_process(command, product.env, 3)} if shutil.which("ccusage") else {}
