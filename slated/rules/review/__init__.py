"""What a reviewer needs to know of a session, beside its bar."""
