"""Take the newest release of each agent from a prompt to Land, in isolation, and check what slated says of it."""

import sys

from tests.live.command import tell
from tests.live.driver import names

sys.exit(tell("tests.live.story", names(), __doc__))
