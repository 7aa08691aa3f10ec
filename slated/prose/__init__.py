"""Guesses at what an agent's reply means. Whatever rests on one is marked "inferred"."""

from slated.prose.outcome import outcome_of

__all__ = ["outcome_of"]
