"""One file holds every branch of a session. Its log holds the branch that the last entry is on.

`/tree` goes back to any earlier entry, and may return to a branch that was left. As after any rewind, only the commits
of the other branches count.
"""

from typing import NamedTuple

from slated.events import Command, Delegation, Event, Moved, Read, Search, Turn
from slated.log import Log, Mark


class _Node(NamedTuple):
    """An entry, and how the session stood after it."""

    parent: int  # its line; 0 for none
    turn: Turn
    context_tokens: int | None


class Tree:
    def __init__(self, log: Log) -> None:
        self._log = log
        self._lines: dict[str | None, int] = {None: 0}  # by id
        self._nodes = {0: _Node(0, log.turn, None)}  # by line
        self._leaf = 0
        self._branch: set[int] | None = None  # its lines; None while there has been only one
        # Those of all branches up to the last move, and how many of them the log then held.
        self._events: list[Event] = []
        self._looks: list[Read | Search | Command] = []
        self._held = (0, 0)

    def holds(self, line: int) -> bool:
        """Whether an entry is on the present branch."""
        return self._branch is None or line in self._branch

    def go_to(self, parent_id: str | None) -> None:
        """Before an entry is read. A parent that is not known was a damaged line, and is taken for the last."""
        if (line := self._lines.get(parent_id, self._leaf)) != self._leaf:
            self._leaf, self._branch = line, set()
            while line:
                self._branch.add(line)
                line = self._nodes[line].parent
            self._regrow()

    def grow(self, entry_id: str | None) -> None:
        """After an entry was read."""
        log = self._log
        self._nodes[log.line], self._leaf = _Node(self._leaf, log.turn, log.context_tokens), log.line
        if entry_id:
            self._lines[entry_id] = log.line
        if self._branch is not None:
            self._branch.add(log.line)

    def _regrow(self) -> None:
        log, node = self._log, self._nodes[self._leaf]
        log.stop_open_calls()
        self._events += log.events[self._held[0] :]
        self._looks += log.looks[self._held[1] :]
        log.events[:] = filter(self._counts, self._events)
        log.looks[:] = [look for look in self._looks if self.holds(look.line)]
        log.delegations[:] = [event for event in log.events if isinstance(event, Delegation)]
        self._held = len(log.events), len(log.looks)
        log.context_tokens = node.context_tokens
        # The person chose this point, so nothing runs there, and its error is no news.
        turn = Turn("interrupted", at=log.at) if node.turn.state in ("open", "error") else node.turn
        log.rewind(Mark(*self._held, turn))

    def _counts(self, event: Event) -> bool:
        if isinstance(event, Command) and event.script.git:
            event.undone = not self.holds(event.line)
            return True
        return isinstance(event, Moved) or self.holds(event.line)
