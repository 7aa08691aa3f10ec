"""Codex ends a code review on JSON, which its own screen shows as text."""

from slated.agents.jsonl import Json, loose, number_at, object_of, objects_of, text_at


def readable(reply: str) -> str:
    """The verdict with the first finding, and then the rest as a quote, as it speaks of others' work."""
    review = loose(reply) if reply.startswith("{") else {}
    if not (verdict := text_at(review, "overall_correctness")):
        return reply
    findings = objects_of(review.get("findings"))
    first = f": {text_at(findings[0], 'title')}" if findings else ""
    more = f" (and {len(findings) - 1} more)" if len(findings) > 1 else ""
    details = "\n\n".join([text_at(review, "overall_explanation"), *map(_finding, findings)])
    return "\n".join([f"{verdict}{first}{more}\n", *(f"> {line}" for line in details.strip().splitlines())])


def _finding(finding: Json) -> str:
    place = object_of(finding.get("code_location"))
    path, line = text_at(place, "absolute_file_path"), number_at(object_of(place.get("line_range")), "start")
    parts = text_at(finding, "title"), f"{path}:{line}" if line else path, text_at(finding, "body")
    return "\n".join(filter(None, parts))
