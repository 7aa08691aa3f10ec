"""Paths in the letter case that the disk has. macOS opens a file under any case, but git and events give only one."""

import os
import sys
from unicodedata import normalize

IGNORES_CASE = sys.platform == "darwin"


class Speller:
    """It lists each folder once, so it is for one job."""

    def __init__(self) -> None:
        self._listings: dict[str, dict[str, list[str]]] = {}

    def below(self, folder: str, path: str) -> str:
        """A path relative to `folder`. The names in it that cannot be looked up stay as they are."""
        names = []
        for name in path.split("/"):
            names.append(self._name_in(folder, name))
            folder = os.path.join(folder, names[-1])
        return "/".join(names)

    def _name_in(self, folder: str, name: str) -> str:
        if folder not in self._listings:
            self._listings[folder] = _by_folded_name(folder)
        composed = normalize("NFC", name)
        alike = self._listings[folder].get(composed.casefold(), [])
        # A volume that does tell cases apart has nothing under the other spelling.
        is_other = alike and composed not in alike and os.path.lexists(os.path.join(folder, name))
        return alike[0] if is_other else name


def _by_folded_name(folder: str) -> dict[str, list[str]]:
    try:
        names = os.listdir(folder)
    except (OSError, ValueError):
        return {}
    found: dict[str, list[str]] = {}
    for name in names:
        composed = normalize("NFC", name)  # as git on macOS records it
        found.setdefault(composed.casefold(), []).append(composed)
    return found


def resolved(path: str) -> str:
    """A path with its links resolved, in the disk's letter case."""
    real = os.path.realpath(path)
    return "/" + Speller().below("/", real[1:]) if IGNORES_CASE else real
