"""What git is asked about one session, divided among the repositories that it works in."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from slated.base.memo import Memos
from slated.base.paths import folder_of
from slated.facts import Checkout, GitFacts, Tree
from slated.git.inquiry import Inquiry
from slated.rules.acts import Acts, EditAct, Edits, GitAct
from slated.rules.landing.together import facts_together


class Question(Struct, frozen=True):
    """One session's inquiry, with the memos that keep its earlier answers."""

    memos: Memos
    inquiry: Inquiry
    is_reviewed: bool  # its delivery and its size are wanted too
    branch: str | None = None
    inner: tuple["Question", ...] = ()  # for each repository within its checkout, or beside it

    @property
    def parts(self) -> tuple["Question", ...]:
        return self, *self.inner

    def together(self, answers: Sequence[GitFacts]) -> GitFacts:
        """The session's facts, from those of its `parts`."""
        if not self.inner:
            return answers[0]
        own, trees = self.inquiry, [part.inquiry.checkout.tree for part in self.parts]
        is_loose = trees[0].common is None and not any(act.surely_committed for act in own.acts)
        loose = len(own.edits.latest.keys() - answers[0].ignored) if is_loose else None
        return self.memos.pure(facts_together, list(zip(trees, answers, strict=True)), loose)


class Part(NamedTuple):
    """What a session did in one repository."""

    checkout: Checkout
    edits: list[EditAct]
    acts: list[GitAct]


def parts_of(checkout: Checkout, edits: Sequence[EditAct], acts: Sequence[GitAct]) -> list[Part]:
    """The session's own folder first. Each edit and command goes to the innermost repository that holds it."""
    own = Part(checkout, [], [])
    inner = {name: Part(_within(checkout, name), [], []) for name in _inner_repositories(checkout)}
    for edit in edits:
        path = edit.change.path
        if (tree := checkout.nested.get(folder_of(path))) and "/.git/" not in f"{path}/":
            inner[tree.repository].edits.append(edit)
        elif path not in checkout.outside:
            own.edits.append(edit)
    for act in acts:
        if tree := checkout.nested.get(act.folder or ""):
            inner[tree.repository].acts.append(act)
        elif act.folder not in checkout.foreign:
            own.acts.append(act)
    return [own, *inner.values()]


def divided(question: Question, acts: Acts, default_branches: Mapping[Tree, str | None]) -> Question:
    """Every part is reviewed, as only its size shows that its edits were taken back."""
    memos, whole = question.memos, question.inquiry
    own, *inner = parts_of(whole.checkout, acts.edits, acts.git)
    questions = []
    for part, theirs in zip(inner, memos.pure(_memos_for, _inner_repositories(whole.checkout)), strict=True):
        branch = default_branches[part.checkout.tree]
        inquiry = Inquiry(part.checkout, theirs.folded(Edits, part.edits), part.acts, branch)
        questions.append(Question(theirs, inquiry, is_reviewed=True))
    edits = memos.folded(Edits, own.edits, name="in no inner repository")
    inquiry = replace(whole, edits=edits, acts=own.acts)
    return replace(question, inquiry=inquiry, is_reviewed=True, inner=tuple(questions))


def _inner_repositories(checkout: Checkout) -> tuple[str, ...]:
    return tuple(dict.fromkeys(tree.repository for tree in checkout.nested.values()))


def _memos_for(repositories: tuple[str, ...]) -> list[Memos]:
    return [Memos() for _ in repositories]


def _within(checkout: Checkout, repository: str) -> Checkout:
    folders = {folder: tree for folder, tree in checkout.nested.items() if tree.repository == repository}
    trees = tuple(dict.fromkeys(folders.values()))
    return replace(checkout, tree=trees[0], trees=trees, by_folder={**folders}, indirect={}, head=None, nested={})
