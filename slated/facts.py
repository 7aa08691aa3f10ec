"""What the project and git say, as values for the rules."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from msgspec import Struct

from slated.base.paths import basename, folder_of, inside, relative
from slated.shell.runners import Kind

StepId = Literal["overview", "plan", "build", "check", "land", "asked", "published", "decided"]
Copy = Literal["origin", "local"]  # of a branch
Trouble = Literal["lines", "whole", "deleted", "renamed", "folder", "moved", "unknown"]  # in a merge

BUILD_STEPS: tuple[StepId, ...] = ("overview", "plan", "build", "check", "land")
# Minutes: the target, the warning and the stop.
TAKT = {"diverge": (15, 30, 60), "converge": (20, 40, 90), "define": (10, 20, 45), "commit": (10, 20, 30)}


@dataclass(frozen=True)
class Settings:
    agent_dirs: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by key, such as `claude_dirs`
    checks: tuple[str, ...] = ()
    publish_tools: tuple[str, ...] = ()
    default_flow: tuple[StepId, ...] = ()
    default_branch: str | None = None
    problems: tuple[str, ...] = ()
    takt: dict[str, tuple[float, ...]] = field(default_factory=dict)  # only what differs from TAKT
    ci: str | None = None
    repository_dirs: tuple[str, ...] = ()
    asks_agent_daemons: bool = True

    def overlaid(self, project: "Settings") -> "Settings":
        return Settings(
            self.agent_dirs,
            self.checks + project.checks,
            self.publish_tools + project.publish_tools,
            project.default_flow or self.default_flow,
            project.default_branch or self.default_branch,
            project.problems,
            self.takt | project.takt,
            project.ci or self.ci,
            self.repository_dirs,
            self.asks_agent_daemons,
        )


class Tree(Struct, frozen=True):
    """A work tree, or outside git a plain folder."""

    path: str
    git_dir: str | None = None  # None once it has been removed
    common: str | None = None  # the git folder that a repository's worktrees share

    @property
    def main(self) -> str | None:
        """The repository's main checkout."""
        if self.common and self.git_dir == self.common:
            return self.path
        return os.path.dirname(self.common) if self.common and basename(self.common) == ".git" else None

    @property
    def home(self) -> str:
        """The folder that stands for the project: the main checkout, or where a bare repository has none, its own."""
        if self.main or not self.common:
            return self.main or self.path
        if basename(self.common).startswith("."):
            return os.path.dirname(self.common)
        return self.common.removesuffix("/.jj/repo/store/git")

    @property
    def project(self) -> str:
        return basename(self.home).removesuffix(".git")

    @property
    def is_jujutsu_only(self) -> bool:
        """Git has no HEAD for it."""
        return self.git_dir == f"{self.path}/.jj"

    @property
    def has_files_to_compare(self) -> bool:
        """Whether it is still there, with a HEAD to hold its files against."""
        return self.git_dir is not None and not self.is_jujutsu_only

    @property
    def repository(self) -> str:
        """What is the same for all the trees of one repository."""
        return self.common or self.path


class Checkout(Struct, frozen=True):
    """The trees that a session has worked in, and which of its edits lie there."""

    tree: Tree  # where the session works now
    trees: tuple[Tree, ...]  # all of this repository's that it has touched
    real_paths: tuple[str, ...]  # of those trees, with links resolved; the first is `tree`'s
    by_folder: dict[str, Tree | None]  # for each folder where it has been, edited or run something
    indirect: dict[str, tuple[Tree, str]]  # edited paths that their folder does not locate: links, and trees themselves
    outside: frozenset[str]  # edited paths that lie in none of the trees, or in a git folder
    foreign: frozenset[str]  # folders where it ran git that belong to something else
    head: str | None  # the branch that is checked out
    left_its_folder: bool  # the transcript's branch is another tree's
    missing: bool
    neighbours: tuple[str, ...] = ()  # repositories beside a missing folder
    beside: tuple[str, ...] = ()  # the paths of the projects beside it in which the session works
    nested: dict[str, Tree] = {}  # those of the folders that lie in a repository within it, or a project beside it

    def locate(self, path: str) -> tuple[Tree, str]:
        """The tree of an edited path that is not `outside`, and its path there."""
        return locate(path, self.by_folder, self.indirect)


def tree_around(path: str, trees: Iterable[Tree]) -> Tree | None:
    """The innermost."""
    return max((tree for tree in trees if inside(path, tree.path)), key=lambda tree: len(tree.path), default=None)


def locate(
    path: str, by_folder: Mapping[str, Tree | None], indirect: Mapping[str, tuple[Tree, str]]
) -> tuple[Tree, str]:
    """`Checkout.locate`, for a fold that must not start anew whenever the checkout changes."""
    if found := indirect.get(path):
        return found
    tree = by_folder[folder_of(path)]
    assert tree
    return tree, relative(path, tree.path)


class CheckClass(Struct, frozen=True):
    """Why a command is a check, and what a pass of it proves."""

    kind: Kind
    why: str
    covers: frozenset[Kind] | None  # None: a whole gate
    languages: frozenset[str] | None = None  # of the code that it checks; None: any
    includes: frozenset[str] = frozenset()  # the commands that cannot fail where it passes


class Hook(Struct, frozen=True):
    check: CheckClass
    installed: float  # earlier commands may not have gone through it
    may_skip_tests: bool = False  # they stand under a condition, and would show in its output


class Hooks(Struct, frozen=True):
    """Those of a repository's hooks that run checks."""

    commit: Hook | None = None
    push: Hook | None = None


class Skill(Struct, frozen=True):
    name: str
    path: str
    steps: tuple[StepId, ...] = ()
    phrases: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()


class Item(Struct, frozen=True):
    text: str
    done: bool


class Document(Struct, frozen=True):
    """A brief or a plan doc."""

    path: str
    goal: str
    items: tuple[Item, ...] = ()
    approved: bool = True


class Doubt(Struct, frozen=True):
    """A document that was saved after its session stopped, and that the transcript does not vouch for."""

    path: str
    text: str
    is_contradicted: bool  # the transcript shows it describing other work


class CommitInfo(Struct, frozen=True, gc=False):
    id: str
    parents: tuple[str, ...]
    time: int
    subject: str
    tree: str
    authored: int = 0  # a time that an amend, a rebase and a cherry-pick keep


class Version(Struct, frozen=True, gc=False):
    """One commit's change to one path. Each side is an entry, which stands for the content; None where it is absent."""

    commit: CommitInfo
    old: str | None
    new: str | None


class Delta(Struct, frozen=True):
    """The hashes of the lines that a version gained and lost, each as often as it did."""

    gained: Sequence[int]
    lost: Sequence[int]


class ReflogEntry(Struct, frozen=True, gc=False):
    commit: str
    time: int
    message: str


class Tip(Struct, frozen=True):
    side: Copy
    ref: str
    commit: CommitInfo


class DefaultBranch(Struct, frozen=True):
    name: str
    tips: tuple[Tip, ...]  # origin's first, and each commit once; none where there is no such branch

    @property
    def remote(self) -> str:
        """The last that has it, as a fork's own comes after its upstream."""
        refs = [tip.ref for tip in self.tips if tip.side == "origin"]
        return refs[-1].removeprefix("refs/remotes/").removesuffix(f"/{self.name}") if refs else "origin"


class Landing(Struct, frozen=True):
    landed: bool | None
    why: str
    on: Copy | None = None
    branch: str | None = None  # the default branch
    position: int | None = None  # of the act that landed; it stays set when later work has not
    commit: str | None = None  # that landed, or else the session's last
    committed_at: float = 0  # the time of that commit, where it landed
    ref: str | None = None  # where it landed
    share: int | None = None  # the percentage of its lines that landed, where not all did
    reverted: bool = False
    left_out: int = 0  # files that it edited and did not commit
    dropped_from: int | None = None  # the position of its first edit after landing, where none of those was kept
    merge_unseen: bool = False  # a pull request was merged, and local refs do not show it yet
    branch_is_gone: bool = False  # from the remote, and its work may have been merged in another form
    remote: str = "origin"  # on which it landed
    has_no_branch: bool = False  # the repository has no default branch to land on
    earlier: "Landing | None" = None  # of the last work that landed, where later work has not

    @property
    def last_landed(self) -> "Landing | None":
        return self if self.landed else self.earlier

    @property
    def target(self) -> str:
        """Where it landed, in words."""
        return f"{self.remote}/{self.branch}" if self.on == "origin" else f"{self.branch}, local only"


class Delivery(Struct, frozen=True):
    """Whether a session's own work is committed and pushed. None is "cannot be told"."""

    uncommitted: tuple[str, ...] | None = None
    pushed: bool | None = None
    held_on: str | None = None  # the branch where somebody else committed its edits, if they have not landed
    never_tracked: frozenset[str] = frozenset()  # of the paths that it removed, those that git did not have
    unpushed_branches: tuple[str, ...] = ()  # others that it committed on, whose work is nowhere else
    pushed_head: str | None = None  # of its branch on the remote, while that holds work which has not landed
    is_conflicted: bool = False  # its checkout stands on a commit in which jj keeps a conflict
    unmerged_branches: tuple[str, ...] = ()  # from which it opened a pull request, before other work that landed
    is_given_up: bool = False  # its work has not landed, and nothing in the repository can hold it
    has_remote: bool = True
    can_go_further: bool = True  # there is a remote, or another branch

    @property
    def branches_left(self) -> tuple[str, ...]:
        return (*self.unpushed_branches, *self.unmerged_branches)


class Size(Struct, frozen=True):
    """How large a session's diff is."""

    files: int
    added: int
    removed: int


class Side(Struct, frozen=True, cache_hash=True):
    """A session's unlanded work as one side of a merge: a commit, with some files of a checkout laid over it."""

    tree: Tree
    tip: CommitInfo
    on_disk: tuple[tuple[str, int | None], ...] = ()  # those files, each with a hash of its content; None if deleted
    own: frozenset[str] = frozenset()  # the paths that the session changed, of all that the branch may have
    emptied: frozenset[str] = frozenset()  # the folders that it took files out of
    uncommitted: frozenset[str] = frozenset()  # also files where others have since overwritten its lines
    attributes: int = 0  # a hash of those that no commit holds, as merges are kept by their sides
    branch: str | None = None  # that holds the work, which is not always the one that the session is on


class Clash(Struct, frozen=True):
    """The lines that two sides have for one stretch of a file. Each side's start counts from 1."""

    line: int
    text: bytes
    other_line: int
    other_text: bytes


class Overlap(Struct, frozen=True):
    """A file that both sides of a merge have changed."""

    paths: tuple[str, ...]  # several where it was renamed, or meets a folder
    trouble: Trouble | None  # None where git would merge it
    clashes: tuple[Clash, ...] = ()

    @property
    def is_conflict(self) -> bool:
        return self.trouble not in (None, "unknown")

    def from_the_other_side(self) -> "Overlap":
        clashes = tuple(Clash(one.other_line, one.other_text, one.line, one.text) for one in self.clashes)
        return Overlap(self.paths, self.trouble, clashes)


class GitFacts(Struct, frozen=True):
    landing: Landing
    ignored: frozenset[str] = frozenset()
    committed: bool = False
    branch: str | None = None  # only where it cannot be read from the HEAD file
    problem: str | None = None
    repository: str | None = None  # the git folder that holds the commits of a folder which is gone
    by_repository: dict[str, Landing] = {}  # only where it works in several
    pushed_commits: dict[str, str] = {}  # by checkout, for CI; likewise
    documents: dict[str, str] = {}  # by path: the doubted ones, as committed when the session stopped
    delivery: Delivery | None = None  # only for a session that is reviewed, as is `size`
    size: Size | None = None
    side: Side | None = None  # only for work that has not landed
    overlaps: tuple[Overlap, ...] = ()  # of that side with the default branch

    @property
    def comes_to_nothing(self) -> bool:
        """Whether its diff is empty, as after a revert."""
        return self.size is not None and not self.size.files


class Unfinished(Struct, frozen=True):
    """A git command that has stopped half way, as on a conflict."""

    command: str
    tree: str
    began: float


class Thread(Struct, frozen=True):
    """A folder `.session/thread.<slug>`."""

    slug: str
    path: str
    lists: tuple[Document, ...]  # tasks.md first
    reviews: tuple[str, ...]  # those that are open
    unreadable: tuple[str, ...]
    number: int  # that it would get on closing
