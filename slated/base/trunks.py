"""What default branches, and the branches of releases, are usually called."""

import re

USUAL_TRUNKS = ("main", "master", "trunk", "develop")  # the likeliest first
RELEASE_BRANCH = re.compile(
    r"(?:releases?|stable|maint|maintenance|support|lts)(?:[/_-]v?\d[\d.x]{0,20})?|production"
    r"|v?\d{1,8}(?:\.(?:\d{1,8}|x)){1,3}(?:-(?:stable|lts|maint))?"
)
