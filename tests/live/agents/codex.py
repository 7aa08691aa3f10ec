import json

from tests.live.driver import Driver
from tests.live.protocols import Call

SETTINGS = """
model_provider = "scripted"
check_for_update_on_startup = false
thread_unload_delay_secs = 1  # its daemon would keep the thread live for a minute after the exit
approval_policy = "on-request"
sandbox_mode = "danger-full-access"
analytics.enabled = false
tui.show_tooltips = false
projects."{folder}".trust_level = "trusted"

[model_providers.scripted]
name = "Scripted"
base_url = "{url}/v1"
wire_api = "responses"

[features]
apps = false
plugins = false
daemon_updates = false
api_key_model_discovery = false
"""


class Codex(Driver):
    """No model is named, so that the release's default and its tools are used."""

    package, program = "@openai/codex", ".bin/codex"
    ready, dialog, quit = r"(?i)gpt-\d", "Would you like to", "/quit"

    def configure(self):
        self.write(".codex/config.toml", SETTINGS.format(url=self.url, folder=self.folder))
        self.write(".codex/app-server-daemon/settings.json", {"updater": {"autoUpdateEnabled": False}})
        self.write(".codex/rules/default.rules", 'prefix_rule(pattern=["rm"], decision="prompt")\n')
        return {}

    def aside(self, request):
        schema = (request.get("text") or {}).get("format", {}).get("schema")
        return json.dumps(dict.fromkeys(schema["properties"], "Mend the total")) if schema else None

    def read(self, file):
        return self.shell(f"cat {file.name}")

    def edit(self, file, old, new):
        patch = f"*** Begin Patch\n*** Update File: {file.name}\n@@\n-{old}\n+{new}\n*** End Patch\n"
        return _script("apply_patch", patch)

    def shell(self, command):
        return _script("exec_command", {"cmd": command})


def _script(tool, argument):
    return Call("exec", f"text(await tools.{tool}({json.dumps(argument)}));")
