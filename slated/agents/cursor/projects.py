"""Which folder a project stands for. Its name keeps only the letters and digits of the path, with dashes between."""

import os
import re
from collections.abc import Iterator
from itertools import accumulate

from slated.agents.jsonl import loose, text_at
from slated.agents.lines import first_bytes
from slated.base.memo import Files

_WORD = re.compile(r"[A-Za-z0-9]+")
_PATH = re.compile(rb'"(?:path|working_directory|target_directory)": ?"(/[^"\\]{1,1000})"')
_OPENING = 256 << 10  # bytes of a transcript


def trusted_folder(files: Files, project: str) -> str:
    """The command line notes it when the person trusts the folder. The editor does not."""
    folder = text_at(loose(files.data(f"{project}/.workspace-trusted") or b""), "workspacePath")
    return folder if folder.startswith("/") else ""


def folder_named_in(files: Files, transcript: str, name: str) -> str:
    """The folder of that name above a path in one of the first calls. It may be gone by now."""
    files.stamp(transcript)
    for found in _PATH.finditer(first_bytes(transcript, _OPENING)):
        above = accumulate(os.fsdecode(found[1]).split("/"), "{}/{}".format)
        if fitting := [folder for folder in above if _WORD.findall(folder) == _WORD.findall(name)]:
            return fitting[-1]
    return ""


def folder_on_disk(name: str) -> str:
    """Empty unless just one folder has that name, as both `a-b` and `a/b` may. May block."""
    fitting = list(_fitting("", _WORD.findall(name)))
    return fitting[0] if len(fitting) == 1 else ""


def _fitting(folder: str, words: list[str]) -> Iterator[str]:
    try:
        names = os.listdir(folder or "/")
    except OSError:
        return
    for name in names:
        own, path = _WORD.findall(name), f"{folder}/{name}"
        if own and own == words[: len(own)] and os.path.isdir(path):
            yield from _fitting(path, words[len(own) :]) if len(own) < len(words) else [path]
