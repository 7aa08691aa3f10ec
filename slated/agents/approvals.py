"""Plans that were approved into a fresh session, which only that session's transcript shows."""

from dataclasses import replace

import msgspec

from slated.events import PlanApproved, PlanProposal, Turn
from slated.log import Log


class Approvals:
    """Copies of the logs that end on such a plan. The logs stay as their own files made them."""

    def __init__(self) -> None:
        self._copies: dict[str, tuple[Log, int, Log]] = {}  # by session id: a log, its length and its copy

    def applied(self, session_id: str, log: Log, plan: PlanProposal | None) -> Log:
        """The log with that plan approved: the same object for as long as the log does not change."""
        if plan is None:
            self.forget(session_id)
            return log
        known = self._copies.get(session_id)
        if known is None or known[:2] != (log, log.line):
            known = self._copies[session_id] = log, log.line, _with_approval(log, plan)
        return known[2]

    def forget(self, session_id: str) -> None:
        self._copies.pop(session_id, None)


def _with_approval(log: Log, plan: PlanProposal) -> Log:
    end, approved = log.turn, msgspec.structs.replace(plan, state="ok")
    events = [approved if event is plan else event for event in log.events]
    events.append(PlanApproved(plan.title, at=end.at, file=end.file, line=end.line))
    running = [call for call in log.running if call is not plan]
    turn = end if end.state == "completed" else Turn("completed", at=end.at, file=end.file, line=end.line)
    return replace(log, events=events, running=running, last_call=approved, turn=turn)
