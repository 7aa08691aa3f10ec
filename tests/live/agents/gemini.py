from tests.live.driver import Driver
from tests.live.protocols import Call


class Gemini(Driver):
    package, program = "@google/gemini-cli", ".bin/gemini"
    ready, dialog, quit = "Type your", "Allow once", "/quit"

    def configure(self):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}, "folderTrust": {"enabled": False}},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False},
            "model": {"name": "gemini-2.5-pro"},
        }
        self.write(".gemini/settings.json", settings)
        return {"GEMINI_API_KEY": "none", "GOOGLE_GEMINI_BASE_URL": self.url, "GEMINI_CLI_TRUST_WORKSPACE": "true"}

    def aside(self, request):
        has_tools = any(tool.get("functionDeclarations") for tool in request.get("tools", ()))
        return None if has_tools else "{}"

    def read(self, file):
        return Call("read_file", {"file_path": str(file)})

    def edit(self, file, old, new):
        return Call("replace", {"file_path": str(file), "old_string": old, "new_string": new, "instruction": "Mend it"})

    def shell(self, command):
        return Call("run_shell_command", {"command": command})
