"""The web page's files. They hold no data, so they need no token."""

from functools import cache

from slated.api.query import Answer
from slated.base.bundled import bundled

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
)
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


@cache
def files() -> dict[str, Answer]:
    """The page's files, by route. A request only ever picks one of these, so it cannot name a path."""
    paths = [path for path in bundled("clients/web").iterdir() if path.suffix in _TYPES]
    found = {f"/{path.name}": Answer(path.read_bytes(), _TYPES[path.suffix]) for path in paths}
    return {**found, "/": found["/index.html"]}
