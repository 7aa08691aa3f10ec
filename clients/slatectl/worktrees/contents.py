"""What a worktree holds that no commit has, and that would go with its folder."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from slatectl.worktrees.git import Git
from slatectl.worktrees.ignored import is_a_copy, own_files
from slated.base.blobs import is_blob

_UNDER_WAY = {
    "MERGE_HEAD": "a merge",
    "rebase-merge": "a rebase",
    "rebase-apply": "a rebase",
    "BISECT_LOG": "a bisect",
    "CHERRY_PICK_HEAD": "a cherry-pick",
    "REVERT_HEAD": "a revert",
    "sequencer": "a cherry-pick or revert",
    "index.lock": "a git command",
}

_LOSSLESS = ("lfs", "git-crypt", "crypt")  # filters
_FILTERED = tuple(f":(exclude,attr:{one})" for one in ("!filter", "-filter", *(f"filter={name}" for name in _LOSSLESS)))


@dataclass(slots=True)
class Contents:
    modified: list[str] = field(default_factory=list)
    untracked: list[str] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)  # but for build output and copies of the main checkout's files
    submodules: list[str] = field(default_factory=list)
    nested: list[str] = field(default_factory=list)  # repositories, worktrees and mounts
    read_only: list[str] = field(default_factory=list)  # folders that git would fail on, with half of the rest deleted


def under_way(git: Git, git_dir: str) -> str | None:
    has_a_reftable = os.path.isdir(f"{git_dir}/reftable")  # which holds these refs, and no file does
    for name, words in _UNDER_WAY.items():
        if os.path.lexists(f"{git_dir}/{name}"):
            return words
        if has_a_reftable and name.endswith("_HEAD") and git.text("rev-parse", "-q", "--verify", name, may_say_no=True):
            return words
    return None


def contents_of(git: Git, git_dir: str, main: str | None) -> Contents:
    """`main` is the main checkout, which a bare repository lacks. Raises OSError where a part cannot be read."""
    root, found, tracked_folders = git.folder, Contents(), {""}
    filtered = set(git.fields("ls-files", "-z", "--", *_FILTERED))
    for entry in git.fields("ls-files", "--stage", "-v", "-z"):
        description, _, path = entry.partition("\t")
        tag, mode, blob, _ = description.split(" ")
        folder = path
        while (folder := folder.rpartition("/")[0]) not in tracked_folders:
            tracked_folders.add(folder)
        if mode == "160000":
            if os.path.isdir(f"{root}/{path}") and os.listdir(f"{root}/{path}"):
                found.submodules.append(path)
        elif (tag == "S" or tag.islower()) and _differs(Path(root, path), blob):  # git was told not to look
            found.modified.append(path)
        elif path in filtered and _differs(Path(root, path), blob) and not is_a_copy(root, main, path):
            found.modified.append(path)  # a filter keeps some of it out of commits, as with a notebook's output
    if not found.submodules and os.path.isdir(f"{git_dir}/modules"):  # it outlives `git submodule deinit`
        found.submodules += sorted(os.listdir(f"{git_dir}/modules"))
    _walk(root, found)
    options = ("--untracked-files=normal", "--ignored=matching", "--ignore-submodules=dirty", "--no-renames")
    ignored = []
    for entry in git.fields("status", "--porcelain", "-z", *options):
        code, path = entry[:2], entry[3:]
        if code != "!!":
            (found.untracked if code == "??" else found.modified).append(path)
        elif path.rstrip("/") not in found.nested:
            ignored.append(path.rstrip("/"))
    found.modified = [*dict.fromkeys(found.modified)]
    found.ignored += own_files(git, ignored, tracked_folders, main)
    return found


def _differs(file: Path, blob: str) -> bool:
    if file.is_symlink():
        content = os.fsencode(os.readlink(file))
    elif file.is_file():
        content = file.read_bytes()
    else:
        return file.exists()  # a sparse checkout leaves files out
    return not is_blob(blob, content)


def _walk(root: str, found: Contents) -> None:
    """For what `git status` does not tell. It names no repository that lies in an ignored or a tracked folder."""
    device, folders = os.stat(root).st_dev, [root]
    while folders:
        with os.scandir(folder := folders.pop()) as listing:
            entries = {entry.name: entry for entry in listing}
        is_a_repository = ".git" in entries or entries.keys() >= {"HEAD", "objects", "refs"}
        if folder != root and (is_a_repository or os.stat(folder).st_dev != device):
            found.nested.append(os.path.relpath(folder, root))
        elif entries and not os.access(folder, os.W_OK):
            found.read_only.append(os.path.relpath(folder, root))
        else:
            folders += (entry.path for entry in entries.values() if entry.is_dir(follow_symlinks=False))
    if not os.access(os.path.dirname(root), os.W_OK):
        found.read_only.append(os.pardir)
    found.nested, found.read_only = sorted(set(found.nested) - set(found.submodules)), sorted(found.read_only)
