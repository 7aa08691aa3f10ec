"""Routes, the event stream, access control, and text for terminals."""
