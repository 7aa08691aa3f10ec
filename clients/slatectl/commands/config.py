"""`slatectl config`: the settings in force in this folder."""

import json
import os
from argparse import ArgumentParser, Namespace

from slatectl.arguments import add_json, here
from slatectl.transport import Client
from slated.text import visible, visible_json


def add_arguments(parser: ArgumentParser) -> None:
    add_json(parser)


def run(options: Namespace, client: Client) -> int:
    reply = client.ask("/v1/config", {"cwd": here()}, hint=False)
    found = reply.json()
    if options.json:
        print(reply.body.decode())
    else:
        for path in found["files"]:
            print(f"# {visible(path)}{'' if os.path.exists(path) else ' (does not exist)'}")
        for key, value in found["settings"].items():
            print(
                f"# {key} is not set"
                if value is None
                else f"{key} = {visible_json(json.dumps(value, ensure_ascii=False))}"
            )
        for problem in found["problems"]:
            print(f"# problem: {visible(problem)}")
    return 1 if found["problems"] else 0
