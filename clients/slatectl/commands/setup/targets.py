"""What each `slatectl setup` target changes, and where its file lies."""

import os
import re
import shlex
from itertools import chain
from pathlib import Path

from slatectl import Failure
from slatectl.commands.setup import claude
from slatectl.commands.setup.edits import Edit, block, has_block, whole_file
from slatectl.installed import program
from slated.agents.catalogue import CATALOGUE
from slated.base.bundled import bundled
from slated.base.files import read_text
from slated.workspace.settings import user_file

_BINDS_OUR_KEY = re.compile(
    r"^\s*bind(?:-key)? +(?:-r +|-T +prefix +|-N +(?:'.*?'|\".*?\") +)*['\"]?([gG])['\"]? ", re.M
)
_SKILL_CALLS = [
    "/slated-audit",
    *(f"{agent.skill_sign}slated-audit in {agent.title}" for agent in CATALOGUE if agent.skill_sign != "/"),
]
NEXT_STEPS = {
    "skills": f"They call `slatectl`, so it must be on the agent's PATH. Try {', or '.join(_SKILL_CALLS)}.",
    "tmux": "Load it with `tmux source-file` on that file. Then prefix g shows the list, and prefix G moves on.",
    "starship": "If your prompt has a `format` of its own, add ${custom.slated} to it.",
    **dict.fromkeys(("bash", "zsh", "fish"), "Completion works from your next shell."),
}


def edits_for(target: str) -> list[Edit]:
    home, environment = Path.home(), os.environ
    config = Path(environment.get("XDG_CONFIG_HOME") or home / ".config")
    match target:
        case "claude":
            return [claude.statusline()]
        case "skills":
            folders = [Path(agent.skill_folder(agent.installs_skills)) for agent in CATALOGUE if agent.installs_skills]
            return [
                whole_file(folder / skill.parent.name / skill.name, skill.read_text())
                for folder in dict.fromkeys(folders)
                for skill in sorted(bundled("clients/skills").glob("*/SKILL.md"))
            ]
        case "flow":
            return [block(Path(user_file()), 'default_flow = "overview plan edit check land"', at_top=True)]
        case "tmux":
            files = (home / ".tmux.conf", config / "tmux/tmux.conf")
            file = next(chain(filter(has_block, files), filter(Path.exists, files), files))
            return [block(file, _shipped("tmux/slated.conf"))]
        case "starship":
            file = Path(environment.get("STARSHIP_CONFIG") or config / "starship.toml")
            return [block(file, _shipped("starship/slated.toml"))]
    shells = {
        "bash": home / ".bashrc",
        "zsh": Path(environment.get("ZDOTDIR") or home) / ".zshrc",
        "fish": config / "fish/completions/slatectl.fish",
    }
    return [block(shells[target], bundled(f"clients/completion/slatectl.{target}").read_text())]


def tmux_keys_taken() -> list[str]:
    """Those of ours that the person's own lines bind too."""
    (edit,) = edits_for("tmux")
    own = edit.take_out(read_text(str(edit.path)) or "")
    return sorted({*_BINDS_OUR_KEY.findall(own)})


def has_default_flow() -> bool:
    return bool(re.search(r"^\s*default[_-]flow\b", read_text(user_file()) or "", re.M | re.I))


def _shipped(name: str) -> str:
    """A shipped file's text with this program's full path, since tmux and prompts may not have it on theirs."""
    words = program("slatectl")
    if not re.fullmatch(r"[\w /.+@=:-]+", " ".join(words)):
        raise Failure(f"{words[0]!r} cannot be quoted there; add the lines of {bundled(f'clients/{name}')} by hand")
    return re.sub(r"(?<=[(\"])slatectl(?= )", shlex.join(words), bundled(f"clients/{name}").read_text())
