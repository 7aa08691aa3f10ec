"""Take the newest release of each agent through a false claim, an API error, Escape, a refusal and a kill."""

import sys

from tests.live.command import tell
from tests.live.driver import names

sys.exit(tell("tests.live.setbacks_story", names(), __doc__))
