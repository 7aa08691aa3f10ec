"""When to tell the notices that the daemon lists: once they have settled, and only once."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime

from slatectl.session import Session, key_of

_RETURNING = ("question", "error")  # these go for the time of a compaction or a `!` command, and are then no news


@dataclass(frozen=True)
class Notice:
    kind: str
    title: str
    body: str
    session: Session


@dataclass
class _Spell:
    """A stretch for which one notice is listed."""

    mark: str  # tells it from the next of its kind
    began: float
    told: bool


class Noticer:
    def __init__(self, wanted: Collection[str], settle: float, started: float) -> None:
        """A notice must last for `settle` seconds. `started` is by the wall clock, as sessions' times are."""
        self._wanted, self._settle, self._started = wanted, settle, int(started)
        self._spells: dict[str, dict[str, _Spell]] | None = None  # by session and kind

    def update(self, sessions: Iterable[Session], now: float) -> list[Notice]:
        before, is_first = self._spells or {}, self._spells is None
        self._spells, notices = {}, []
        for session in sessions:
            earlier = before.get(key := key_of(session), {})
            spells = self._spells[key] = {}
            for listed in session["notices"]:
                kind, mark = listed["kind"], listed["mark"]
                if kind not in self._wanted or any(other in self._wanted for other in listed["covered_by"]):
                    continue
                spell = earlier.get(kind)
                if spell is None or spell.mark != mark:
                    is_old = is_first or (key not in before and not self._is_news(kind, mark, session, before))
                    spell = _Spell(mark, now, told=is_old)
                if not spell.told and now - spell.began >= self._settle:
                    spell.told = True
                    title = f"{session['host']}:{listed['title']}" if "host" in session else listed["title"]
                    notices.append(Notice(kind, title, listed["body"], session))
                spells[kind] = spell
            for kind, spell in earlier.items():
                if (spell.told and kind in _RETURNING) or (kind == "landed" and session["flow"]["landed"] is None):
                    spells.setdefault(kind, spell)
        return notices

    def _is_news(self, kind: str, mark: str, session: Session, others: dict[str, dict[str, _Spell]]) -> bool:
        """Whether a notice is new, for a session that has only now come onto the list: an old one, or a fork."""
        is_copied = any(kind in theirs and theirs[kind].mark == mark for theirs in others.values())
        if is_copied and kind != "conflict":  # whose mark is no time
            return False
        since = datetime.fromisoformat(session["since"]).timestamp() if session["since"] else 0
        return kind != "landed" and since >= self._started
