"""What a prompt or a reply is good for in a map: a title, a summary, or neither."""

import re

from slated.base.markdown import without_links
from slated.events import Prompt
from slated.prose import outcome_of
from slated.prose.prompts import is_assent
from slated.prose.wording import key_words

TITLE = 150
_BRIEF, _TRIES = 50, 4  # a summary this short is told with the next sentence; how many are read

_FILLER = re.compile(
    r"(?>(?:ok(?:ay)?|yes|yeah|yep|great|good|nice|cool|perfect|thanks|so|and|also|then|well|hey|oh|ah|hmm+|alright|please"
    r"|(?:can|could|would|will) (?:you|u)|i think|(?:can|could) we|we (?:need to|should)|now|just|first|next|let'?s"
    r"|i (?:want|need|would like) (?:you|u) to|plan:)(?![\w'-])[\s,.!:]*"
    r"|[#*>^\s]++)*+",
    re.I,
)
_SENTENCE_END = re.compile(r"(?<=[\w)`\"'][.!?])(?<!e\.g\.)(?<!i\.e\.)\s|\n")
_PASTED = re.compile(
    r"^[^\w\"'`@“]|^\d|[❯➜{}|]|\$ |\S{50}|://|^Traceback|create mode \d|^\w*(?:Error|Exception)\b.*:|^\w+:\s*$|\[Image"
)
_CHOICE = re.compile(r"\W*(?:\d{1,2}[.):]\s|(?:(?:go|let's go) (?:with|for) |do )?(?:option|approach) \w\b)", re.I)
_INQUIRES = re.compile(r"(?:did|does|have|has|is|was|are|why|what|where|which)\b", re.I)
_CORRECTION = re.compile(r"\W*(?:no|nope|wait|but|stop|sorry|actually|still|i mean[t]?)\b", re.I)
_DELIVERS = re.compile(
    r"\b(?:commit|push|ship|land|(?:open|create|make|submit|raise) (?:an? |the )?(?:draft )?(?:pr|pull))", re.I
)
_OF_DELIVERY = key_words(
    "commit committed push ship land open create make draft pull request branch new git main master origin remote "
    "changes change work file files everything update changelog stage "
    "message local only current submit raise summarize your"
)
_OF_HOUSEKEEPING = _OF_DELIVERY | key_words(
    "merged clean cleanup delete remove switch checkout get back latest fetch sync worktree now its has been"
)
_BRANCH = key_words("main master branch worktree")
_EMPTY = key_words(
    "yes yeah yep okay sure please thanks thank great good nice perfect cool right well then can could would you let "
    "lets them these those this that all both one first second next again just too here there what know want way "
    "ahead continue proceed keep going until done apply fix try use implement option sounds looks agree fine works "
    "change make recommended suggested suggestion two three four five resume"
)
_OF_REPORTS = key_words(
    "all both everything test tests pass passes passed passing green clean lint linting build builds check checks "
    "typecheck done fixed committed commit pushed successfully complete completed change changes file files have has "
    "been updated applied created good looks branch origin main three linting issue issues fix resolved pre hook hooks "
    "error errors warning succeed ran successful succeeded question summary unit correct confirmed"
)
_VERBS = frozenset(
    """add address adjust allow analyse analyze apply audit build bump change check clean compare configure convert
    create debug delete deploy design disable document draft drop enable ensure explain explore extend extract find
    finish fix generate handle hide implement improve include inspect install investigate keep list look make mention
    merge migrate move open plan port prepare read rebase refactor release remove rename replace research resolve
    restore revert review rewrite run set show simplify split summarise summarize support switch test translate
    update upgrade use validate verify work write cache enhance post swap give put register wire wrap sort expose
    introduce reduce unify display propose compute describe tell prevent take integrate""".split()  # noqa: SIM905
)
_REFERS_BACK = re.compile(
    r"(?:yes|no|right|maybe|it|that|you|both|because|i see|honestly|exactly|absolutely|fair"
    r"|good (?:catch|point|question)|build (?:is|succe\w+))\b",
    re.I,
)
_FLATTERS = re.compile(
    r"(?:you're (?:absolutely )?right|much better|(?:that's|this is) (?:an?|the) (?:great|good|nice|clean|right) \w+"
    r"|(?:good|great|perfect|nice) \w+)\W*$",
    re.I,
)
_HASH = re.compile(r"`[^`]{0,80}`|\b[\da-f]{7,40}\b|\d+")
_SAYS_NOTHING = re.compile(
    r"(?:let me|now (?:i|let)|i'll|i now have|i have (?:the|a|enough)|here(?:'s| is| are)|reply with)\b", re.I
)
_PRAISE = re.compile(r"(?:done|perfect|great|good|excellent|all done|all set|got it|ok(?:ay)?)\s*[.!,:—–-]+\s*", re.I)
# Its last two parts name it, and never its user or password.
_URL = re.compile(r"https?://(?>\S{1,200}@)?+\S{0,200}?([^/\s]{1,80}/[^/\s]{1,80})/?(?!\S)")
_FINDING = re.compile(r'"(?:title|overall_explanation)": ?"((?:[^"\\]|\\.){1,300})')  # of a review given as JSON
_CONCLUSION = re.compile(
    r"^#{1,4} (?:\w{1,12} )?(recommendations?|verdict|conclusion|bottom line|tl;?dr|next steps)\W{0,3}$", re.I | re.M
)
_DANGLES = re.compile(r"\b(?:be|is|are|shows?|like|follows|following)$")  # it led to a block of code


def carries_on(prompt: Prompt) -> bool:
    """Whether a prompt belongs to the work before it: "Option A", "fix them all", "commit and push", "back to main"."""
    text = prompt.text
    if prompt.command:
        return bool(_DELIVERS.search(prompt.command)) or is_assent(prompt.command)
    if prompt.plan_title:
        return False
    if is_assent(text) or _CHOICE.match(text):
        return True
    named = key_words(text) - _EMPTY
    is_question = "?" in text and not is_order(_without_filler(text))
    if is_question and _INQUIRES.match(text):
        return False
    if _DELIVERS.search(text) and len(named - _OF_DELIVERY) <= (3 if _DELIVERS.match(_without_filler(text)) else 1):
        return True
    if prompt.follows and not is_question and named & _BRANCH and named <= _OF_HOUSEKEEPING:
        return True
    if prompt.follows and prompt.follows.state == "interrupted" and _CORRECTION.match(text):
        return True
    return not is_question and (not named or (len(text.split()) == 1 and len(text) < 12 and text.isascii()))


def delivers(prompt: Prompt) -> bool:
    return bool(_DELIVERS.search(prompt.command or prompt.text))


def request_in(prompt: Prompt) -> str:
    """The first sentence that gives an order, else the first that names anything, without its courtesies."""
    text = _URL.sub(r"\1", without_links(prompt.text[:600].strip()))
    if prompt.command and (name := prompt.command[1:].rpartition(":")[2]) in _VERBS and text:
        text = f"{name} {text}"
    sentences = [_without_filler(sentence) for sentence in _SENTENCE_END.split(text)[:4]]
    named = [one for one in sentences if key_words(one) - _EMPTY]
    words = next(filter(is_a_title, named), named[0] if named else "")
    return _capitalised(words.rstrip("? ") if is_order(words) else words)


def question_in(prompt: Prompt) -> str:
    """The last question of a prompt that names its subject and fits a title."""
    sentences = (_without_filler(sentence) for sentence in _SENTENCE_END.split(prompt.text[:600].strip()))
    questions = [one for one in sentences if one.endswith("?") and len(one) <= TITLE and reads_as_words(one)]
    return _capitalised(questions[-1]) if questions and len(key_words(questions[-1]) - _EMPTY) >= 2 else ""


def stands_alone(summary: str) -> bool:
    """Whether a summary tells of the work to someone who has not read the request."""
    is_whole = summary.count(" ") >= 3 and not summary.endswith("?")
    return is_whole and not only_reports(summary) and not _REFERS_BACK.match(summary)


def _without_filler(sentence: str) -> str:
    filler = _FILLER.match(sentence)
    return sentence[filler.end() if filler else 0 :].strip(" .:*")


def is_order(sentence: str) -> bool:
    return sentence.partition(" ")[0].lower().rstrip(":") in _VERBS


def _capitalised(sentence: str) -> str:
    first = sentence.partition(" ")[0].replace("'", "").rstrip(",")
    return sentence[0].upper() + sentence[1:] if first.isalpha() and first.islower() else sentence


def reads_as_words(request: str) -> bool:
    """Whether it names something, and is no pasted output."""
    return len(key_words(request) - _EMPTY) >= 1 and not _PASTED.search(request[:80])


def is_a_title(request: str) -> bool:
    """Whether a request reads whole by itself: an order that names its subject, and nothing pasted."""
    names_subject = bool(key_words(request.partition(" ")[2]) - _EMPTY)
    return is_order(request) and names_subject and len(request) <= TITLE and not _PASTED.search(request)


def conclusion_of(report: str) -> str:
    """What a long report concludes under its last heading of that kind. Its opening only gives the scope."""
    headings = list(_CONCLUSION.finditer(report))
    said = summary_of(report[headings[-1].end() :], is_gist=False) if headings else ""
    return said and f"{headings[-1][1].capitalize()}: {said}"


def summary_of(reply: str, *, is_gist: bool) -> str:
    """What a reply says came of the work. A bare "All tests pass" gives way to what follows it."""
    if reply.startswith("{") and (findings := _FINDING.findall(reply)):
        return "; ".join(findings[:_TRIES])
    if is_gist:  # of an earlier turn, which opens with its outcome
        return _plain(reply.partition("\n")[0])
    found: list[str] = []
    for _ in range(_TRIES):
        sentence = outcome_of(reply)
        if summary := _plain(sentence):
            found.append(summary)
        told = ". ".join(one for one in found if not only_reports(one))
        ending = reply.find(sentence[-20:]) if sentence else -1
        if len(told) >= _BRIEF or ending < 0:
            break
        reply = reply[ending + len(sentence[-20:]) :].lstrip("*:. ")
    return told or next(iter(found), "")


def _plain(sentence: str) -> str:
    plain = without_links(sentence).strip()
    if praise := _PRAISE.match(plain):
        plain = plain[praise.end() :]
    if not plain or _SAYS_NOTHING.match(plain) or _FLATTERS.match(plain) or _DANGLES.search(plain[-10:]):
        return ""
    return _capitalised(plain.rstrip(".:。 "))


def only_reports(summary: str) -> bool:
    """Whether a summary tells of the checks or the commit, and not of the work."""
    words = key_words(_HASH.sub("", summary))
    return len(words - _OF_REPORTS) * 2 < len(words) or not words
