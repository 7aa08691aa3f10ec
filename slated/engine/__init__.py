"""Keeps each session's answer until its inputs change, and hands out snapshots that never do."""
