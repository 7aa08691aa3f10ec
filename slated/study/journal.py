"""`progress/sessions.jsonl`: the sessions that were recorded, and whether the evidence agrees."""

import json
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Literal

from slated.base.sittings import IDLE, is_over
from slated.study.topics import JOURNAL, changes, stamp
from slated.study.typed import Json, TypedFile, word

Discrepancy = Literal["late_end", "later_change", "no_outputs"]
KINDS = ("reading", "teaching", "summary", "cards", "practice", "exam", "quiz", "feedback")


@dataclass(slots=True)
class Session:
    id: str
    start: float
    last_line: float
    activities: list[tuple[float, str, object]] = field(default_factory=list)  # when, kind and detail
    end: float | None = None
    ended_by: str = ""
    has_outputs: bool = False
    corrected: bool = False


@dataclass(frozen=True, slots=True)
class Validation:
    id: str
    kinds: list[str]
    start: str
    recorded_end: str
    ended_by: str
    real_end: str
    minutes: int
    outputs: list[str]
    discrepancies: list[Discrepancy]
    note: str
    changed_notes: list[str]
    feeds_wiki: bool


class Journal:
    """Its changes are held until `save`, so that a survey can show them without making them."""

    def __init__(self, topic: Path, now: float) -> None:
        self._topic, self._now = topic, now // 60 * 60
        self._file = TypedFile.read(topic / JOURNAL)
        self._unsaved: list[Json] = []
        self.sessions: list[Session] = []
        # Starts come first, as a merge of two machines' files may have put a session's other lines before it.
        for number, record in sorted(self._file.records(), key=lambda line: word(line[1].get("event")) != "start"):
            if word(record.get("event")) == "" or not isinstance(record.get("id"), str):
                raise self._file.broken(number, 'needs an "id" and an "event"')
            self._take(record, self._file.time_of(number, record).timestamp())
        self.sessions.sort(key=lambda session: session.start)
        for session in self.sessions:
            if session.end is None and (is_over(session.last_line, self._now) or session is not self.sessions[-1]):
                self._add(session.id, "end", session.last_line, by="idle")

    def _take(self, record: Json, at: float) -> None:
        event = word(record["event"])
        session = next((one for one in reversed(self.sessions) if one.id == record["id"].strip()), None)
        if session is None:
            self.sessions += [Session(record["id"].strip(), at, at)] * (event == "start")
            return
        session.last_line = max(session.last_line, at)
        if event == "activity":
            session.activities.append((at, word(record.get("kind")), record.get("detail")))
        elif event == "end":
            session.end, session.ended_by = at, word(record.get("by") or record.get("closed_by"))
            session.has_outputs = bool(record.get("outputs"))
        session.corrected |= event == "correct"

    def _add(self, session_id: str, event: str, when: float, /, **fields: object) -> None:
        self._unsaved.append({"id": session_id, "event": event, "at": stamp(when), **fields})
        self._take(self._unsaved[-1], when)

    def save(self) -> None:
        self._file.append([json.dumps(record, separators=(",", ":")) for record in self._unsaved])
        self._unsaved = []

    @property
    def open(self) -> Session | None:
        return next((session for session in self.sessions if session.end is None), None)

    def validate(self) -> list[Validation]:
        """Each closed session that is not validated yet, oldest first."""
        changed, found = changes(self._topic), []
        window_ends = [*(session.start for session in self.sessions[1:]), self._now + 60]
        for session, window_end in zip(self.sessions, window_ends, strict=False):
            if session.end is not None and not session.corrected and session.ended_by != "agent":
                files = {name: at for name, at in changed.items() if session.start <= at < window_end}
                found.append(one := _validation(session, session.end, files))
                end_at = one.real_end if one.discrepancies else one.recorded_end
                self._add(
                    session.id, "correct", self._now, by="agent", end_at=end_at, outputs=one.outputs, note=one.note
                )
        return found

    def log_activity(self, kind: str, detail: str) -> Session:
        if self.open is None:
            base, taken = stamp(self._now).replace(":", ""), {session.id for session in self.sessions}
            ids = (base if number == 1 else f"{base}-{number}" for number in count(1))
            self._add(next(one for one in ids if one not in taken), "start", self._now, by="agent")
        session = self.sessions[-1]
        if (self._now, kind, detail) not in session.activities:
            self._add(session.id, "activity", self._now, kind=kind, by="agent", detail=detail)
        return session

    def end(self, note: str) -> Validation | None:
        if (session := self.open) is None:
            return None
        files = {name: at for name, at in changes(self._topic).items() if at >= session.start}
        self._add(session.id, "end", self._now, by="agent", outputs=sorted(files), note=note)
        return _validation(session, self._now, files)


def _validation(session: Session, end: float, files: dict[str, float]) -> Validation:
    real_end = max([session.start, *files.values(), *(at for at, _, _ in session.activities)])
    recorded, real = stamp(end), stamp(real_end)
    real_clock = real[11:] if real[:10] == recorded[:10] else real.replace("T", " ")
    notes: dict[Discrepancy, str] = {}
    if end - real_end >= IDLE:
        closer = {"hook": "the hook", "app": "the app", "idle": "the idle rule"}.get(session.ended_by, "someone")
        notes["late_end"] = f"closed by {closer} at {recorded[11:]}, but the last evidence was at {real_clock}"
    if later := [name for name, at in files.items() if at > end]:
        notes["later_change"] = (
            f"ended at {recorded[11:]}, but {max(later, key=files.__getitem__)} changed at {real_clock}"
        )
    if files and not session.has_outputs:
        notes["no_outputs"] = f"{len(files)} changed {'file was' if len(files) == 1 else 'files were'} not listed"
    kinds = list(dict.fromkeys(kind for _, kind, _ in session.activities if kind))
    written = sorted(name for name in files if name.startswith("notes/") and name.endswith(".md"))
    return Validation(
        id=session.id,
        kinds=kinds,
        start=stamp(session.start),
        recorded_end=recorded,
        ended_by=session.ended_by,
        real_end=real,
        minutes=int(((real_end if notes and not is_over(end, real_end) else end) - session.start) // 60),
        outputs=sorted(files),
        discrepancies=list(notes),
        note="; ".join(notes.values()) or "checked",
        changed_notes=written,
        feeds_wiki=bool(written) or "reading" in kinds,
    )
