"""OpenCode's sessions, from the databases in its data folder."""

import re

from slated.agents.opencode_family.source import DatabaseSource


class OpenCodeSource(DatabaseSource, name="opencode"):
    programs = ("opencode", "opencode-cli")
    databases = re.compile(r"opencode(-[\w.-]+)?\.db")
    database_variable = "OPENCODE_DB"
