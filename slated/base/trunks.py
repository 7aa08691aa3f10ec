"""What default branches, and the branches of releases, are usually called."""

import re

USUAL_TRUNKS = ("main", "master", "trunk", "develop")  # the likeliest first
RELEASE_BRANCH = re.compile(
    r"(?:releases?|stable|maint|maintenance|support|lts|production)(?:/.*|[_-]v?\d.*)?|v?\d{1,8}(?:\.(?:\d{1,8}|x)){1,3}(?:-\w+)?"
)
