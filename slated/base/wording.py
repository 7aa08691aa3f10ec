"""Guesses at what people and agents mean by their words, in English. Whatever rests on one is marked "inferred"."""

import re
from collections.abc import Iterator

_CODE_BLOCK = re.compile(r"```.*?(?:```|\Z)", re.S)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z`*])|\n")
_CLAUSE_END = re.compile(r";|, (?:but|and|so|though)\b| but | [—–] ")
_DOUBT = re.compile(
    r"\b(?:not|no|never|nothing|without|unable|cannot|should|would|will|could|may|might|if|once|until|unless|when|whether"
    r"|after you|before|ensure|make sure|need|needs|want|ready to|to be|can be"
    r"|previously|earlier|originally|except)\b|n't|\?|'ll",
    re.I,
)
_NO_FAILURES = re.compile(
    r"\b(?:no|0|zero|without) (?:new |test )?(?:failures?|fail(?:ed)?|errors?|regressions?|warnings?)\b", re.I
)
_TESTS_PASS = re.compile(
    r"\b(?:tests?|specs?|suites?|pytest|jest|vitest|rspec)\b(?:\W+\w+){0,6}?\W+(?:pass(?:es|ed|ing)?|green)\b"
    r"(?! (?:an?|the|it|its|through|in an?|to|`)\b)|\bpass(?:es|ed) (?:all |the )+(?:\w+ )?tests\b",
    re.I,
)
_PUSHED = re.compile(r"\bpushed\b(?! (?:back|down|into|onto|by|through)\b)", re.I)
_ON_TRUNK = re.compile(
    r"\b(?:pushed|merged|landed)(?: \w+)? (?:to|into|on) `?(?:origin/)?(?:main|master)\b(?![/-])", re.I
)
_DONE = re.compile(r"\b(?:done|complete[d]?|finished|implemented|fixed|resolved|all set|ready|that is all)\b", re.I)
_LOOSE_END = re.compile(
    r"(?:for|as|in) a follow-?up|follow-?up (?:ticket|issue|pr|work)|follow-?ups?:|out of scope"
    r"|pre-?existing.{0,40}(?:fail|error|issue|bug|warning|flak)|(?:fail|error|warning).{0,80}pre-?existing"
    r"|known (?:issue|limitation)|\btodo:|separate (?:pr|issue|change|fix)"
    r"|i (?:also )?noticed|i (?:did not|didn't|have not|haven't|could not|couldn't) "
    r"(?:run|test|verify|fix|add|update|address)"
    r"|still needs?\b|not (?:yet )?(?:tested|verified|addressed)|left (?:for later|unfixed)|you (?:may|might) want to"
)
_PIVOT = re.compile(
    r"^\W*(?:(?:no|wait|hmm+|ok|actually)\W+)*(?:instead\b|scratch that|change of plans?|on second thought"
    r"|let'?s switch)"
    r"|\binstead\W*$|^\W*(?:no|wait|actually)\b.{0,200}\binstead\b",
    re.I | re.S,
)
_DROP = re.compile(
    r"\b(?:forget(?: about)?|drop|skip|scrap|never ?mind|no need (?:to|for)|don't (?:need|bother(?: with)?))\b", re.I
)
_DROP_IT = re.compile(
    r"\W*(?:\w+\W+)?(?:never ?mind|(?:forget|drop|scrap|revert|undo) (?:it|that|this))\W*(?:$|[.,!;])", re.I
)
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
    for sentence in _SENTENCE_END.split(_CODE_BLOCK.sub("", text).replace("’", "'").replace("**", "")):
        if not sentence.lstrip().startswith(">") and (plain := sentence.strip(" \t-*•#|")):
            yield plain[:400]


def _stated(reply: str, pattern: re.Pattern[str]) -> str | None:
    """The last sentence with a clause that states `pattern` outright."""
    for sentence in reversed(list(sentences(reply))):
        clauses = _CLAUSE_END.split(_NO_FAILURES.sub("", sentence))
        if any(pattern.search(clause) and not _DOUBT.search(clause) for clause in clauses):
            return sentence
    return None


def claims_tests_pass(reply: str) -> str | None:
    claim = _stated(reply, _TESTS_PASS)
    return None if claim and re.search(r"\bfail|\bCI\b", _NO_FAILURES.sub("", claim)) else claim


def claims_push(reply: str) -> str | None:
    return _stated(reply, _PUSHED)


def claims_on_trunk(reply: str) -> str | None:
    return _stated(reply, _ON_TRUNK)


def claims_done(reply: str) -> str | None:
    return _stated(reply, _DONE) or claims_tests_pass(reply) or claims_push(reply)


def loose_ends(reply: str) -> list[str]:
    if not _LOOSE_END.search(reply.lower().replace("’", "'")):
        return []
    found = [one for one in sentences(reply) if _LOOSE_END.search(one.lower())]
    return [one for one in found if one.count(" ") >= 4 and not one.endswith((":", "?"))]


def opening(reply: str) -> str:
    return reply.lstrip("#*\n ").partition("\n")[0].replace("**", "")[:300]


def gist(reply: str) -> str:
    """What is kept of an earlier turn's reply: its first line and its loose ends."""
    return "\n".join(line[:_GIST_WIDTH] for line in dict.fromkeys((opening(reply), *loose_ends(reply)[:_GIST_LINES])))


def is_pivot(prompt: str) -> bool:
    return bool(_PIVOT.search(prompt[:400]))


def drops_the_last(prompt: str) -> bool:
    return bool(_DROP_IT.match(prompt))


def is_assent(prompt: str) -> bool:
    """Whether a prompt carries on what was asked before, and asks nothing new."""
    if re.match(r"[/$]slated-(?:audit|map|status)\b", prompt):
        return True
    return len(prompt) < 200 and set(re.findall(r"[^\W\d]+", prompt.lower())) <= _ASSENT


def key_words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"\w{3,}", text.lower()) if word not in _COMMON}


def drop_clauses(prompt: str) -> Iterator[tuple[str, set[str]]]:
    """The sentences that call something off, each with the key words that name it."""
    for sentence in sentences(prompt[:400]):
        for clause in re.split(r"[,;:]| but ", sentence):
            if (verb := _DROP.search(clause)) and not re.search(r"(n't|not|never)\s*$", clause[: verb.start()], re.I):
                yield sentence, key_words(clause[verb.end() :]) - {"step", "item", "part", "task", "please"}


def names_the_item(share: float) -> bool:
    """Whether a clause calls off an item that has this share of its key words."""
    return share > 0.6


def says_the_same(share: float) -> bool:
    """Whether a text is told again by one that has this share of its key words."""
    return share >= 0.6
