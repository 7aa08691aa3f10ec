"""Further readings of a session's events: the audit, the map and the breadcrumb."""
