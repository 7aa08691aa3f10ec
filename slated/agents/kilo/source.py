"""Kilo's sessions, from the databases in its data folder."""

import re

from slated.agents.kilo.decoder import KiloDecoder
from slated.agents.opencode_family.source import DatabaseSource


class KiloSource(DatabaseSource, name="kilo"):
    programs = ("kilo",)
    databases = re.compile(r"(kilo|(kilo|opencode)-[\w.-]+)\.db")  # a channel keeps the name that its file once had
    database_variable = "KILO_DB"
    decoder = KiloDecoder
