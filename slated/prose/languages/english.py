"""English."""

from slated.prose.language import Language

_CHECK = r"(?:tests?|specs?|suites?|checks?|build|lint\w*|pytest|test_\w+)"
_CLAUSE_START = r"(?:^\W{0,4}|[,;:—–] )(?:(?:so|just|now|then|and) )?"
_AND_IT_GOES_ON = r"\b(?:and|so|then) (?:i|we)\b(?!.{0,12}(?:shut|stop|clean|delete))"  # with more than tidying up
_DEDUCES = r"so the tests? (?:still )?pass(?:es)?\b(?! now| again)"  # it reasons, and reports no run
_PUSHER = r"\b(?<!what )(?<!that )(?:i|we)(?:'ve| have)? "
_PUSHABLE = (
    r"(?:\b(?:commits?|branch(?:es)?|changes?|fix(?:es)?|work|tags?|pr|everything|all|both|it|[0-9a-f]{7,40})|…)"
    r"(?:'s| is| are| was| were| ha(?:s|ve) been)? "
)
_OF_GIT = r"(?:origin|remote|upstream|branch|main|master|[pm]rs?|pull request|repo\w*|fork|git\w*|commits?)"

ENGLISH = Language(
    common_words="the and is are to of it that with this you all now for not have",
    patterns={
        "tests_pass": r"\b(?:tests?|specs?(?! \|)|suites?|pytest|jest|vitest|rspec)\b(?:\W+\w+){0,6}?\W+"
        r"(?:pass(?:es|ed|ing)?|green(?! (?:test|phase)\b))\b(?! (?:an?|the|it|its|through|in an?|to)\b| …)"
        r"|\bpass(?:es|ed) (?:all |the ){1,2}(?:\w+ )?tests\b",
        "some_tests": r"\d|…|\brest of the\b"
        r"|\b(?!(?:the|all|and|but|so|that|now|my|our|your|its|existing|full|whole|entire|test)\b)"
        r"[\w-]+ (?:tests?|specs?|suite)\b",
        "works": r"\b(?:everything|it all|all of it)(?:'s| is)?(?: now)? (?:works|working|passes|passing|green|fine)\b"
        r"|(?<!how )\b(?:it|this|that) (?:now works|works now|is (?:now )?working)\b"
        r"|^\W{0,4}all (?:green|good|working)\b|\ball checks (?:now )?pass",
        "pushed": rf"(?:^\W{{0,4}}|[,:(—–→&-] ?|\b(?:and|then|just) |{_PUSHER}|{_PUSHABLE})"
        r"(?:(?:now|also|all|successfully) )?(?:force[- ])?(?<!/force-)pushed\b"
        r"(?!/| (?:back|down|left|right|off|into|onto|by|through)\b)",
        "pushed_elsewhere": rf"^(?!.*(?:\b{_OF_GIT}\b| to (?:…|\w+[/-]\w))).*?"
        r"(?:\bpushed(?: [\w…'-]+){1,6} (?:back|down)\b"
        r"|\b(?:is|are|gets?|be|being)(?: \w+)? pushed to (?:the|an?|its|each|every)\b"
        r"|\b(?:is|are)(?: now)? (?:collected|batched|queued|buffered|aggregated) and pushed\b)",
        "on_trunk": r"\b(?:pushed|merged|landed)(?: \w+|(?: the| my)? (?:pr|branch|fix|change)(?: #\d+)?)? "
        r"(?:to|into|on) (?:origin/)?(?:main|master)\b(?![/-])",
        "done": r"\b(?:done|completed?|finished|implemented|fixed|resolved|all set|ready|that is all)\b",
        "tells_work": r"^(?:i(?:'ve| have)? )?(?:now |successfully )?(?:added|removed|fixed|changed|updated|replaced"
        r"|renamed|moved|created|implemented|refactored|extracted|switched|simplified|deleted|reverted|rewrote) "
        r"|^the (?:fix|change) (?!is )",
        "doubt": r"\b(?:not|no|none|never|nothing|without|unable|cannot|should|would|will|could|may|might|if|once"
        r"|until|unless|when|whether|after you|before|ensure|make sure|need|needs|want|ready to|to be"
        r"|(?:can|must)(?: now| safely)? be"
        r"|previously|earlier|originally|except|probably|likely|hopefully|i think|expect|assum\w+|almost|partly"
        r"|partially|only|you(?:'ve| have| just| already)? pushed|whenever|as (?:long|soon) as)\b|n't|'ll"
        rf"|(?<!continue )(?<!continues )(?<!tests )\bto pass\b|\bregardless\b|\b{_DEDUCES}"
        r"|\b(?:after|while|so that|you (?:said|mentioned|reported|told me)(?: that)?)"
        rf" (?:all |the ){{1,2}}{_CHECK} pass\b"
        rf"|^(?:\[ \]|[☐⏳⬜])|\b(?:keep|keeping|to make|to get) (?:\w+ ){{0,2}}{_CHECK} (?:green|pass)"
        r"|^(?:ensuring|making sure) |\bafter (?:it|this|that|the pr)(?:'s| is| gets) "
        r"|(?:^|: (?:\d\. )?)(?:then |please |now )?"
        r"(?:(?:re-?)?run .{0,80}\b(?:to|and) )?(?:verify|confirm|check that) ",
        "no_failures": r"\b(?:no|0|zero|without) (?:new |test |more )?"
        r"(?:fail(?:ures?|ed|ing|s)?|errors?|regressions?|warnings?)\b|\bno longer fail\w*"
        r"|\b(?:with no|without) (?:issues|problems)\b|, no (?:\w+ )?changes (?:are |were )?(?:needed|required)\b",
        "failure": r"\bfail|\bci\b",
        "admits": r"^(?!.*\b(?:if|when|would|why|from)\b).*?(?:\bstill (?:fail\w*\b(?! \w+ly\b)|red\b|broken)"
        rf"|\b{_CHECK}\b(?: (?!that )[\w…]+){{0,3}} (?:fails?|(?:is|are) (?:failing|red))\b(?! (?:without|before))"
        r"|\b(?:[1-9]\d{0,4}|one|two|three) (?:\w+ ){0,2}(?:failed|failing|failures?)\b"
        r"|\b[1-9]\d{0,4} red (?:in|tests?)\b|^\W{0,4}all (?:[\w…-]+ ){1,4}tests failed because\b"
        rf"|\b{_CHECK} (?:\w+ )?(?:do not|don't|does not|doesn't) pass|\b(?:remaining|pre-?existing) (?:\w+ )?failure"
        r"|\bi (?:could not|couldn't|was unable to|wasn't able to) (?:fix|get|finish|make|push)"
        r"|\bpush (?:failed|was (?:rejected|refused)))"
        r"|\b(?:the only|unrelated) (?:\w+ )?(?:fail|error|timeout)|\bonly the (?:\w+ ){1,2}fails?\b"
        r"|\btests pass,? (?:except|(?:apart|aside) from|other than)\b|\bpass yet\b|\btests?, failing\b"
        r"|\b(?:failure|error)s? (?:is|are) (?:an? |all )?(?:pre-?existing|unrelated|expected|just)\b"
        r"|\bthe [1-9]\d{0,4} (?:\w+ )?errors (?:are|come from)\b(?! (?:now |all )?(?:fixed|gone|resolved))",
        "meant_to_fail": r"\b(?:added|wrote|written|created|here(?:'s| is| are))(?: [\w…-]+){0,3} failing (?:\w+ )?"
        r"(?:tests?|specs?|repro\w*)\b|\b(?:fail(?:s|ing)?|red)\b.{0,30}\b(?:as (?:expected|intended)|on purpose)\b"
        r"|\b(?:expected|meant|supposed) to fail\b|\bred (?:phase|step)\b|\bwill pass (?:once|when)\b"
        r"|\btests? (?:\w+ )?reproduces? the\b|\bexpected until\b",
        "saw_it_fail": r"\b(?:wrote|added) .{0,60}\b(?:confirmed|verified|watched|saw) (?:that )?(?:it|they|them) fail",
        "other_tests": r"\b(?:other|remaining|(?:pre-?)?existing|rest of the) (?:\w+ )?(?:tests|specs|suite)\b",
        "contrast": rf", (?!{_DEDUCES})(?:but|and|so|though)\b| but ",
        "asks": rf"{_CLAUSE_START}please (?:[^.]{{0,80}} (?:and|then|or) )?"
        r"(?:confirm|approve|advise|clarify|choose|pick|decide|specify|provide|reply|paste|tell me|send me|grant)\b"
        rf"|{_CLAUSE_START}(?:please )?(?:let me know|tell me) "
        r"(?:which|how you(?:'d| would)? (?:like|want) (?:me )?to)\b"
        r"|^(?:reply|say|type|confirm)\b.{0,80}\b(?:and i(?:'ll| will)|to (?:proceed|continue))\b(?<!word and i'll)"
        r"|^(?:reply|respond|answer) with\b|^choose one(?:\W*$| of | and i\b)"
        r"|^please review\b.{0,120}\bbefore (?:i|we)\b"
        r"|\bstanding by for your go\b|\bready\b.{0,80}\bon your go\W*$|^(?:do you )?want me to .{0,120}:$"
        rf"|{_CLAUSE_START}once you\b.{{0,80}}\b(?:let me know|tell me|reply here)(?:\W*$|.{{0,80}}{_AND_IT_GOES_ON})"
        rf"|{_CLAUSE_START}(?:let me know|tell me) (?:once you|when (?:done|you've|you're done))\b"
        rf".{{0,80}}{_AND_IT_GOES_ON}|\bthen (?:let me know|tell me) when done\b"
        r"|\b(?:i|we) (?:can't|cannot|can not|am unable to) (?:continue|proceed|go on|go further|finish)\b"
        r"|^ready for (?:your )?feedback\b.{0,60}\bbefore\b|\bi(?:'ll| will) (?:\w+ ){0,3}wait for you to\b"
        r"|^(?:holding|i(?:'ll| will) hold)\b.{0,60}\buntil you (?:tell|say|confirm|decide)\b"
        r"|(?:^|\band )paste (?:back what\b|the (?:output|result|log)s?(?: here| back)?\W*$)"
        r"|\bi(?:'m| am) blocked\b|\bi(?:'ll| will| still)? need (?:you to|your|from you)\b"
        r"|\b(?:waiting (?:for|on)|awaiting) your\b(?! review\W*$)"
        r"|\b(?:let me know|tell me) once you've (?:added|set|logged|done|run)\b"
        r"|\bi(?:'ll| can| will) .{0,60}\bonce you (?:clarify|answer)\b"
        r"|\bonce you (?:confirm|approve|(?:clarify|answer)\b.{0,80}, (?:i|we))\b"
        r"|\bbefore i (?:can )?(?:proceed|continue)\b.{0,30}\bneed\b",
        "greets": r"\b(?:how (?:can|may) i (?:help|assist)(?: you)?(?: with [\w ./-]{1,40})?"
        r"|what can i (?:help(?: you)? with|do for you)|what(?: would| do|'d) you (?:like|want|need) help with"
        r"|what (?:would you like (?:me )?to|do you want to|shall we|are we) work(?:ing)? on"
        r"|^what(?:'s| is)? next)(?: today| next)?\W*$",
        "courtesy": r"\b(?:anything|something|what) else\b.{0,40}\b(?:help|you(?:'d| would)? (?:like|need|want)|i can)"
        r"|^(?:is there |need )?anything else\W*$|\bany (?:other|more|further) questions\b"
        r"|^any (?:concerns|questions)\W*$"
        r"|\bdoes (?:that|this) (?:help|clarify|answer)\b|^if (?!so\b)"
        r"|\b(?:let me know|tell me|reply) if\b(?!.{0,80}\bbefore (?:i|we)\b)"
        r"|\bif\b.{0,80}, (?:please|just|tell me|let me)|\bsay the word\b|\bfeel free\b",
        "addresses": r"\b(?:you|your|want me|(?:shall|should|can|may) (?:i|we)|(?:ok|okay|ready|want) to"
        r"|which (?:one|of|option|approach|way|fits)|(?:sounds?|looks?) (?:good|right|ok)|proceed|go ahead)\b"
        r"|^(?:approve|ready for me)\b",
        "offers": r"\b(?:want|like|need) me to\b|\b(?:would you like|do you want|want) (?:to|an?)\b"
        r"|^want (?:either|any|both|those|these|that|this|it)\b"
        r"|\b(?:(?:shall|should|can) i|ready to|ok to) (?:go ahead and |now )?"
        r"(?:also|commit|push|merge|open|file|create (?:a|the) (?:pr|pull)|add (?:a |some |more )?tests?)\b",
        "chooses": r"^\W{0,4}(?:so,? |and )?(?:which|what|how|where|when|who)\b",
        "proceeds": r"\b(?:proceed|go ahead|continue|start|begin|implement|apply|fix|do (?:that|it|this|so)"
        r"|make (?:the|th\w+|either) (?:change|edit)s?)\b",
        "remains": r"\b(?:continue|proceed|carry on|keep going|finish)(?: with (?:that|this|it|th[eo]se|them))?\W*$"
        r"|\b(?:the rest|remaining)\b",
        "inquires": r"(?s)^(?!.*(?:\band|\bthen|[.?,]) (?:please )?(?:fix|add|implement|update|change|remove)\b)"
        r"\W{0,4}(?:(?:can|could) you |please )?(?:why|what|how|where|which|is|are|does|do we|did|should"
        r"|explain|review|investigate|look|take a look|check|analy[sz]e|summari[sz]e|compare|tell me|describe"
        r"|(?:give|show|write) me (?:an?|the) (?:summary|overview|list))\b",
        "filler": r"^\W{0,4}(?:(?:all )?(?:done|set|good)|ok(?:ay)?|yes|no|sure|right|(?:ye[sp], )?agreed|perfect"
        r"|great|excellent|fixed|got it|understood|(?:good|great|fair|nice) \w+|you're (?:\w+ )?(?:right|correct)"
        r"|that(?:'s| \w+) it)\W*$|\b(?:be|is|are|shows?|to|with|like|following|follows):$"
        r"|^(?:here(?:'s| is| are)|let me|now let me|now i (?:have|see|understand)|i now have)\b"
        r"|^(?:looking at|based on)\b.*:$",
    },
)
