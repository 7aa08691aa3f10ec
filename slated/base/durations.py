"""A length of time in a few characters. Thin clients import this, so it needs nothing."""


def duration(seconds: float) -> str:
    for size, unit in ((365 * 86400, "y"), (86400, "d"), (3600, "h"), (60, "m")):
        if seconds >= size:
            return f"{int(seconds // size)}{unit}"
    return f"{max(0, int(seconds))}s"


def hours_and_minutes(seconds: float) -> str:
    hours, minutes = divmod(int(seconds // 60), 60)
    return f"{hours}h {minutes:02}m" if hours else f"{minutes}m" if minutes else "under 1m"
