"""Every session, worked out on request and kept current for subscribers."""
