from tests.live.driver import Driver
from tests.live.protocols import Call


class OpenCode(Driver):
    package, program = "opencode-ai", "opencode-linux-*/bin/opencode"
    ready, dialog = "Ask anything", "Permission required"
    interrupt = ("Escape", "Escape")
    name = "opencode"  # in its folders and variables

    def configure(self):
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{self.url}/v1", "apiKey": "none"},
            "models": {"scripted": {"limit": {"context": 100_000, "output": 1000}}},
        }
        settings = {"model": "local/scripted", "provider": {"local": provider}, "permission": {"bash": {"rm *": "ask"}}}
        self.write(f".config/{self.name}/{self.name}.json", settings)
        switches = {
            f"{self.name.upper()}_DISABLE_{one}": "1" for one in ("MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS")
        }
        return switches | {"npm_config_offline": "true"}

    def read(self, file):
        return Call("read", {"filePath": str(file)})

    def edit(self, file, old, new):
        return Call("edit", {"filePath": str(file), "oldString": old, "newString": new})

    def shell(self, command):
        return Call("bash", {"command": command, "description": "Run a command"})
