"""The reports' fixed words, which the API needs before any report is asked for."""

from typing import Literal

Phase = Literal["DIVERGE", "CONVERGE", "DEFINE", "AGENT"]
MapMode = Literal["full", "short", "tasks", "reset"]
Mark = Literal["completed", "current", "planned", "dropped", "pivoted"]
