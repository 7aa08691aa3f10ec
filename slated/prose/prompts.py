"""What a prompt does to the work: agrees, turns away, calls it off, or only asks for a look. English only."""

import re
from collections.abc import Iterator

from slated.prose.wording import key_words, sentences

_TAKES_UP = re.compile(
    r"\W*(?:y(?:es|eah|ep)|sure|(?:ok(?:ay)?\W+)?(?:please )?(?:fix|do|address) (?:it|th\w+|both))\b"
)
_PIVOT = re.compile(
    r"^\W*(?:(?:no|wait|hmm+|ok|actually)\W+)*(?:scratch that|change (?:of|in) plans?|on second thought"
    r"|let'?s (?:switch|start over)|(?:a )?different approach)"
    r"|^\W*(?:no|wait|actually)\b[^?]{0,200}\binstead\b(?! of\b)[^?]*$",
    re.I,
)
_DROP = re.compile(
    r"\b(?:forget(?: about)?|drop|skip|scrap|never ?mind|no need (?:to|for)|don't (?:need|bother(?: with)?))\b", re.I
)
_DROP_IT = re.compile(
    r"\W*(?:\w+\W+)?(?:never ?mind|(?:forget|drop|scrap|revert|undo) (?:it|that|this))\W*(?:$|[.,!;])", re.I
)
_CHANGES_COURSE = re.compile(
    r"\binstead\b(?! of\b)|\b(?:forget|leave|drop|scrap|close) (?:it|that|this|the pr)\b", re.I
)
_STUDIES = re.compile(
    r"(?:[/$](?:[\w-]{1,40}:)?plan|(?:[/$](?:[\w-]{1,40}:)?|(?:can|could) you |please )?"
    r"(?:review|research|critique|explain|summari[sz]e|(?:create|write|iterate)[-_ ](?:a )?plan))"
    r"(?: (?:the|this|my|plan|doc|document|in|at|from|for|me|please|--\S{1,40}|\S{1,300}\.md\S?)){1,12}[.?!]?",
    re.I,
)
_CARRIES_OUT = re.compile(r"\b(?:implement|execute|work through|keep track|carry (?:it )?out)\b", re.I)
_ASSENT = {
    *("y", "yes", "yeah", "yep", "ok", "okay", "sure", "go", "on", "ahead", "continue", "proceed", "please", "do"),
    *("it", "that", "this", "carry", "thanks", "thank", "you", "good", "great", "looks", "sounds", "lgtm", "try"),
    *("again", "the", "plan", "implement", "ko", "dig", "and", "keep", "going", "for", "next", "done", "both", "all"),
    *("a", "b", "c"),
}
_RUNS_CHECKS = re.compile(
    r"run(?:,? (?:and|the|all|full|fmt|format\w*|lint\w*|tests?|suite|checks|ci|validation|unit|to verify)){1,10}", re.I
)


def takes_it_up(prompt: str) -> bool:
    """Whether a prompt asks for what the reply before it had left."""
    return bool(_TAKES_UP.match(prompt[:100].lower()))


def asks_to_study(prompt: str) -> bool:
    """Whether a prompt or a command only asks to review, explain or plan from what it names."""
    return bool(_STUDIES.fullmatch(prompt.strip()))


def asks_to_carry_out(prompt: str) -> bool:
    return bool(_CARRIES_OUT.search(prompt))


def is_pivot(prompt: str) -> bool:
    return bool(_PIVOT.search(prompt[:400]))


def drops_the_last(prompt: str) -> bool:
    return bool(_DROP_IT.match(prompt))


def only_drops_the_last(prompt: str) -> bool:
    return bool(_DROP_IT.fullmatch(prompt))


def may_change_course(prompt: str) -> bool:
    """A wide guess, for where a wrong one does no harm."""
    return is_pivot(prompt) or drops_the_last(prompt) or bool(_CHANGES_COURSE.search(prompt[:400]))


def is_assent(prompt: str) -> bool:
    """Whether a prompt carries on what was asked before, and asks nothing new."""
    if re.match(r"[/$]slated-(?:audit|map|status)\b", prompt):
        return True
    return len(prompt) < 200 and set(re.findall(r"[^\W\d]+", prompt.lower())) <= _ASSENT


def drop_clauses(prompt: str) -> Iterator[tuple[str, set[str]]]:
    """The sentences that call something off, each with the key words that name it."""
    for sentence in sentences(prompt[:400]) if _DROP.search(prompt[:400].replace("’", "'")) else ():
        for clause in re.split(r"[,;:]| but ", sentence):
            if (verb := _DROP.search(clause)) and not re.search(r"(n't|not|never)\s*$", clause[: verb.start()], re.I):
                yield sentence, key_words(clause[verb.end() :]) - {"step", "item", "part", "task", "please"}


def names_the_item(share: float) -> bool:
    """Whether a clause calls off an item that has this share of its key words."""
    return share > 0.6


def only_runs_checks(task: str) -> bool:
    """As "Run fmt, lint, and tests" does."""
    return bool(_RUNS_CHECKS.fullmatch(task))
