"""A session's own words, as a row or a statusline shows them."""

from slated.terminal.style import cells, cut
from slated.text import THERE_IS_MORE
from slated.views import wire
from slated.views.present import goal_words


def headline(session: wire.Session) -> str:
    return session.headline or goal_words(session)  # an older host sends none


def now_words(session: wire.Session, width: int | None = None) -> str:
    """The present moment within a width. Part of a command must never pass for the whole that is to be allowed."""
    now, needs = session.now, session.needs
    fits = width is None or cells(now) <= width
    if needs and needs.kind == "permission" and needs.text and (needs.is_shortened or not fits):
        if fits and not now.endswith("…"):  # it is whole with its line breaks marked, or says itself that it is not
            return now
        if width is None:
            return now + THERE_IS_MORE
        room = width - len(THERE_IS_MORE)
        return cut(now, room) + THERE_IS_MORE if room > 0 else cut(THERE_IS_MORE.lstrip(), width)
    return now if width is None else cut(now, width)
