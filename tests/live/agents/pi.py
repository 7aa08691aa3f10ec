from tests.live.driver import Driver
from tests.live.protocols import Call


class Pi(Driver):
    package, program = "@earendil-works/pi-coding-agent", ".bin/pi"
    arguments = ("--provider", "local", "--model", "scripted", "--no-approve")
    ready, quit = r"%.*scripted", "/quit"

    def configure(self):
        local = {"baseUrl": f"{self.url}/v1", "api": "openai-completions", "apiKey": "none"}
        self.write(".pi/agent/models.json", {"providers": {"local": local | {"models": [{"id": "scripted"}]}}})
        return {"PI_OFFLINE": "1", "PI_TELEMETRY": "0"}

    def read(self, file):
        return Call("read", {"path": file.name})

    def edit(self, file, old, new):
        return Call("edit", {"path": file.name, "edits": [{"oldText": old, "newText": new}]})

    def shell(self, command):
        return Call("bash", {"command": command})
