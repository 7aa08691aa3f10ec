"""Qwen Code: its chats, its subagents' files and its registry of processes."""
