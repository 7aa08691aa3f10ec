"""What is said where a request finds no session, or too many."""

from slated.text import shown
from slated.views import wire

_OLDER = " --all also shows those that ended over a day ago."


def no_match(*, has_older: bool) -> list[str]:
    return [f"No session matches.{_OLDER if has_older else ''}"]


def no_sessions(folders: list[wire.Folder], *, has_older: bool) -> list[str]:
    opening = f"No recent sessions.{_OLDER}" if has_older else "No sessions."
    looked_in = [f"  {one.agent:<9}{one.path}{'' if one.exists else ' (does not exist)'}" for one in folders]
    return [f"{opening} Looked in:", *looked_in, "`slatectl demo` shows some samples."]


def too_many(prefix: str, count: int, candidates: list[wire.Session]) -> str:
    if not candidates:
        return f'"{shown(prefix)}" starts {count} sessions\' ids; type more of it'
    lines = [f"  {one.id}  {'  '.join(_names(one))}" for one in candidates]
    if count > len(candidates):
        lines.append(f"  and {count - len(candidates)} more")
    return "\n".join([f'"{shown(prefix)}" could be any of:', *lines])


def _names(one: wire.Session) -> list[str]:
    folder = (one.checkout or "").rpartition("/")[2]
    names = (one.project, one.branch, folder, shown(one.title or one.headline, 60))
    return [name for name in dict.fromkeys(names) if name]
