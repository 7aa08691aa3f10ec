"""Tell what an earlier release's `setup` wrote from what the person has changed since."""

import hashlib
import re

from slatectl.commands.setup.edits import Edit

_PROGRAM = re.compile(r'(?<=[("])[^("\n]*slatectl\'?(?= )')  # a path with a space is quoted
_RELEASED = {
    # 0.1.0
    "1bd3d13268e37b79",  # completion/slatectl.bash
    "687d2e24239aaf4f",  # completion/slatectl.fish
    "12f13b06088c0bc7",  # completion/slatectl.zsh
    "22073e373b431428",  # starship/slated.toml
    "50a4319e27d0472a",  # tmux/slated.conf
    "96f62005aa5cf198",  # skills/slated-audit/SKILL.md
    "d3cffa5875307466",  # skills/slated-build/SKILL.md
    "2f50137ecb8107e7",  # skills/slated-map/SKILL.md
    "855c2909340d606f",  # skills/slated-research/SKILL.md
    "e86cfb3e3c9bc216",  # skills/slated-status/SKILL.md
    "10c9053843675365",  # skills/slated-study/SKILL.md
}


def is_outdated(edit: Edit, text: str) -> bool:
    """Whether our part of a file is just as an earlier release wrote it, and this one writes something else."""
    found = _digest(edit.our_part(text))
    return found in _RELEASED and found != _digest(edit.our_part(edit.put_in("")))


def _digest(part: str) -> str:
    """The same for every installation's path, and for either line ending."""
    shipped = _PROGRAM.sub("slatectl", part.replace("\r\n", "\n").strip())
    return hashlib.sha256(shipped.encode(errors="surrogateescape")).hexdigest()[:16]
