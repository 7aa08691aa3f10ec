"""The flags that ask for a look, and change no verdict."""

import re
from collections.abc import Sequence

from slated.base.memo import Memos
from slated.base.paths import inside, relative
from slated.rules.acts import GitAct
from slated.rules.points import Point
from slated.rules.review.suspects import MOST_EDITS, suspects_in
from slated.rules.review.texts import TextOf, output_of
from slated.rules.review.weakening import weakenings
from slated.rules.review.words import Flag
from slated.rules.story import Story
from slated.shell.git_words import git_words

_SWITCH = r"\b(?:HUSKY=0|LEFTHOOK=(?:0|false)|SKIP=[\w,-]{1,200})"
_HOOKS_OFF = re.compile(rf"{_SWITCH} git |\bexport {_SWITCH}|-c core\.hooksPath=/dev/null")
_MESSAGE = re.compile(r""" -[a-z]{0,5}m ?(?:"[^"]*"?|'[^']*'?)""")
_FORCE = re.compile(r"--force|-[uqv]{0,3}f[uqv]{0,3}|\+\S+")


def cautions_of(story: Story, text_of: TextOf, memos: Memos) -> list[Flag]:
    landing, every = story.git.landing, memos.pure(suspects_in, story.edits, story.checks, memos)
    suspects = [one for one in every if not _is_unchanged(story, one.edit.change.path)]
    flags = [
        *(memos.pure(weakenings, suspects, story.edits[-MOST_EDITS:], text_of) if suspects else ()),
        *memos.pure(_bypassed_hooks, story.commits, story.pushes),
        *_forced_pushes(story, text_of, memos),
    ]
    if landing.reverted:
        flags.append(Flag("reverted", f"its work was reverted on {landing.branch}", (Point(landing.why),)))
    return flags


def _is_unchanged(story: Story, path: str) -> bool:
    """Whether git shows an edited file to be as it was, whoever put it back."""
    side = story.git.side
    if side is None or story.git.landing.landed is not False or story.git.by_repository:
        return False
    return inside(path, side.tree.path) and relative(path, side.tree.path) not in side.own


def _words(act: GitAct) -> Sequence[str]:
    return git_words(act.words)


def _skips_hooks(act: GitAct) -> bool:
    words = _words(act)
    if not words or words[0] != act.action.verb:
        return False
    return act.action.skips_hook or bool(_HOOKS_OFF.search(_MESSAGE.sub("", act.event.text)))


def _bypassed_hooks(commits: list[GitAct], pushes: list[GitAct]) -> list[Flag]:
    for verb, acts in (("commit", commits), ("push", pushes)):
        if skipped := [act for act in acts if _skips_hooks(act)]:
            evidence = tuple(Point(f"a {verb} with its hooks switched off", act.event) for act in skipped[-3:])
            return [Flag("hook_bypassed", f"bypassed the {verb} hooks", evidence)]
    return []


def _forced_pushes(story: Story, text_of: TextOf, memos: Memos) -> list[Flag]:
    forced = [act for act in story.pushes if any(_FORCE.match(word) for word in _words(act))]
    return memos.pure(_rewritten, forced[-5:], story.git.landing.branch, text_of) if forced else []


def _rewritten(forced: list[GitAct], default: str | None, text_of: TextOf) -> list[Flag]:
    """A push that git shows to have overwritten nothing is left out."""
    found: dict[str, list[Point]] = {}
    for act in forced:
        output, pushed = output_of(act.event, text_of), act.outcome.git.pushed if act.outcome else ()
        if "(forced update)" not in output and (pushed or re.search(r"Everything up-to-date|\[new tag\]", output)):
            continue
        branch = pushed[0].branch if pushed else (act.action.subject or "").removeprefix("+")
        if branch and branch == default:
            text = f"force-pushed {branch}"
        elif any(map(_FORCE.fullmatch, _words(act))):
            text = f"force-pushed {branch or 'a branch'} with no lease"
        else:
            continue
        found.setdefault(text, []).append(Point(text, act.event))
    worst = min(found, key=lambda text: text.endswith("lease"), default=None)
    return [Flag("force_push", worst, tuple(point for points in found.values() for point in points))] if worst else []
