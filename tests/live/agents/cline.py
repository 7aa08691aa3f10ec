from tests.live.driver import Driver
from tests.live.protocols import Call


class Cline(Driver):
    package, program = "cline", "cline/bin/cline"
    arguments = ("--auto-approve", "false")
    ready, dialog, allow = "What can I do for you", "Approve", ("y",)
    refuse = ("n",)

    def configure(self):
        settings = {"provider": "openai-compatible", "apiKey": "none", "model": "scripted", "baseUrl": f"{self.url}/v1"}
        provider = {"settings": settings, "updatedAt": "2026-01-01T00:00:00.000Z", "tokenSource": "manual"}
        chosen = {"version": 1, "lastUsedProvider": "openai-compatible", "providers": {"openai-compatible": provider}}
        self.write(".cline/data/settings/providers.json", chosen)
        return {"CLINE_TELEMETRY_DISABLED": "1", "CLINE_NO_AUTO_UPDATE": "1", "CLINE_DISABLE_CLINE_PASS_NOTICE": "1"}

    def read(self, file):
        return Call("read_files", {"files": [{"path": str(file)}]})

    def edit(self, file, old, new):
        return Call("editor", {"path": str(file), "old_text": old, "new_text": new})

    def shell(self, command):
        return Call("run_commands", {"commands": [command]})
