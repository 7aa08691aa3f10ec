"""Times as the API gives them."""

import time
from functools import lru_cache

from slated.views import wire


@lru_cache(maxsize=1024)
def timestamp(at: float) -> wire.Time | None:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(at)) if at > 0 else None
