"""Ask git about one session. This blocks, so it runs off the event loop."""

import logging
import os
import time
from itertools import accumulate, islice

from msgspec import Struct
from msgspec.structs import replace

from slated.base.faults import describe_fault
from slated.base.memo import Files, Memos
from slated.base.paths import basename, inside, relative
from slated.base.warnings import TypedWarning
from slated.facts import Checkout, DefaultBranch, GitFacts, Landing, Tree
from slated.git.branches import as_pushed, checked_out, default_branch, remote_with
from slated.git.dropped import may_be_merged_reworked
from slated.git.earlier import texts_at
from slated.git.ignored import ignored_among, is_cache, paths_of
from slated.git.objects import SUBMODULE
from slated.git.reader import Reader
from slated.git.repository import CannotTell, TooFarBack
from slated.git.search import far_repository, repositories_around
from slated.git.store import Stores
from slated.rules.acts import EditAct, Edits, GitAct, after
from slated.rules.landing.verdict import NO_WORK, landing_of

_LEAST_PAUSE = 2.0  # seconds after which a failure is tried again though no file has changed
_SAMPLED = 20  # edited files, of which a repository must have one to be looked into
_PAUSE_PER_SECOND = 10  # so that failing takes a tenth of the time at most

logger = logging.getLogger(__name__)


class Inquiry(Struct, frozen=True):
    checkout: Checkout
    edits: Edits  # those that lie in the checkout
    acts: list[GitAct]  # those that ran in it
    default_branch: str | None
    known: tuple[str, ...] = ()  # other repositories that may hold the commits of a missing folder
    repository_dirs: tuple[str, ...] = ()
    documents: tuple[str, ...] = ()  # whose text is wanted as it was when the session `stopped`
    stopped: float = 0

    @property
    def has_work(self) -> bool:
        return bool(self.edits.all) or any(act.action.verb in ("commit", "merge", "push") for act in self.acts)

    def needs_git(self, files: Files) -> bool:
        tree = self.checkout.tree
        if tree.common is None:
            return self.checkout.missing and bool(self.hashes or self.edits.all)
        if self.documents:
            return True
        return self.has_work or (self.checkout.head is None and files.is_folder(f"{tree.common}/reftable"))

    @property
    def hashes(self) -> list[str]:
        reports = [act.outcome.git for act in self.acts if act.outcome]
        pushed = [ref.sha for report in reports for ref in report.pushed if ref.sha]
        return pushed + [commit.sha for report in reports for commit in report.commits]

    def without_git(self, why: str, problem: str | None = None) -> GitFacts:
        """What the transcript alone shows."""
        caches = frozenset(path for path in self.edits.latest if is_cache(self.checkout.locate(path)[1]))
        return _by_transcript(self, why, caches, problem)


def _by_transcript(inquiry: Inquiry, why: str, caches: frozenset[str], problem: str | None = None) -> GitFacts:
    landing = Landing(None, why) if inquiry.has_work else NO_WORK
    return GitFacts(landing, caches, any(act.surely_committed for act in inquiry.acts), problem=problem)


def ask_git(files: Files, stores: Stores, memos: Memos, inquiry: Inquiry) -> GitFacts:
    """`files` notes what was looked at, so that the answer is kept for as long as that stays the same."""
    checkout, began = inquiry.checkout, time.monotonic()
    paths = paths_of(memos, checkout, inquiry.edits.all)
    if not inquiry.needs_git(files):
        return _by_transcript(inquiry, "No repository was found for its folder.", paths.caches)
    common = checkout.tree.common
    try:
        if (common := _repository_of(files, stores, inquiry)) is None:
            why = "Its folder is gone, and no repository that holds its work was found."
            return _by_transcript(inquiry, why, paths.caches)
        with stores.borrowed(common):
            git = Reader(files, stores, common, memos)
            ignored = git.kept(ignored_among, paths)
            edits = inquiry.edits.without(ignored, memos, "built").all
            branch = git.shared(default_branch, inquiry.default_branch)
            if not any(tip.side == "origin" for tip in branch.tips):
                branch = git.kept(as_pushed, branch, inquiry.acts)
            landing, committed = landing_of(git, memos, checkout, branch, edits, inquiry.acts)
            if landing.on == "origin":
                landing = replace(landing, remote=remote_with(git, branch, landing))
            elif (earlier := landing.earlier) and earlier.on == "origin":
                landing = replace(landing, earlier=replace(earlier, remote=remote_with(git, branch, earlier)))
            landing = _unless_in_doubt(git, inquiry, branch, edits, landing)
            git_dir = checkout.tree.git_dir if checkout.tree.has_files_to_compare else None
            head = git.shared(checked_out, git_dir) if git_dir and not checkout.head else None
            facts = GitFacts(landing, ignored, committed, head, repository=None if checkout.tree.git_dir else common)
            if inquiry.documents:
                return replace(facts, documents=git.kept(texts_at, checkout, inquiry.documents, inquiry.stopped))
            return facts
    except CannotTell as error:
        if not isinstance(error, TooFarBack):
            try_again_later(files, began)
        why, problem = f"Git cannot tell: {error}.", f"{common}: git cannot tell what has landed: {error}"
    except Exception as error:
        try_again_later(files, began)
        why, problem = (
            "Git could not be read.",
            f"{checkout.tree.path}: git could not be read, by {describe_fault(error)}",
        )
        logger.warning("%s", problem)
    return _by_transcript(inquiry, why, paths.caches, TypedWarning("git_failed", problem))


def _unless_in_doubt(
    git: Reader, inquiry: Inquiry, branch: DefaultBranch, edits: list[EditAct], landing: Landing
) -> Landing:
    if not landing.landed:
        last = None if landing.merge_unseen else landing.commit
        if last and may_be_merged_reworked(git, branch, last, edits, inquiry.acts):
            why = "Its branch is gone from the remote, and the default branch has changed the same files since."
            return replace(landing, landed=None, why=why, branch_is_gone=True)
    elif _may_go_on_unseen(inquiry, git.common):
        return Landing(None, "It edited after its last commit, in a folder that is not on this machine.")
    elif landing.commit and _worked_in_a_lost_submodule(git, inquiry.checkout, landing.commit):
        return Landing(None, "It worked in a submodule, whose commits went with its removed worktree.")
    return landing


def _may_go_on_unseen(inquiry: Inquiry, common: str) -> bool:
    """A container has the checkout under another path, so its last edits did not go with a removed worktree."""
    tree, edits = inquiry.checkout.tree, inquiry.edits.all
    if tree.common or inside(tree.path, os.path.expanduser("~")) or not edits:
        return False
    is_mounted = basename(tree.path) == Tree(tree.path, None, common).project or tree.path.count("/") == 1
    return is_mounted and not any(act.surely_committed for act in after(inquiry.acts, edits[-1].position))


def _worked_in_a_lost_submodule(git: Reader, checkout: Checkout, landed: str) -> bool:
    """The pointer to a submodule's commit can land though that commit was never pushed."""
    lost = [(folder, tree) for folder, tree in checkout.by_folder.items() if tree and not tree.git_dir]
    if not lost or not git.objects.entry(commit := git.objects.commit(landed), ".gitmodules"):
        return False
    return any(
        (git.objects.entry(commit, above) or "").startswith(SUBMODULE)
        for folder, tree in lost
        for above in accumulate(relative(folder, tree.path).split("/"), "{}/{}".format)
    )


def try_again_later(files: Files, began: float) -> None:
    files.distrust(max(_LEAST_PAUSE, (time.monotonic() - began) * _PAUSE_PER_SECOND))


def _repository_of(files: Files, stores: Stores, inquiry: Inquiry) -> str | None:
    """That of a removed worktree is the first that holds one of its last commits."""
    checkout, began = inquiry.checkout, time.monotonic()
    if checkout.tree.git_dir:
        return checkout.tree.common
    if not (hashes := inquiry.hashes[-3:]):
        return checkout.tree.common or _where_it_landed(files, stores, inquiry)
    for common in dict.fromkeys(filter(None, (checkout.tree.common, *checkout.neighbours, *inquiry.known))):
        try:
            with stores.borrowed(common):
                if any(map(Reader(files, stores, common).find, hashes)):
                    return common
        except CannotTell:
            try_again_later(files, began)
    last = next((act for act in reversed(inquiry.acts) if act.outcome and act.outcome.git.commits), None)
    if checkout.tree.common or not (last and last.outcome):
        return checkout.tree.common
    sha = last.outcome.git.commits[-1].sha
    found = far_repository(files, stores, checkout.tree.path, inquiry.repository_dirs, sha, last.event.at)
    return found or (_where_it_landed(files, stores, inquiry) if inquiry.edits.all else None)


def _where_it_landed(files: Files, stores: Stores, inquiry: Inquiry) -> str | None:
    """With no hash to go by, as after `git commit -q`, the person's commit or a gc, only its landing shows which."""
    checkout, edits, began = inquiry.checkout, inquiry.edits.all, time.monotonic()
    paths = [checkout.locate(path)[1] for path in islice(inquiry.edits.latest, _SAMPLED)]
    around = repositories_around(files, checkout.tree.path, inquiry.repository_dirs, edits[0].event.at)
    for common in dict.fromkeys((*inquiry.known, *around)):
        try:
            with stores.borrowed(common):
                memos = Memos()  # the session's own hold the answers of one repository
                git = Reader(files, stores, common, memos)
                branch = git.shared(default_branch, inquiry.default_branch)
                has_a_file = any(git.entry(tip.commit, path) for tip in branch.tips for path in paths)
                if has_a_file and landing_of(git, memos, checkout, branch, edits, inquiry.acts)[0].landed:
                    return common
        except TooFarBack:
            continue
        except CannotTell:
            try_again_later(files, began)
    return None
