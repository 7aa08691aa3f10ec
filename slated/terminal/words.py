"""A session's own words, as a row or a statusline shows them."""

from slated.terminal.style import cells, cut
from slated.views import wire
from slated.views.present import goal_words

_MORE = " (there is more)"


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
            return now + _MORE
        return cut(now, width - len(_MORE)) + _MORE if width > len(_MORE) else cut(_MORE.lstrip(), width)
    return now if width is None else cut(now, width)
