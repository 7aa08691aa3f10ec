"""The kinds of row that Claude Code writes. `doctor` names any other."""

# Only some rows of these say anything.
_READ = frozenset({
    "ai-title", "assistant", "attachment", "call-started", "continued-in", "custom-title", "queue-operation", "system",
    "user", "worktree-state",
})  # fmt: skip
# Its own bookkeeping.
_OF_NO_USE = frozenset({
    "agent-color", "agent-name", "agent-setting", "api-request", "api-request-blob", "api-request-route",
    "api-request-shape", "atis-latch", "attribution-snapshot", "bridge-session", "content-replacement", "cost-state",
    "declined-call", "file-history-delta", "file-history-snapshot", "fork-context-ref", "frame-link",
    "isolation-latch", "last-prompt", "marble-origami-commit", "marble-origami-snapshot", "memory-mode", "mode",
    "observer-ref", "permission-mode", "pr-link", "progress", "relocated", "repl-mode", "session-owner", "summary",
    "tag", "task-summary", "tools-used",
})  # fmt: skip
KNOWN_ROWS = _READ | _OF_NO_USE
