"""Which sessions are listed, and in what order."""

from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.project import DAY, HOUR, MINUTE, on


@on(Claude)
def test_list_order(s):
    """Needs-you by longest wait, then finished, working, idle and ended, each newest first."""
    wanted = [
        ("question", 9),
        ("question", 3),
        ("reply", 4),
        ("reply", 8),
        ("work", 2),
        ("work", 7),
        ("interrupt", 1),
        ("interrupt", 6),
        ("exit", 5),
        ("exit", 10),
    ]
    sessions = {story: s.another() for story in wanted}
    for (ending, minutes), session in sorted(sessions.items(), key=lambda pair: -pair[0][1]):
        session.age = minutes * MINUTE
        session.prompt("Fix the total")
        if ending == "interrupt":
            session.interrupt()
        elif ending != "work":
            session.reply("Shall I go on?" if ending == "question" else "Done.")
        if ending == "exit":
            session.exit()
    stories = {session.id: story for story, session in sessions.items()}
    assert [stories.get(row["id"]) for row in s.product.sessions()] == wanted


@on(Claude)
def test_dialogs_and_errors_before_closing_questions(s):
    """Within needs-you, dialogs and errors come first, and each of the two groups goes by longest wait."""
    wanted = [("ask", 6), ("error", 4), ("request", 2), ("reply", 12), ("reply", 9)]
    stories = {}
    for ending, minutes in sorted(wanted):
        session = s.another()
        session.age, stories[session.id] = minutes * MINUTE, (ending, minutes)
        session.prompt("Fix the total")
        if ending == "error":
            session.api_error()
        else:
            getattr(session, ending)("rm -r dist" if ending == "request" else "Shall I round up?")
    assert [stories.get(row["id"]) for row in s.product.sessions()] == wanted


@on(Claude, Codex)
def test_default_list_drops_only_the_long_ended(s):
    """The default list holds the living, however old, and those that ended within 24 hours."""
    recent, old = s.another(), s.another()
    for session, age in ((s, 3 * DAY), (recent, 23 * HOUR), (old, 25 * HOUR)):
        session.age = age
        session.prompt("Fix the total")
        session.reply()
    recent.exit()
    old.exit()
    listed = s.product.get("/v1/sessions")["sessions"]
    assert [row["id"] for row in listed] == [s.id, recent.id]
    old.expect(status="ended")
