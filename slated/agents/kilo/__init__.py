"""Kilo: a fork of OpenCode, with the same tables and some tools of its own."""
