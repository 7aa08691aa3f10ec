"""The branch that an agent records. Each has its own word for a detached head."""

_DETACHED = ("HEAD", "(no")  # Cline keeps the first word of "(no branch)"


def branch_named(name: str | None) -> str | None:
    return None if not name or name in _DETACHED or name.startswith("detached@") else name
