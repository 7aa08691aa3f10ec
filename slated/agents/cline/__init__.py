"""Cline: its sessions, each a manifest and a document of messages."""
