"""Kilo's rows, which are OpenCode's."""

from tests.support.opencode import OpenCode


class Kilo(OpenCode):
    agent, skills = "kilo", ".kilo/skills"
    file, program = "kilo.db", "kilo"
    # Like the real ones, it calls a JSON function, which an older SQLite does not trust.
    indexes = "CREATE INDEX IF NOT EXISTS role ON message (id, json_extract(data, '$.role'))"
