"""A worker process. It answers lists of sessions until its input ends, and keeps none of them."""

import asyncio
from collections.abc import Callable

from slated.archive.entry import entry_of
from slated.archive.errand import Found, Grounds, Name, Terms
from slated.base.errands import run_errands
from slated.engine.board import Board
from slated.engine.steps import Surveyed
from slated.rules.across.population import depends_on_others


async def _answer(board: Board, names: list[Name], terms: Terms) -> Found:
    sources = {(source.agent, source.root): source for source in board.sources}
    keys = [(sources[agent, root], session_id) for agent, root, session_id in names if (agent, root) in sources]
    surveys, _ = await board.steps.survey(keys, only_listed=False)
    concluded = await board.steps.conclude(Surveyed(surveys, terms.population, []))
    snapshots, found = {one.id: one for one in concluded.sessions if not one.wants_review}, Found()
    for one in surveys:
        source, conversation = one.draft.source, one.draft.conversation
        if snapshot := snapshots.get(conversation.id):
            is_settled = conversation.liveness.alive is False or source.register_state()
            looks = await board.steps.grounds_of(one, terms.population) if is_settled else None
            grounds = Grounds(looks, one.draft.now, depends_on_others(conversation, one.checkout)) if looks else None
            found[source.agent, source.root, conversation.id] = entry_of(snapshot), grounds
    for key in keys:
        board.forget(key)
    return found


def _begin(terms: Terms) -> Callable[[list[Name]], Found]:
    run, board = asyncio.new_event_loop().run_until_complete, Board(lambda: terms.at, terms.deadline)
    run(board.refresh(sweep=True))
    return lambda names: run(_answer(board, names, terms))


if __name__ == "__main__":
    run_errands(_begin)
