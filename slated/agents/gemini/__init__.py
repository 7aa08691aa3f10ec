"""Gemini CLI: its chat recordings."""
