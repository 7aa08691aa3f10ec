"""The longer readings of one session or one day: the audit, the map, the breadcrumb and `today`."""
