"""One side of a merge against the base: its added, changed, deleted and renamed files."""

import re
from collections import Counter
from collections.abc import Collection
from functools import cache

from slated.base.paths import basename
from slated.base.worker import stop_if_abandoned
from slated.facts import CommitInfo, Side, Version
from slated.git.changes.content import committed, on_disk
from slated.git.changes.patch import LINK, Content
from slated.git.objects import FOLDER
from slated.git.reader import Reader
from slated.git.repository import TooFarBack

_SPAN = re.compile(rb"[^\n]{0,63}\n|[^\n]{64}")  # the pieces in which git measures likeness
_ALIKE, _ALIKE_NAMESAKE = 0.5, 0.75  # git's thresholds for a rename
_MOST_COMPARISONS = 20_000
_MOST_CANDIDATES = 1000


class Changed:
    def __init__(self, git: Reader, base: CommitInfo, side: Side) -> None:
        self._git, self._base, self._side, self._on_disk = git, base, side, dict(side.on_disk)
        self._versions = git.objects.between(base, side.tip)
        self.added, self.deleted, self.modified = set[str](), set[str](), set[str]()
        sides = {path: (one.old is not None, one.new is not None) for path, one in self._versions.items()}
        sides |= {path: (self._was_a_file(path), content is not None) for path, content in side.on_disk}
        for path, (was, is_now) in sides.items():
            if was or is_now:
                (self.added if not was else self.modified if is_now else self.deleted).add(path)
        self.paths = self.added | self.deleted | self.modified

    def _was_a_file(self, path: str) -> bool:
        return not (self._git.entry(self._base, path) or FOLDER).startswith(FOLDER)

    def before(self, path: str) -> Content | None:
        return committed(self._git, self._base, path)

    def after(self, path: str) -> Content | None:
        stop_if_abandoned()
        content = committed(self._git, self._side.tip, path)
        return on_disk(self._git, self._side.tree, path, content) if path in self._on_disk else content

    def files_lost_with(self, folder: str) -> list[str]:
        """All that the base had below a folder, if this side has that folder no more."""
        entry, prefix = self._git.entry(self._base, folder), f"{folder}/"
        if not (entry and entry.startswith(FOLDER)) or any(path.startswith(prefix) for path in self.added):
            return []
        lost = []
        for path, _ in self._git.objects.below(prefix, Version(self._base, entry, None)):
            if path not in self.deleted:
                return []
            lost.append(path)
        return lost

    def renames(self, sources: Collection[str]) -> dict[str, str]:
        """Where these deleted files went. As in git, a file that moved unchanged is matched first."""
        if not (sources and self.added):
            return {}
        found = self._exact_renames()
        wanted, free = sorted(set(sources) - found.keys()), sorted(self.added.difference(found.values()))
        if wanted and (len(free) > _MOST_CANDIDATES or len(wanted) * len(free) > _MOST_COMPARISONS):
            raise TooFarBack("too many files to look for renames among")
        old_of = cache(lambda path: _Measured(self.before(path)))
        scored = []
        for target in free if wanted else ():
            new = _Measured(self.after(target))
            for source in wanted:
                if (score := old_of(source).likeness(new)) >= _ALIKE:
                    is_namesake = basename(source) == basename(target) and score >= _ALIKE_NAMESAKE
                    scored.append((score < 1, not is_namesake, -score, source, target))
        taken = set[str]()
        for *_, source, target in sorted(scored):
            if source not in found and target not in taken:
                found[source] = target
                taken.add(target)
        return found

    def _exact_renames(self) -> dict[str, str]:
        gone: dict[str | None, list[str]] = {}
        for path in sorted(self.deleted):
            gone.setdefault(self._git.entry(self._base, path), []).append(path)
        found = {}
        for path in sorted(self.added - self._on_disk.keys()):
            entry = self._versions[path].new
            if (alike := gone.get(entry)) and (content := self.before(alike[0])) and content.data:
                alike.remove(source := next((one for one in alike if basename(one) == basename(path)), alike[0]))
                found[source] = path
        return found


class _Measured:
    """A file's content, as git weighs it in the search for renames."""

    def __init__(self, content: Content | None) -> None:
        self._content = content if content and content.data else None  # an empty file is never renamed
        text = content.data if content and not content.omitted and content.mode != LINK else b""
        self._size, self._spans = len(text), Counter(_SPAN.findall(text.replace(b"\r\n", b"\n")))

    def likeness(self, other: "_Measured") -> float:
        if self._content and other._content and self._content.data == other._content.data:
            return 1
        larger = max(self._size, other._size, 1)
        if min(self._size, other._size) < larger * _ALIKE:
            return 0
        shared = sum(len(span) * count for span, count in (self._spans & other._spans).items())
        return min(shared / larger, 0.999)
