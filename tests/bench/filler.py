"""Seeded filler text."""

import random

WORDS = [
    "account",
    "batch",
    "buffer",
    "cache",
    "client",
    "config",
    "cursor",
    "digest",
    "entry",
    "event",
    "field",
    "filter",
    "handler",
    "header",
    "index",
    "invoice",
    "job",
    "key",
    "ledger",
    "limit",
    "lock",
    "message",
    "model",
    "node",
    "offset",
    "order",
    "page",
    "parser",
    "payload",
    "policy",
    "query",
    "queue",
    "record",
    "request",
    "result",
    "retry",
    "route",
    "schema",
    "session",
    "socket",
    "state",
    "stream",
    "task",
    "timeout",
    "token",
    "user",
    "value",
    "window",
    "worker",
]
VERBS = ["add", "build", "check", "close", "decode", "fetch", "flush", "load", "merge", "parse", "read", "save", "sync"]


class Text:
    """Code-like and prose-like filler, cut from pools so that it is cheap."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.lines = [self._code_line() for _ in range(60_000)]
        self.sentences = [self._sentence() for _ in range(5_000)]

    def name(self) -> str:
        return f"{self.rng.choice(VERBS)}_{self.rng.choice(WORDS)}"

    def code(self, size: int) -> list[str]:
        """Return lines of about `size` characters in all."""
        count = max(1, min(size // 40, len(self.lines)))
        start = self.rng.randrange(len(self.lines) - count + 1)
        return self.lines[start : start + count]

    def prose(self, sentences: int) -> str:
        return " ".join(self.rng.choices(self.sentences, k=sentences))

    def _code_line(self) -> str:
        a, b, c = self.rng.sample(WORDS, 3)
        return self.rng.choice(
            (
                f"def {self.name()}({a}: str, {b}: int) -> None:",
                f'    {a} = {self.name()}({b}, "{c}")',
                f"    if {a}.{b} > {self.rng.randrange(9999)}:",
                f'        raise ValueError(f"bad {a}: {{{b}!r}}\\n")',
                f"    # {a} \u2192 {b}, see {self.rng.getrandbits(32):08x}",
                f'    return {{"{a}": {b}, "{c}": None}}',
            )
        )

    def _sentence(self) -> str:
        a, b, c = self.rng.sample(WORDS, 3)
        return f"{self.rng.choice(VERBS).title()} the {a} {b} before the {c} changes."
