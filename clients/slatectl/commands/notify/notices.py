"""Which changes are worth a notice."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime

from slatectl.session import Session, holds, label

_HEADLINES = {
    "dialog": "needs you",
    "error": "stopped on an error",
    "question": "has a question",
    "check-failed": "stopped on a failed check",
    "finished": "finished",
    "landed": "landed",
}


@dataclass(frozen=True)
class Notice:
    kind: str
    session: Session

    @property
    def title(self) -> str:
        return f"{label(self.session)} {_HEADLINES[self.kind]}"

    @property
    def body(self) -> str:
        goal = self.session["goal"]["text"] if self.session["goal"] else ""
        return goal if self.kind == "landed" else self.session["now"] or goal


@dataclass
class _Spell:
    """A stretch for which one reason holds."""

    mark: object  # tells it from the next of its kind
    began: float
    told: bool


class Noticer:
    def __init__(self, wanted: Collection[str], settle: float, started: float) -> None:
        """A reason must last for `settle` seconds. `started` is by the wall clock, as sessions' times are."""
        self._wanted, self._settle, self._started = wanted, settle, int(started)
        self._spells: dict[str, dict[str, _Spell]] | None = None  # by session and kind

    def update(self, sessions: Iterable[Session], now: float) -> list[Notice]:
        before, is_first = self._spells or {}, self._spells is None
        self._spells, notices = {}, []
        for session in sessions:
            earlier = before.get(session["id"], {})
            spells = self._spells[session["id"]] = {}
            for kind, mark in self._reasons(session, earlier).items():
                spell = earlier.get(kind)
                if spell is None or spell.mark != mark:
                    is_old = is_first or (session["id"] not in before and not self._is_news(kind, session))
                    spell = _Spell(mark, now, told=is_old)
                if not spell.told and now - spell.began >= self._settle:
                    spell.told = True
                    notices.append(Notice(kind, session))
                spells[kind] = spell
            if session["flow"]["landed"] is None and not is_first and session["id"] in before:
                spells.update({kind: spell for kind, spell in earlier.items() if kind == "landed"})
        return notices

    def _is_news(self, kind: str, session: Session) -> bool:
        """For a session that has only now come onto the list, which may be an old one that was resumed."""
        since = datetime.fromisoformat(session["since"]).timestamp() if session["since"] else 0
        return kind != "landed" and since >= self._started

    def _reasons(self, session: Session, earlier: dict[str, _Spell]) -> dict[str, object]:
        needs, flow = session["needs"], session["flow"]
        found: dict[str, object] = {}
        if needs:
            found["error" if needs["kind"] == "error" else "question" if needs["closing"] else "dialog"] = session[
                "since"
            ]
        # The agent's exit changes neither of these, so they are marked by the prompt and not by the time.
        stopped_on_failure = flow["word"] == "Check failed" and "check-failed" in self._wanted
        if stopped_on_failure:
            found["check-failed"] = session["latest_prompt"]
        elif holds("finished", session) and not (session["status"] == "ended" and "question" in earlier):
            found["finished"] = session["latest_prompt"]
        if session["status"] == "ended" and "question" in earlier:
            found["question"] = earlier["question"].mark
        if flow["landed"]:
            found["landed"] = None
        return {kind: mark for kind, mark in found.items() if kind in self._wanted}
