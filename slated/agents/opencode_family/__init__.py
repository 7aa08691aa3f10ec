"""The reader that OpenCode and its forks share, as they keep the same tables."""
