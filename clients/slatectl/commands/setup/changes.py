"""Show a change to the person's settings, keep a backup, and make it."""

import difflib
import os
import sys
from pathlib import Path

from slatectl import Failure, note
from slatectl.backups import back_up
from slatectl.commands.setup import claude, targets
from slatectl.commands.setup.earlier import is_outdated
from slatectl.commands.setup.edits import Edit, Unreadable
from slated.base.files import read_text
from slated.base.writing import write_atomically
from slated.text import visible_with_tabs

_BOM = "\ufeff"


def setup(target: str, *, guard: bool, undo: bool, dry_run: bool) -> int:
    if guard and target != "claude":
        raise Failure("--guard goes with `setup claude`")
    _apply([claude.guard()] if guard else targets.edits_for(target), undo, dry_run)
    if not (guard or undo or dry_run):
        for key in targets.tmux_keys_taken() if target == "tmux" else ():
            note(f"you bind prefix {key} too, and the later line wins; move yours below the block to keep it")
        if advice := targets.NEXT_STEPS.get(target):
            print(advice)
        if target in ("claude", "tmux", "starship") and not targets.has_default_flow():
            _offer_flow()
    return 0


def outdated_files(target: str) -> list[Path]:
    """The files in which `setup TARGET` would replace what an earlier release wrote."""
    try:
        return [edit.path for edit in targets.edits_for(target) if is_outdated(edit, read_text(str(edit.path)) or "")]
    except Failure:  # this installation's path cannot be written there
        return []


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
            _show(f"{edit.path}: nothing to change")
            continue
        if not edit.is_ours:
            before, after = (text.decode(errors="replace").splitlines() for text in (old, new))
            _show(*difflib.unified_diff(before, after, str(edit.path), str(edit.path), lineterm=""))
        if not dry_run:
            _make(edit, old, new)
        if edit.is_ours:
            written, removed = ("to write", "to remove") if dry_run else ("written", "removed")
            _show(f"{edit.path}: {written if new else removed}")


def _make(edit: Edit, old: bytes, new: bytes) -> None:
    if old and _holds_their_words(edit, old.decode(errors="surrogateescape")):
        _show(f"The earlier file is kept as {back_up(edit.path, old)}")
    if new or edit.path.is_symlink() or (not edit.is_ours and edit.path.stat().st_nlink > 1):
        write_atomically(edit.path, new)
    else:
        edit.path.unlink()
        if edit.is_ours and not edit.path.parent.is_symlink() and not any(edit.path.parent.iterdir()):
            edit.path.parent.rmdir()


def _holds_their_words(edit: Edit, text: str) -> bool:
    return not edit.is_ours or not (text == edit.put_in("") or is_outdated(edit, text))


def _show(*lines: str) -> None:
    """A prompt's settings often hold escape sequences, which the terminal must not obey."""
    for line in lines:
        print(visible_with_tabs(line))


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
