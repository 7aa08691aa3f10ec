"""All that the rest of slated knows about each agent. Thin clients import this, so it imports no adapter."""

import os
from typing import NamedTuple


class Agent(NamedTuple):
    name: str
    title: str
    source: str  # its `Source` class, as `module:class`
    variable: str  # the environment variable that moves its folder
    usual_root: str
    resume: tuple[str, ...]  # the session's id follows
    within_variable: str = ""  # the folder's name, where the variable names the folder around it
    other_variables: tuple[str, ...] = ()  # what else its adapter reads from the environment
    verbatim_variables: tuple[str, ...] = ()  # more of those, whose value is no path from the working folder
    session_variables: tuple[str, ...] = ()  # these hold the session's id in the commands that it runs
    name_variables: tuple[str, ...] = ()  # these hold the name that it signs a thread's log with
    skill_sign: str = "/"  # typed before a skill's name, it runs the skill
    project_skills: tuple[str, ...] = ()  # in a checkout, the weakest first
    user_skills: tuple[str, ...] = ()  # the weakest first; `{root}` is its folder, `{config}` the user's config folder
    installs_skills: str = ""  # the one of those that `setup skills` fills
    private_folders: tuple[str, ...] = ()  # wherever they lie, they hold its plans, memory and settings
    worktree_folder: str = "worktrees"  # in its root or a private folder; what lies there is a project's

    @property
    def variables(self) -> tuple[str, ...]:
        """What a service must pass on for the daemon to find this agent's files."""
        return (self.variable, *self.other_variables, *self.verbatim_variables)

    def default_root(self) -> str:
        moved = os.environ.get(self.variable)
        return os.path.expanduser(os.path.join(moved, self.within_variable) if moved else self.usual_root)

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
        private_folders=(".claude",),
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
    ),
    Agent(
        name="gemini",
        title="Gemini CLI",
        source="slated.agents.gemini.source:GeminiSource",
        variable="GEMINI_CLI_HOME",
        usual_root="~/.gemini",
        resume=("gemini", "--resume"),
        within_variable=".gemini",
        project_skills=(".gemini/skills", ".agents/skills"),
        user_skills=("{root}/skills", "~/.agents/skills"),
        installs_skills="~/.agents/skills",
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
)

BY_NAME = {agent.name: agent for agent in CATALOGUE}
FOLDER_VARIABLES = tuple(dict.fromkeys(name for agent in CATALOGUE for name in agent.variables))
VERBATIM_VARIABLES = frozenset(name for agent in CATALOGUE for name in agent.verbatim_variables)
# An agent that another one started inherits its variable too. The later entries are more often the inner ones.
SESSION_VARIABLES = tuple(name for agent in reversed(CATALOGUE) for name in agent.session_variables)
