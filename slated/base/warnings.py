"""Warnings with a kind, so that nothing has to go by their wording."""

from typing import Literal, Self

WarningKind = Literal[
    "settings",
    "flow_line",
    "skipped_lines",
    "unknown_format",
    "unreadable",
    "unlistable",
    "unresponsive",
    "git_slow",
    "git_failed",
    "port",
    "watch_limit",
    "no_file_events",
    "no_agents",
    "fault",
]


class TypedWarning(str):
    """It is a `str`, as an adapter may give plain ones and the API gives the text."""

    kind: WarningKind

    def __new__(cls, kind: WarningKind, text: str) -> Self:
        warning = super().__new__(cls, text)
        warning.kind = kind
        return warning

    def __reduce__(self) -> tuple[type[Self], tuple[WarningKind, str]]:
        return type(self), (self.kind, str(self))


def kind_of_warning(warning: str) -> WarningKind:
    return warning.kind if isinstance(warning, TypedWarning) else "fault"
