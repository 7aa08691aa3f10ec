"""All that the rest of slated knows about each agent. Thin clients import this, so it imports no adapter."""

import os
from typing import NamedTuple


def root_by(variable: str, within_variable: str, usual_root: str) -> str:
    """An agent's folder, as this environment has it."""
    moved = os.environ.get(variable)
    return os.path.expanduser(os.path.join(moved, within_variable) if moved else usual_root)


class Agent(NamedTuple):
    name: str
    title: str
    source: str  # its `Source` class, as `module:class`
    variable: str  # the environment variable that moves its folder
    usual_root: str
    resume: tuple[str, ...]  # the session's id follows
    within_variable: str = ""  # the folder's name, where the variable names the folder around it
    other_roots: tuple[str, ...] = ()  # where else it may write, from the folder around its own
    other_variables: tuple[str, ...] = ()  # what else its adapter reads from the environment
    verbatim_variables: tuple[str, ...] = ()  # more of those, whose value is no path from the working folder
    session_variables: tuple[str, ...] = ()  # these hold the session's id in the commands that it runs
    name_variables: tuple[str, ...] = ()  # these hold the name that it signs a thread's log with
    skill_sign: str = "/"  # typed before a skill's name, it runs the skill
    project_skills: tuple[str, ...] = ()  # in a checkout, the weakest first
    user_skills: tuple[str, ...] = ()  # the weakest first; `{root}` is its folder, `{config}` the user's config folder
    installs_skills: str = ""  # the one of those that `setup skills` fills
    instructions: str = "AGENTS.md"  # the file of standing instructions that it reads, which is no brief
    private_folders: tuple[str, ...] = ()  # wherever they lie, they hold its plans, memory and settings
    worktree_folder: str = "worktrees"  # in its root or a private folder; what lies there is a project's
    input_box: str = ""  # a pattern for its screen while it takes a message; the group `draft` is what was typed
    banner: str = ""  # it opens each session on the screen; set where only the screen tells which one a pane shows
    servers: str = ""  # a pattern for the commands that serve all its sessions, from the folder of the first

    @property
    def variables(self) -> tuple[str, ...]:
        """What a service must pass on for the daemon to find this agent's files."""
        return (self.variable, *self.other_variables, *self.verbatim_variables)

    def default_root(self) -> str:
        return root_by(self.variable, self.within_variable, self.usual_root)

    def skill_folder(self, pattern: str, root: str | None = None) -> str:
        """One of `user_skills`, filled in."""
        config = os.environ.get("XDG_CONFIG_HOME") or "~/.config"
        return os.path.normpath(os.path.expanduser(pattern.format(root=root or self.default_root(), config=config)))


CATALOGUE: tuple[Agent, ...] = (
    Agent(
        name="claude",
        title="Claude Code",
        source="slated.agents.claude.source:ClaudeSource",
        variable="CLAUDE_CONFIG_DIR",
        usual_root="~/.claude",
        resume=("claude", "--resume"),
        session_variables=("CLAUDE_CODE_SESSION_ID",),
        name_variables=("CLAUDE_AGENT_NAME",),
        project_skills=(".claude/skills",),
        user_skills=("{root}/skills",),
        installs_skills="{root}/skills",
        instructions="CLAUDE.md",
        private_folders=(".claude",),
        input_box=r"^─{9}.*\n❯(?P<draft>.*(?:\n(?!─).*)*)\n─{9}.*\n(?:(?!.*❯|─).*\n)*\Z",
    ),
    Agent(
        name="codex",
        title="Codex",
        source="slated.agents.codex.source:CodexSource",
        variable="CODEX_HOME",
        usual_root="~/.codex",
        resume=("codex", "resume"),
        session_variables=("CODEX_THREAD_ID",),
        skill_sign="$",
        project_skills=(".codex/skills", ".agents/skills"),
        user_skills=("{root}/skills/.system", "{root}/skills", "~/.agents/skills"),
        installs_skills="~/.agents/skills",
        private_folders=(".codex",),
        input_box=r"^›(?! \d+\. )(?P<draft>.*(?:\n(?: .*)?)*?)\n─*\n(?: .*\n){1,2}\n*\Z",
        banner=">_ OpenAI Codex",
        servers=r"codex app-server .*--managed-daemon|codex-code-mode-host ",
    ),
    Agent(
        name="gemini",
        title="Gemini CLI",
        source="slated.agents.gemini.source:GeminiSource",
        variable="GEMINI_CLI_HOME",
        usual_root="~/.gemini",
        resume=("gemini", "--resume"),
        within_variable=".gemini",
        other_roots=(".cache/.gemini",),
        project_skills=(".gemini/skills", ".agents/skills"),
        user_skills=("{root}/skills", "~/.agents/skills"),
        installs_skills="~/.agents/skills",
        instructions="GEMINI.md",
        private_folders=(".gemini",),
    ),
    Agent(
        name="opencode",
        title="OpenCode",
        source="slated.agents.opencode.source:OpenCodeSource",
        variable="XDG_DATA_HOME",
        usual_root="~/.local/share/opencode",
        resume=("opencode", "--session"),
        within_variable="opencode",
        other_variables=("XDG_CONFIG_HOME",),
        verbatim_variables=("OPENCODE_DB",),
        project_skills=(".agents/skills", ".claude/skills", ".opencode/skill", ".opencode/skills"),
        user_skills=("~/.agents/skills", "~/.claude/skills", "{config}/opencode/skills"),
        installs_skills="~/.agents/skills",
        private_folders=(".opencode", ".local/share/opencode"),
        worktree_folder="worktree",
    ),
    Agent(
        name="kilo",
        title="Kilo",
        source="slated.agents.kilo.source:KiloSource",
        variable="XDG_DATA_HOME",
        usual_root="~/.local/share/kilo",
        resume=("kilo", "--session"),
        within_variable="kilo",
        other_variables=("XDG_CONFIG_HOME",),
        verbatim_variables=("KILO_DB",),
        project_skills=(".agents/skills", ".claude/skills", ".kilocode/skills", ".kilo/skill", ".kilo/skills"),
        user_skills=("~/.agents/skills", "~/.claude/skills", "{config}/kilo/skills", "~/.kilo/skills"),
        installs_skills="~/.agents/skills",
        private_folders=(".kilo", ".kilocode", ".local/share/kilo"),
        worktree_folder="worktree",
    ),
    Agent(
        name="copilot",
        title="Copilot CLI",
        source="slated.agents.copilot.source:CopilotSource",
        variable="COPILOT_HOME",
        usual_root="~/.copilot",
        resume=("copilot", "--resume"),
        session_variables=("COPILOT_AGENT_SESSION_ID",),
        project_skills=(".claude/skills", ".agents/skills", ".github/skills"),
        user_skills=("~/.agents/skills", "{root}/skills"),
        installs_skills="~/.agents/skills",
        instructions="copilot-instructions.md",
        private_folders=(".copilot",),
    ),
    Agent(
        name="pi",
        title="pi",
        source="slated.agents.pi.source:PiSource",
        variable="PI_CODING_AGENT_DIR",
        usual_root="~/.pi/agent",
        resume=("pi", "--session"),
        other_variables=("PI_CODING_AGENT_SESSION_DIR",),
        session_variables=("PI_SESSION_ID",),
        skill_sign="/skill:",
        project_skills=(".agents/skills", ".pi/skills"),
        user_skills=("~/.agents/skills", "{root}/skills"),
        installs_skills="~/.agents/skills",
        private_folders=(".pi",),
    ),
    Agent(
        name="cursor",
        title="Cursor",
        source="slated.agents.cursor.source:CursorSource",
        variable="CURSOR_DATA_DIR",
        usual_root="~/.cursor",
        resume=("cursor-agent", "--resume"),
        project_skills=(".claude/skills", ".agents/skills", ".cursor/skills"),
        user_skills=("~/.claude/skills", "~/.agents/skills", "~/.cursor/skills"),
        installs_skills="~/.agents/skills",
        private_folders=(".cursor",),
    ),
    Agent(
        name="cline",
        title="Cline",
        source="slated.agents.cline.source:ClineSource",
        variable="CLINE_DIR",
        usual_root="~/.cline",
        resume=("cline", "--id"),
        other_variables=("CLINE_DATA_DIR", "CLINE_SESSION_DATA_DIR"),
        project_skills=(".agents/skills", ".claude/skills", ".cline/skills", ".clinerules/skills"),
        user_skills=("~/.agents/skills", "{root}/skills"),
        installs_skills="~/.agents/skills",
        private_folders=(".cline",),
    ),
    Agent(
        name="qwen",
        title="Qwen Code",
        source="slated.agents.qwen.source:QwenSource",
        variable="QWEN_HOME",
        usual_root="~/.qwen",
        resume=("qwen", "--resume"),
        other_variables=("QWEN_RUNTIME_DIR",),
        session_variables=("QWEN_CODE_SESSION_ID",),
        project_skills=(".agents/skills", ".qwen/skills"),
        user_skills=("~/.agents/skills", "{root}/skills"),
        installs_skills="~/.agents/skills",
        private_folders=(".qwen",),
        instructions="QWEN.md",
    ),
)

BY_NAME = {agent.name: agent for agent in CATALOGUE}
FOLDER_VARIABLES = tuple(dict.fromkeys(name for agent in CATALOGUE for name in agent.variables))
VERBATIM_VARIABLES = frozenset(name for agent in CATALOGUE for name in agent.verbatim_variables)
# An agent that another one started inherits its variable too. The later entries are more often the inner ones.
SESSION_VARIABLES = tuple(name for agent in reversed(CATALOGUE) for name in agent.session_variables)
