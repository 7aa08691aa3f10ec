"""Which folder a project under Gemini CLI's `tmp` stands for. Older releases name it only by its path's SHA-256."""

import os
import re
from collections.abc import Iterable
from hashlib import sha256
from itertools import accumulate, islice

from slated.agents.jsonl import loose, object_of
from slated.base.memo import Files

_HASH = re.compile(r"[0-9a-f]{64}")
_PATHS = (re.compile(rb'"(/[^"\\]{1,1000})'), re.compile(rb"""[ (=](/[^\s"'\\:,)]{1,1000})"""))
_TRIED, _DEEPEST = 2000, 24  # paths of each pattern, and folders of each path


def project_folder(files: Files, project: str) -> str:
    """Empty where Gemini's own lists do not tell."""
    if marked := _marked_folder(files, project):
        return marked
    projects, name = os.path.split(project)
    return files.cached(_known_folders, projects).get(name, "") if _HASH.fullmatch(name) else ""


def folder_named_in(chat: bytes, digest: str) -> str:
    """The folder with that hash, if the chat names a path in it."""
    paths = {os.fsdecode(found[1]) for pattern in _PATHS for found in islice(pattern.finditer(chat), _TRIED)}
    return _by_hash(paths).get(digest, "")


def _marked_folder(files: Files, project: str) -> str:
    return os.fsdecode(files.data(f"{project}/.project_root", 8192) or b"").strip()


def _known_folders(files: Files, projects: str) -> dict[str, str]:
    root = os.path.dirname(projects)
    registered = object_of(loose(files.data(f"{root}/projects.json") or b"").get("projects"))
    trusted = loose(files.data(f"{root}/trustedFolders.json") or b"")
    return _by_hash([*registered, *trusted])


def _by_hash(paths: Iterable[str]) -> dict[str, str]:
    """These paths and the folders above them."""
    folders = {folder for path in paths for folder in accumulate(path.split("/")[:_DEEPEST], "{}/{}".format)}
    return {sha256(os.fsencode(folder)).hexdigest(): folder for folder in folders if folder}
