"""Guesses at what people and agents mean by their words, in English. Whatever rests on one is marked "inferred"."""

import re
from collections.abc import Iterator

from slated.base.markdown import without_bold
from slated.base.patterns import matches

_CODE_BLOCK = re.compile(r"```.*?(?:```|\Z)", re.S)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z`*])|\n")
_LOOSE_END = re.compile(
    r"(?:for|as|in) a follow-?up|follow-?up (?:ticket|issue|pr|work)|follow-?ups?:|out of scope"
    r"|pre-?existing.{0,40}(?:fail|error|issue|bug|warning|flak)|(?:fail|error|warning).{0,80}pre-?existing"
    r"|known (?:issue|limitation)|\btodo:|separate (?:pr|issue|change|fix)\b"
    r"|i (?:also )?noticed|i (?:did not|didn't|have not|haven't|could not|couldn't) "
    r"(?:run|test|verify|fix|add|update|address)"
    r"|(?:you|we|i)(?:'ll)? still need\b(?! `)|still needs? to be\b"
    r"|not (?:yet )?(?:tested|verified|addressed)|left (?:for later|unfixed)|you (?:may|might) want to"
)
_QUOTED = re.compile(r'"[^"]*"|“[^“”]*”')
_HEADING_OR_TABLE = re.compile(r"^(?:#{1,6} |\|).*", re.M)
_IS_WELL = re.compile(
    r"\b(?:0|no) errors\b|\bI (?:fixed|updated) (?:them|it|both)\b"
    r"|^(?:I )?(?i:made|opened|created|filed) (?:\S+ ){0,3}(?:follow-?up|separate) (?!.*\bbut\b)"
)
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
_NOT_PUSHED = re.compile(
    r"(?:\bnot|n't) (?:yet |been ){0,2}push|\bunpushed\b|\bcommitted locally\b|\b(?:local only|only local(?:ly)?)\b"
    r"|\bnothing (?:has been|is|was) pushed\b",
    re.I,
)
_NOT_MERGED = re.compile(
    r"(?:\bnot|n't) (?:yet |been ){0,2}(?:merg|land)|\bunmerged\b|\b(?:is|are|remains?|left|still) open\b"
    r"|\b(?:awaiting|waiting for|ready for|open for|up for) review\b",
    re.I,
)
_EVERY_BRANCH = re.compile(r"\b(?:both|all)(?: \w+){0,2} (?:PRs|MRs|pull requests|branches)\b", re.I)
_ASSENT = {
    *("y", "yes", "yeah", "yep", "ok", "okay", "sure", "go", "on", "ahead", "continue", "proceed", "please", "do"),
    *("it", "that", "this", "carry", "thanks", "thank", "you", "good", "great", "looks", "sounds", "lgtm", "try"),
    *("again", "the", "plan", "implement", "ko", "dig", "and", "keep", "going", "for", "next", "done", "both", "all"),
    *("a", "b", "c"),
}
_COMMON = {
    *("the", "and", "for", "with", "that", "this", "from", "into"),
    *("are", "was", "but", "not", "now", "also", "add"),
}
_GIST_LINES, _GIST_WIDTH = 3, 240


def sentences(text: str) -> Iterator[str]:
    for sentence in _SENTENCE_END.split(without_bold(_CODE_BLOCK.sub("", text).replace("’", "'"))):
        if not sentence.lstrip().startswith(">") and (plain := sentence.strip(" \t-*•#|")):
            yield plain[:400]


def loose_ends(reply: str) -> list[str]:
    if not matches(_LOOSE_END.pattern, reply.lower().replace("’", "'")):
        return []
    prose = sentences(_HEADING_OR_TABLE.sub("", reply))
    found = [one for one in prose if _LOOSE_END.search(_QUOTED.sub('""', one.lower()))]
    return [one for one in found if one.count(" ") >= 4 and not one.endswith((":", "?")) and not _IS_WELL.search(one)]


def opening(reply: str) -> str:
    return without_bold(reply.lstrip("#*\n ").partition("\n")[0])[:300]


def gist(reply: str, outcome: str = "") -> str:
    """What is kept of an earlier turn's reply: its outcome, or else its first line, and its loose ends."""
    lines = dict.fromkeys((outcome or opening(reply), *loose_ends(reply)[:_GIST_LINES]))
    return "\n".join(line[:_GIST_WIDTH] for line in lines)


def takes_it_up(prompt: str) -> bool:
    """Whether a prompt asks for what the reply before it had left."""
    return bool(_TAKES_UP.match(prompt[:100].lower()))


def is_pivot(prompt: str) -> bool:
    return bool(_PIVOT.search(prompt[:400]))


def drops_the_last(prompt: str) -> bool:
    return bool(_DROP_IT.match(prompt))


def may_change_course(prompt: str) -> bool:
    """A wide guess, for where a wrong one does no harm."""
    return is_pivot(prompt) or drops_the_last(prompt) or bool(_CHANGES_COURSE.search(prompt[:400]))


def tells_of_unpushed_work(reply: str) -> bool:
    return any(map(_NOT_PUSHED.search, sentences(reply)))


def tells_of_unmerged_work(reply: str) -> bool:
    return tells_of_unpushed_work(reply) or any(map(_NOT_MERGED.search, sentences(reply)))


def is_of_every_branch(claim: str) -> bool:
    return bool(_EVERY_BRANCH.search(claim))


def is_assent(prompt: str) -> bool:
    """Whether a prompt carries on what was asked before, and asks nothing new."""
    if re.match(r"[/$]slated-(?:audit|map|status)\b", prompt):
        return True
    return len(prompt) < 200 and set(re.findall(r"[^\W\d]+", prompt.lower())) <= _ASSENT


def key_words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"\w{3,}", text.lower()) if word not in _COMMON}


def drop_clauses(prompt: str) -> Iterator[tuple[str, set[str]]]:
    """The sentences that call something off, each with the key words that name it."""
    for sentence in sentences(prompt[:400]) if _DROP.search(prompt[:400].replace("’", "'")) else ():
        for clause in re.split(r"[,;:]| but ", sentence):
            if (verb := _DROP.search(clause)) and not re.search(r"(n't|not|never)\s*$", clause[: verb.start()], re.I):
                yield sentence, key_words(clause[verb.end() :]) - {"step", "item", "part", "task", "please"}


def names_the_item(share: float) -> bool:
    """Whether a clause calls off an item that has this share of its key words."""
    return share > 0.6


def says_the_same(share: float) -> bool:
    """Whether a text is told again by one that has this share of its key words."""
    return share >= 0.6
