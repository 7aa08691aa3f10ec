from tests.live.driver import Driver
from tests.live.protocols import Call


class Copilot(Driver):
    package, program = "@github/copilot", ".bin/copilot"
    ready, dialog = "/ commands", "Do you want to"
    interrupt = ("Escape", "Escape")

    def configure(self):
        self.write(".copilot/config.json", {"trustedFolders": [str(self.folder)], "banner": "never"})
        return {"COPILOT_OFFLINE": "true", "COPILOT_PROVIDER_BASE_URL": f"{self.url}/v1", "COPILOT_MODEL": "scripted"}

    def read(self, file):
        return Call("view", {"path": str(file)})

    def edit(self, file, old, new):
        return Call("edit", {"path": str(file), "old_str": old, "new_str": new})

    def shell(self, command):
        return Call("bash", {"command": command, "description": "Run it"})
