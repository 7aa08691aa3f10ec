"""A fault in one session leaves out that session alone."""

from slated.base.faults import describe_fault
from slated.base.warnings import TypedWarning


class spoiling_only:
    """A class, as `contextmanager` would cost more than an unchanged session does."""

    __slots__ = ("_session_id", "_warnings")

    def __init__(self, session_id: str, warnings: list[str]) -> None:
        self._session_id, self._warnings = session_id, warnings

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> bool:
        if not isinstance(error, Exception):
            return False
        self._warnings.append(TypedWarning("fault", f"session {self._session_id}: left out by {describe_fault(error)}"))
        return True
