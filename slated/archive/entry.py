"""What the list of all sessions has of one."""

from collections.abc import Sequence

from msgspec import Struct

from slated.engine.snapshot import Order, Snapshot
from slated.git.merges import LandedCommit
from slated.views import accounts, present, wire


class Entry(Struct, frozen=True, gc=False):
    id: str
    agent: str
    root: str
    status: str
    last_active: float
    is_folded: bool
    folders: Sequence[str]
    order: Order
    warnings: tuple[str, ...]
    tally: accounts.Tally
    row: wire.Session
    landed_commits: tuple[LandedCommit, ...]


def entry_of(one: Snapshot) -> Entry:
    placing = one.id, one.agent, one.source.root, one.status, one.last_active, one.is_folded, one.folders, one.order
    tally = accounts.tally_of(one.story.conversation)
    return Entry(*placing, one.warnings, tally, present.session(one), one.landed_commits())
