"""Show a change to the person's settings, keep a backup, and make it."""

import difflib
import os
import sys
from itertools import chain, count
from pathlib import Path

from slatectl import Failure, note
from slatectl.commands.setup import claude, targets
from slatectl.commands.setup.edits import Edit, Unreadable
from slated.base.writing import write_atomically

_BOM = "\ufeff"


def setup(target: str, *, guard: bool, undo: bool, dry_run: bool) -> int:
    if guard and target != "claude":
        raise Failure("--guard goes with `setup claude`")
    _apply([claude.guard()] if guard else targets.edits_for(target), undo, dry_run)
    if not (guard or undo or dry_run):
        if advice := targets.NEXT_STEPS.get(target):
            print(advice)
        if target in ("claude", "tmux", "starship") and not targets.has_default_flow():
            _offer_flow()
    return 0


def _offer_flow() -> None:
    offer = "Sessions that use no skill show only the steps that they have reached."
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        note(f"{offer} `slatectl setup flow` gives them the five-step bar.")
        return
    print(f"{offer} Give them the five-step bar? [y/N] ", end="", flush=True)
    if sys.stdin.readline().strip().lower() in ("y", "yes"):
        _apply(targets.edits_for("flow"), undo=False, dry_run=False)


def _apply(edits: list[Edit], undo: bool, dry_run: bool) -> None:
    """Make the edits, or undo them. Every change is worked out before any is made."""
    by_file = {os.path.realpath(edit.path): edit for edit in edits}  # links can make two paths one file
    planned = [(edit, *_plan(edit, undo)) for edit in by_file.values()]
    for edit, old, new in planned:
        if old == new:
            print(f"{edit.path}: nothing to change")
            continue
        before, after = (text.decode(errors="replace").splitlines() for text in (old, new))
        if edit.is_ours:
            print(
                f"{edit.path}: {'to write' if new else 'to remove'}"
                if dry_run
                else f"{edit.path}: {'written' if new else 'removed'}"
            )
        else:
            print(*difflib.unified_diff(before, after, str(edit.path), str(edit.path), lineterm=""), sep="\n")
        if dry_run:
            continue
        if old and (not edit.is_ours or old != edit.put_in("").encode()):
            print(f"The earlier file is kept as {_back_up(edit.path, old)}")
        if new or edit.path.is_symlink() or (not edit.is_ours and edit.path.stat().st_nlink > 1):
            write_atomically(edit.path, new)
        else:
            edit.path.unlink()
            if edit.is_ours and not edit.path.parent.is_symlink() and not any(edit.path.parent.iterdir()):
                edit.path.parent.rmdir()


def _plan(edit: Edit, undo: bool) -> tuple[bytes, bytes]:
    try:
        old = edit.path.read_bytes() if edit.path.exists() else b""
        if b"\0" in old:
            raise Unreadable("it is not UTF-8 text")
        text = old.decode(errors="surrogateescape")
        plain = text.removeprefix(_BOM)
        changed = edit.take_out(plain) if undo else edit.put_in(plain)
    except (OSError, Unreadable) as error:
        raise Failure(f"{edit.path} is left as it is: {getattr(error, 'strerror', None) or error}") from None
    if text.startswith(_BOM):
        changed = _BOM + changed
    return old, changed.encode(errors="surrogateescape")


def _back_up(path: Path, content: bytes) -> Path:
    """Keep a file's content beside it, under a name that replaces no earlier backup."""
    first = path.with_name(f"{path.name}.before-slated")
    names = chain([first], (Path(f"{first}.{number}") for number in count(2)))
    backup = next(name for name in names if not name.exists() or name.read_bytes() == content)
    write_atomically(backup, content)
    return backup
