"""Links that put a file's content by, so that it can be brought back: `git add`, and copies."""

import posixpath
import re

from msgspec import Struct

from slated.shell.effects import script_operands
from slated.shell.git_words import git_folder, git_words
from slated.shell.links import Link
from slated.shell.words import operands, program

_STAGES_NO_FILE_WHOLE = {"-p", "--patch", "-i", "--interactive", "-N", "--intent-to-add", "-n", "--dry-run"}
_WITH_A_BACKUP = re.compile(r"(?:-[a-zA-Z]*i|--in-place=)([.~]\S*)")


class Save(Struct, frozen=True, gc=False):
    """Its paths are from where the command line started. They may hold variables, as they are only compared."""

    link: int
    path: str  # empty for all files
    copy: str | None = None  # None for git's index


def saves_of(index: int, link: Link) -> list[Save]:
    if (folder := link.folder) is None:
        return []
    name, arguments = program(link.words[0]), link.words[1:]
    if name in ("cp", "mv") and len(named := operands(arguments)) == 2:
        return [Save(index, *(posixpath.join(folder, word) for word in named))]
    if name in ("sed", "perl") and (backup := next(filter(None, map(_WITH_A_BACKUP.fullmatch, arguments)), None)):
        files = (posixpath.join(folder, word) for word in script_operands(arguments))
        return [Save(index, file, file + backup[1]) for file in files]
    verb, *rest = git_words(link.words) or ("",)
    if verb != "add" or _STAGES_NO_FILE_WHOLE.intersection(rest) or (folder := git_folder(link)) is None:
        return []
    return [Save(index, posixpath.join(folder, word)) for word in operands(rest)] or [Save(index, "")]
