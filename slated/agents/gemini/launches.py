"""Which session each Gemini CLI process of a folder is in. A *launch* is a process, by the id of its first session.

A process opens that session as it starts. The project's `logs.json` has all that was typed since, under that id.
"""

from bisect import bisect
from collections.abc import Mapping, Sequence
from operator import itemgetter

from msgspec import Struct

from slated.agents.gemini.spans import Span
from slated.agents.jsonl import BadLine, LineDecoder, seconds
from slated.agents.occupancy import SLACK
from slated.agents.processes import Running
from slated.base.memo import Files
from slated.log import Liveness

# Seconds within which a session opens: after its process began, and after a clear, as hooks run in between.
_FIRST_OPENS, _NEXT_OPENS = 30.0, 10.0
_OPENS_OTHERS = ("-r", "--resume", "--session", "--acp", "--experimental-acp")
_LARGEST = 8 << 20


class _Entry(Struct, rename="camel"):
    session_id: str = ""
    message: str = ""
    timestamp: str = ""


_decode = LineDecoder(list[_Entry])


class Launches(Struct, frozen=True):
    last_clears: Mapping[str, float]  # of each launch that was typed into; 0 for none
    clears: Sequence[tuple[float, str]]  # in order, each with its launch
    last_resume: float

    def has_left(self, session_id: str, span: Span) -> bool:
        """Whether its process was told to clear after the session was last written."""
        return self.last_clears.get(self._launch_of(session_id, span), 0) > span.written

    def liveness(self, session_id: str, spans: Mapping[str, Span], running: Sequence[Running]) -> Liveness:
        """Known only where every process is told from the others. `spans` has all that they may have written."""
        pids: dict[str, int] = {}
        firsts = [key for key, span in spans.items() if self._launch_of(key, span) == key]
        for process in running:
            own = [key for key in firsts if -SLACK <= spans[key].began - process.started <= _FIRST_OPENS]
            if len(own) != 1 or own[0] in pids or self._may_have_resumed(process):
                return Liveness()
            pids[own[0]] = process.pid
        if (launch := self._launch_of(session_id, spans[session_id])) not in self.last_clears or not pids:
            return Liveness()
        return Liveness(launch in pids, pid=pids.get(launch))

    def _launch_of(self, session_id: str, span: Span) -> str:
        earlier = bisect(self.clears, span.began, key=itemgetter(0))
        if session_id in self.last_clears or not earlier:
            return session_id
        at, launch = self.clears[earlier - 1]
        return launch if span.began < at + _NEXT_OPENS else session_id

    def _may_have_resumed(self, process: Running) -> bool:
        return self.last_resume > process.started or any(word.startswith(_OPENS_OTHERS) for word in process.words)


def launches_in(files: Files, project: str) -> Launches:
    try:
        entries = _decode(files.data(f"{project}/logs.json", _LARGEST) or b"[]")
    except BadLine:  # as while it is being rewritten
        entries = []
    clears, last_resume = [], 0.0
    for entry in entries:
        match entry.message.strip().partition(" ")[0]:
            case "/clear" | "/new":
                clears.append((seconds(entry.timestamp, 0), entry.session_id))
            case "/resume" | "/chat":
                last_resume = seconds(entry.timestamp, last_resume)
    clears.sort()
    last_clears = {entry.session_id: 0.0 for entry in entries} | {launch: at for at, launch in clears}
    return Launches(last_clears, clears, last_resume)
