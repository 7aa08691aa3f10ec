"""Copies of logs that stay as they are while the adapters read on.

A settled event is shared with its log. A call that still runs is stood in for by a copy, and so is an event that was
amended. So a change to an event is always a change of object, which is how a fold finds it.
"""

from copy import copy
from itertools import starmap
from typing import Any

from msgspec.structs import astuple

from slated.events import Event
from slated.log import Log

_RECENT = 64  # events from the end, where a call mostly is
_LISTS = [name for name, value in vars(Log()).items() if isinstance(value, list)]

_Where = list[tuple[str, int]]  # an event's list and index


class Freezer:
    """Follows one log."""

    __slots__ = ("_amended", "_log", "_running", "_seen", "_where", "frozen", "is_unsure")

    def __init__(self, log: Log) -> None:
        self._log = self.frozen = log
        self._seen: dict[str, Any] = {}
        self._running: dict[Event, Event] = {}  # each with its stand-in, as has `_amended`
        self._amended: dict[Event, Event] = {}
        self._where: dict[Event, _Where] = {}
        self.is_unsure = False  # the last change was to events that the adapter did not name

    def freeze(self) -> Log:
        """The log as it is now: the same object as last time, if nothing has changed."""
        log, self.is_unsure = self._log, False
        if vars(log) == self._seen and (not self._running or all(starmap(_are_alike, self._running.items()))):
            return self.frozen
        for event in log.amendments[len(self._seen["amendments"]) :] if self._seen else ():
            if event is None:
                self.is_unsure, self._amended, self._where = True, {}, {}
            else:
                self._amended[event] = copy(event)
                self._where.pop(event, None)
        before = self._running
        self._running = {
            call: before[call] if call in before and _are_alike(call, before[call]) else copy(call)
            for call in log.running
        }
        for call in (*before, *self._running):
            self._amended.pop(call, None)  # once it is settled, the call itself differs from its last stand-in
        earlier, self._seen = self._seen, vars(log).copy()
        for name in _LISTS:  # comparing a list costs far less than copying it, here and in each fold
            self._seen[name] = earlier[name] if earlier.get(name) == self._seen[name] else self._seen[name].copy()
        self.frozen = Log.__new__(Log)
        self.frozen.__dict__ = self._with(self._amended | self._running)
        return self.frozen

    def _with(self, stand_ins: dict[Event, Event]) -> dict[str, Any]:
        self._where = {event: self._find(event) for event in stand_ins}
        if not stand_ins:
            return self._seen
        fields = self._seen.copy()
        for name in ("running", "delegations"):
            fields[name] = [stand_ins.get(call, call) for call in fields[name]]
        for event, where in self._where.items():
            for name, index in where:
                if fields[name] is self._seen[name]:
                    fields[name] = fields[name].copy()
                fields[name][index] = stand_ins[event]
        return fields

    def _find(self, event: Event) -> _Where:
        seen, known = self._seen, self._where.get(event)
        if known is not None and all(seen[name][index : index + 1] == [event] for name, index in known):
            return known
        for start in (-_RECENT, 0):
            names = [name for name in ("events", "looks") if event in seen[name][start:]]
            if names:
                return [(name, seen[name].index(event, start)) for name in names]
        return []


def _are_alike(event: Event, stand_in: Event) -> bool:
    return astuple(event) == astuple(stand_in)
