"""What the openings of other rollouts say of a thread: that they are its subagents, or were opened on its plan."""

from collections.abc import Callable, Iterable
from time import gmtime, strftime

from slated.agents.codex.decoder import APPROVED_PLAN
from slated.agents.codex.records import header_of
from slated.agents.folders import last_written
from slated.agents.jsonl import loose, object_of, seconds, text_at
from slated.agents.lines import first_bytes, first_line
from slated.base.memo import Files
from slated.base.paths import absolute
from slated.events import PlanProposal
from slated.log import Log

_LATEST = 1 << 37  # seconds: a later time has no date
_DAY = 86400
_ZONES = (-12 * 3600, 0, 14 * 3600)  # from the furthest west to the furthest east
_OPENING = 256 << 10  # bytes in which a first prompt is looked for


def spawned_by(files: Files, root: str, thread: str, log: Log) -> list[str]:
    """The rollouts of its subagents that were begun on the days when it was at work."""
    folders = _day_folders(root, (at for span in log.sittings for at in span)) if log.last_call else []
    return [path for folder in folders for path in files.cached(_spawned_in, folder).get(thread, ())]


def taken_plan(files: Files, root: str, log: Log, title_of: Callable[[str], str]) -> PlanProposal | None:
    """The plan that a log ends on, if a thread in its folder opened on it that day or the next."""
    plan = next((call for call in log.running if isinstance(call, PlanProposal)), None)
    if plan is None or log.turn.state != "completed":
        return None
    for folder in _day_folders(root, (plan.at, plan.at + _DAY)):
        if plan.title in map(title_of, files.cached(_plans_opened, folder, log.folder, plan.at)):
            return plan
    return None


def _day_folders(root: str, times: Iterable[float]) -> list[str]:
    """Codex names them in its own time zone, which need not be the daemon's."""
    days = {(at + offset) // _DAY for at in times if 0 < at < _LATEST for offset in _ZONES}
    return [f"{root}/sessions/{strftime('%Y/%m/%d', gmtime(day * _DAY))}" for day in sorted(days)]


def _rollouts(files: Files, folder: str) -> list[str]:
    return [f"{folder}/{name}" for name in files.names(folder) if name.startswith("rollout-")]


def _spawned_in(files: Files, folder: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in _rollouts(files, folder):
        if parent := files.cached(_spawner, path):
            found.setdefault(parent, []).append(path)
    return found


def _spawner(files: Files, path: str) -> str:
    """It does not change, so the file is watched only until it has its first line."""
    line = first_line(path) or (files.stamp(path) and first_line(path))
    header = header_of(line or b"")
    return header.parent if header.is_spawned else ""


def _plans_opened(files: Files, folder: str, checkout: str, since: float) -> list[str]:
    paths = [path for path in _rollouts(files, folder) if last_written(path) >= since - 1]
    openings = filter(None, (files.cached(_opening, path) for path in paths))
    return [attachment for attachment, cwd, at in openings if attachment and cwd == checkout and at >= since]


def _opening(files: Files, path: str) -> tuple[str, str, float] | None:
    """The attachment that its first prompt names as a plan, its folder and that prompt's time."""
    return _read_opening(path) or (_read_opening(path) if files.stamp(path) else None)


def _read_opening(path: str) -> tuple[str, str, float] | None:
    data = first_bytes(path, _OPENING)
    lines = data.split(b"\n")[:-1]
    for line in lines:
        if b'"UserMessage"' in line or b'"user_message"' in line:
            named = APPROVED_PLAN.search(line.decode(errors="replace"))
            folder = absolute(text_at(object_of(loose(lines[0]).get("payload")), "cwd"))
            return named[1] if named else "", folder, seconds(loose(line).get("timestamp"), 0)
    return ("", "", 0) if len(data) >= _OPENING else None
