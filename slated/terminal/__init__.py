"""Answers as text for a terminal, so that clients stay thin."""
