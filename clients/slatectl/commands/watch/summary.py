"""The first line of the live view."""

from rich.text import Text

from slatectl.feed import State
from slated.text import needing_you


def summary(state: State, listed: int, hosts_are_named: bool) -> Text:
    if not state.connected:
        why = "; ".join(state.problems) or "connecting" if hosts_are_named else "`slatectl service start` starts it"
        return Text(
            f"{'Disconnected, so this is stale' if state.sessions else 'Waiting for the daemon'}; {why}", "bold red"
        )
    waiting, hidden = sum(bool(one["needs"]) for one in state.sessions.values()), len(state.sessions) - listed
    silent = [problem.partition(": ")[0] for problem in state.problems]  # their reasons may not all fit
    parts = [
        Text(needing_you(waiting), "bold yellow") if waiting else None,
        Text("Nothing to answer" if state.sessions else "No sessions yet") if not waiting else None,
        Text(f"no word from {', '.join(silent)}", "bold red") if len(silent) > 1 else None,
        *(Text(problem, "bold red") for problem in state.problems),
        Text(f"{hidden} not shown", "dim") if hidden > 0 else None,
        Text("see `slatectl doctor` for warnings", "dim") if state.warnings else None,
    ]
    return Text.assemble(("slated  ", "bold"), Text(" · ").join(filter(None, parts)))
