"""Codex: its rollouts, writer locks and daemon."""
