"""The sentence of a reply that says how the work came out."""

from slated.base.wording import sentences


def outcome_of(reply: str) -> str:
    found = [one for one in sentences(reply[:3000]) if any(map(str.isalnum, one))]
    return next((one for one in found if one.count(" ") >= 2 and not one.endswith(":")), found[0] if found else "")
