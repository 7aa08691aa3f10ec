"""How a closed thread is numbered. The client that renames it shares this with the audit that foretells it."""

import re
from collections.abc import Iterable


def next_number(names: Iterable[str]) -> int:
    """The number for the next closed thread: one above the highest, so that gaps are not refilled."""
    return 1 + max((int(done[1]) for name in names if (done := re.match(r"done\.thread\.(\d+)\.", name))), default=0)
