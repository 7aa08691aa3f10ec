"""The entries of old sessions, each kept for as long as all that it rests on is unchanged."""

import asyncio
import os
import sys
from collections.abc import Iterable, Set
from functools import partial
from typing import NamedTuple

from msgspec import Struct

from slated.archive.entry import Entry, entry_of
from slated.archive.errand import Found, Grounds, Name, Terms
from slated.base.crew import share_out
from slated.base.files import Stamp, size_in, stamp
from slated.base.looks import Files
from slated.engine.board import Board
from slated.engine.disk import Unresponsive
from slated.engine.reader import Key
from slated.engine.spoiling import spoiling_only
from slated.facts import Settings
from slated.rules.across.population import Population
from slated.rules.across.projects import earliest_of_interest, earliest_to_read

_KEPT_FOR = 1800  # seconds after the last request


class Everyone(NamedTuple):
    entries: list[Entry]  # the most urgent first
    warnings: list[str]


class _Written(NamedTuple):
    """How a session stands before it is read."""

    stamps: dict[str, Stamp]  # of its transcripts
    title: str
    register: tuple[bool, ...]


class _Kept(Struct, frozen=True):
    entry: Entry
    written: _Written
    grounds: Grounds
    population: Population
    settings: Settings


class Shelf:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._kept: dict[Name, _Kept] = {}
        self._turn = asyncio.Lock()  # a second request would start a second crew on the same sessions
        self._clearing: asyncio.TimerHandle | None = None

    async def everyone(self) -> Everyone:
        board = self._board
        await board.refresh(sweep=True)
        old = await self._old_entries()
        rest = await board.answer((key for key in board.written_since(0) if _name(key) not in old), review_old=False)
        entries = [*old.values(), *(one.memos.pure(entry_of, one) for one in rest.sessions)]
        # Of the copies of one session under two roots, the last is the one that carries on.
        by_id = {one.id: one for one in sorted(entries, key=lambda one: (bool(one.row.live), one.last_active))}
        warnings = sorted({*rest.warnings, *(warning for one in by_id.values() for warning in one.warnings)})
        return Everyone(sorted(by_id.values(), key=lambda one: one.order), [*board.own_warnings(), *warnings])

    async def without_the_past(self, since: float, now: float) -> tuple[list[Key], list[str]]:
        """The sessions to read for a day, and the warnings of those spared: too old, and not merged since."""
        board = self._board
        await board.refresh(sweep=True)
        keys = board.written_since(earliest_to_read(since, now))
        recent = set(board.written_since(earliest := earliest_of_interest(since, now)))
        entries = await self._old_entries(only={_name(key) for key in keys if key not in recent})
        old = {key: one for key in keys if (one := entries.get(_name(key))) and one.last_active < earliest}
        merged = await board.merged_since({key: one.landed_commits for key, one in old.items()}, since)
        warnings = [warning for one in old.values() for warning in one.warnings]
        return [key for key in keys if key not in old or key in merged or key in recent], warnings

    def _clear_later(self) -> None:
        if self._clearing:
            self._clearing.cancel()
        self._clearing = asyncio.get_running_loop().call_later(_KEPT_FOR, lambda: self._kept.clear())

    async def _old_entries(self, only: Set[Name] | None = None) -> dict[Name, Entry]:
        """Those that are kept, and those that worker processes make: of all sessions, or `only` of some."""
        async with self._turn:
            self._clear_later()
            return await self._restocked(only)

    async def _restocked(self, only: Set[Name] | None) -> dict[Name, Entry]:
        board, written = self._board, await self._as_written()
        at, settings, surveying = board.clock(), board.settings, asyncio.ensure_future(board.survey_default_list())
        population = (await surveying).population if self._kept else None  # a first request starts its crew meanwhile
        self._kept = await self._on_firm_ground(
            (name, one)
            for name, one in self._kept.items()
            if (one.written, one.settings) == (written.get(name), settings)
            and one.grounds.now.move_to(at)
            and (one.population == population or not one.grounds.minds_population)
        )
        entries = {name: one.entry for name, one in self._kept.items()}

        def take(progress: list[int], found: Found) -> None:
            progress[0] += len(found)
            for name, (entry, grounds) in found.items():
                entries[name] = entry
                if grounds:
                    grounds.looks.seen = {sys.intern(key): seen for key, seen in grounds.looks.seen.items()}
                    self._kept[name] = _Kept(entry, written[name], grounds, surveying.result().population, settings)

        async def terms() -> Terms:
            return Terms(at, board.deadline, (await surveying).population)

        async def conclude_the_listed() -> None:
            await board.steps.conclude(await surveying)  # git's answers are kept for the rest

        # A process then reads a repository's history once.
        lacking = (name for name in written.keys() - entries.keys() if only is None or name in only)
        wanted = sorted(lacking, key=lambda name: _neighbourhood(written[name]))
        with board.steps.counting(len(wanted)) as progress:
            sizes = {name: sum(map(size_in, written[name].stamps.values())) for name in wanted}
            crew = share_out("slated.archive.hand", sizes, terms, partial(take, progress))
            await asyncio.gather(crew, conclude_the_listed())
        return entries

    async def _as_written(self) -> dict[Name, _Written]:
        found = {}
        for number, family in enumerate(self._board.unread_families()):
            source, session_id = family[0]
            with spoiling_only(session_id, []):  # the fault comes again when it is read
                given = [source.transcripts_of(one) for _, one in family]
                if given[0] and all(given):
                    stamps = {path: stamp(path) for one in given if one for path in one.paths}
                    found[_name(family[0])] = _Written(stamps, given[0].title, source.register_state())
            if number % 32 == 0:
                await asyncio.sleep(0)
        return found

    async def _on_firm_ground(self, candidates: Iterable[tuple[Name, _Kept]]) -> dict[Name, _Kept]:
        by_folder: dict[str, dict[Name, _Kept]] = {}
        for name, one in candidates:
            by_folder.setdefault(one.entry.folders[0], {})[name] = one
        files = Files()  # with no vigil, whose watches are for the listed sessions

        def holding(_: Files, own: dict[Name, _Kept]) -> dict[Name, _Kept]:
            view = files.view()
            return {name: one for name, one in own.items() if view.holds(one.grounds.looks)}

        async def checked(folder: str) -> dict[Name, _Kept]:
            try:
                return await self._board.look(folder, holding, by_folder[folder])
            except Unresponsive:
                return {}

        return {name: one for part in await asyncio.gather(*map(checked, by_folder)) for name, one in part.items()}


def _name(key: Key) -> Name:
    return key[0].agent, key[0].root, key[1]


def _neighbourhood(written: _Written) -> str:
    """Most agents keep a project's transcripts in one folder."""
    return os.path.dirname(next(iter(written.stamps), ""))
