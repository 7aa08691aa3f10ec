from tests.live.driver import Driver
from tests.live.protocols import Call


class Qwen(Driver):
    package, program = "@qwen-code/qwen-code", ".bin/qwen"
    ready, dialog, quit = "Type your message", "Yes, allow once", "/quit"

    def configure(self):
        settings = {
            "security": {"auth": {"selectedType": "openai"}},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False},
            "tools": {"approvalMode": "default", "todoWrite": {"enabled": True}},
            "memory": {"enableManagedAutoMemory": False},  # it and the suggestions would ask the model, with tools
            "ui": {"enableFollowupSuggestions": False},
        }
        self.write(".qwen/settings.json", settings)
        return {"OPENAI_BASE_URL": f"{self.url}/v1", "OPENAI_API_KEY": "none", "OPENAI_MODEL": "scripted"}

    def read(self, file):
        return Call("read_file", {"file_path": str(file)})

    def edit(self, file, old, new):
        return Call("edit", {"file_path": str(file), "old_string": old, "new_string": new})

    def shell(self, command):
        return Call("run_shell_command", {"command": command})
