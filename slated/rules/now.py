"""The time, as the rules may ask about it."""

import math


class Now:
    """It notes the span in which every answer that it gave stays true, so what was made of them can be kept."""

    __slots__ = ("_at", "since", "until")

    def __init__(self, at: float) -> None:
        self._at, self.since, self.until = at, -math.inf, math.inf

    def is_past(self, moment: float) -> bool:
        if self._at > moment:
            self.since = max(self.since, moment)
            return True
        self.until = min(self.until, moment)
        return False

    def has_reached(self, moment: float) -> bool:
        return self.is_past(math.nextafter(moment, -math.inf))

    def move_to(self, at: float) -> bool:
        """It stays, and says no, where that would change an answer."""
        if is_alike := self.since < at <= self.until:
            self._at = at
        return is_alike
