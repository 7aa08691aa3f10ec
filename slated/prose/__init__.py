"""Guesses at what a reply or a prompt means. Whatever rests on one is marked "inferred"."""

from slated.prose.outcome import news_of, outcome_of
from slated.prose.requests import Request, request_of

__all__ = ["Request", "news_of", "outcome_of", "request_of"]
