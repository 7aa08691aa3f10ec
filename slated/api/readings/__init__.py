"""Further readings of a session's events: the audit, the map, the breadcrumb and the day."""
