"""Search all sessions, with no index: sieve the bytes, read what is left, and keep only what fits."""

from collections.abc import Awaitable, Callable, Iterable, Iterator
from functools import partial

from slated.base.masking import mask_secrets
from slated.engine.board import Board
from slated.engine.pipeline import Survey
from slated.engine.ruling_out import ruled_out
from slated.engine.sieve import needles_of
from slated.engine.snapshot import Listing, Snapshot
from slated.engine.spelling import folded
from slated.events import Prompt
from slated.log import LATER_PROMPT
from slated.rules.goal import goal_of


async def holding(board: Board, text: str) -> Listing:
    """The sessions that hold all of these words."""
    words = set(folded(text).split())
    left_to_story: dict[str, set[str]] = {}

    async def fits(one: Survey) -> bool:
        missing = await board.compute(_missing, words, _said(one, words))
        left_to_story[one.draft.conversation.id] = missing
        documents = [document.goal for document in (one.workspace.brief, one.plan) if document]
        # Git has the last word on the goal and the branch.
        return not _missing(missing, [*documents, *_issue_goal(one), one.branch or ""])

    found = await sifted(board, words, fits)
    sessions = [one for one in found.sessions if not _missing(left_to_story.get(one.id, words), _concluded(one))]
    return Listing(tuple(sessions), found.warnings)


async def sifted(board: Board, words: Iterable[str], fits: Callable[[Survey], Awaitable[bool]]) -> Listing:
    """The sessions that fit, of those that may hold all of these casefolded words."""
    # The first call goes through every letter of Unicode's basic plane.
    needles = await board.compute(lambda: {needle for word in words for needle in needles_of(word)})
    return await board.sift(partial(ruled_out, board, needles), fits)


def _said(one: Survey, words: set[str]) -> Iterator[str]:
    """Its title, edited paths and prompts. It blocks, to read the long ones again."""
    conversation = one.draft.conversation
    yield conversation.title or ""
    # The checkout's own path would make every edit hold the project's name.
    top = "" if any(word.startswith("/") for word in words) else f"{one.checkout.tree.path}/"
    yield from {edit.change.path.removeprefix(top) for edit in one.acts.edited.all}
    for event in conversation.log.events:
        if isinstance(event, Prompt):
            whole = one.draft.source.text_of(event) if len(event.text) >= LATER_PROMPT else None
            yield f"{event.command or ''} {whole or event.text}"


def _issue_goal(one: Survey) -> list[str]:
    goal = goal_of(one.draft.conversation.log.first_prompt, one.branch, None, None)
    return [goal.text] if goal and goal.issue else []


def _concluded(one: Snapshot) -> list[str]:
    goal = one.story.goal
    return [one.story.branch or "", goal.text if goal and goal.source != "prompt" else ""]


def _missing(words: set[str], texts: Iterable[str]) -> set[str]:
    """The words that none of these texts holds, once its secrets are masked."""
    for text in texts:
        plain = folded(text)
        if any(word in plain for word in words):
            masked = folded(mask_secrets(text))
            words = {word for word in words if word not in masked}
        if not words:
            break
    return words
