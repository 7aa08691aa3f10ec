"""Routes, wire types, the event stream and access control."""
