import json

from tests.live.driver import Driver
from tests.live.protocols import Call

KEY = "no-key-for-the-scripted-model"


class Claude(Driver):
    package, program = "@anthropic-ai/claude-code", "@anthropic-ai/claude-code-linux-*/claude"
    arguments = ("--permission-mode", "default")
    ready, dialog = "❯", "Do you want to"

    def configure(self):
        state = {
            "hasCompletedOnboarding": True,
            "theme": "dark",
            "customApiKeyResponses": {"approved": [KEY[-20:]], "rejected": []},
            "projects": {str(self.folder): {"hasTrustDialogAccepted": True}},
        }
        self.write(".claude.json", state)
        self.write(".claude/settings.json", {"promptSuggestionEnabled": False})
        return {"ANTHROPIC_BASE_URL": self.url, "ANTHROPIC_API_KEY": KEY, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": 1}

    def aside(self, request):
        return None if request.get("tools") else json.dumps({"title": "Mend the total"})

    def read(self, file):
        return Call("Read", {"file_path": str(file)})

    def edit(self, file, old, new):
        return Call("Edit", {"file_path": str(file), "old_string": old, "new_string": new})

    def shell(self, command):
        return Call("Bash", {"command": command, "description": "Run a command"})
