"""The web page's files. They hold no data, so they need no token."""

from functools import cache
from pathlib import Path

from slated.api.query import Answer
from slated.base.bundled import bundled

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
)
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


@cache
def _paths() -> dict[str, Path]:
    root = bundled("clients/web")
    found = {f"/{path.relative_to(root)}": path for path in root.rglob("*") if path.suffix in _TYPES}
    return {**found, "/": found["/index.html"]}


def file_at(route: str) -> Answer | None:
    """A file of the page, read anew and not kept. A request only picks one of a list, so it cannot name a path."""
    path = _paths().get(route)
    return Answer(path.read_bytes(), _TYPES[path.suffix]) if path else None
