"""Status and flow of coding agents. Thin clients import this package, so it imports nothing."""

__version__ = "0.2.0"
