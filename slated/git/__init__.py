"""Read-only access to repositories, and what they say of a session's work."""
