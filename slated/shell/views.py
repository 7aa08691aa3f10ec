"""Which part of a command's output is one link's, and what its pipes may have hidden."""

import re
from collections.abc import Sequence

from msgspec import Struct

from slated.shell.links import Link, echoed, split_links
from slated.shell.script import Script
from slated.shell.words import operands, option, program

_QUIET = {"cd", "pushd", "popd", "export", "set", "unset", "source", ".", "true", ":", "sleep", "exit", "test", "["}
_QUIET |= {"mkdir", "rm", "cp", "mv", "touch", "chmod", "echo", "break", "wait", "kill", "pkill"}
_GREPS = ("grep", "egrep", "rg")
_GREP_VALUED = ("-A", "-B", "-C", "-m", "--max-count")
_TRIMMED = 2  # blank lines that an agent may have dropped from the ends of the output
_BANNER = re.compile(r"^(?:>|npm notice run) \S+@\S* (\S+)(?: .*)?\n(?:>|npm notice run) ", re.M)

Marks = dict[int, tuple[int, int]]  # by link: where the output before it ends, and where the rest begins


class View(Struct, gc=False):
    text: str
    links: range = range(0)  # those that may have printed it
    alone: bool = True  # no other link prints here
    last: bool = True  # none does after this one
    is_first: bool = True  # nor before it
    complete: bool = True  # the agent recorded all of it
    start_cut: bool = False
    end_cut: bool = False
    sieved: bool = False  # lines were picked or rewritten
    drops_failures: bool = False  # and those that speak of failure may not be among them
    drops_error_counts: bool = False  # nor those that speak only of errors
    drops_errors: bool = False  # standard error went elsewhere
    window: int | None = None  # the number of lines that `head` or `tail` keeps

    @property
    def shows_end(self) -> bool:
        """Whether a failure that is reported last would be here."""
        return self.complete and not (self.end_cut or self.drops_failures)

    @property
    def shows_all(self) -> bool:
        """Whether a failure that is reported anywhere would be here."""
        return self.shows_end and not self.start_cut


def view_of(script: Script, index: int, output: str, complete: bool, marks: Marks) -> View:
    links, link = script.links, script.links[index]
    reader = _reader(links, index)
    text, span = _section(output, marks, reader or index, len(links))
    others = [other for other in span if other not in (index, reader) and _prints(links[other])]
    view = View(text, span, not others, not others or others[-1] < index, not others or others[0] > index, complete)
    view.drops_errors = link.hides_errors and not (reader and link.logs_errors)
    _apply(view, link.filters if reader is None else (*link.filters, links[reader].words, *links[reader].filters))
    return view


def view_of_log(link: Link, text: str, complete: bool) -> View:
    """A file that a link wrote, of which a later call showed some part."""
    view = View(text, complete=complete, start_cut=True, sieved=not complete, drops_errors=True)
    _apply(view, link.filters)
    return view


def shows_end_of_file(command: str, output: str) -> bool:
    """Whether a command that looks at a log would have shown a failure at its end."""
    view = View(output)
    links = split_links(command)[0]
    _apply(view, [link.words for link in links if program(link.words[0]) not in ("echo", "cd", "sleep")])
    return view.shows_end


def shows_start_of(words: tuple[str, ...], command: str, output: str) -> bool:
    """Whether the pipes behind the link that opens with `words` would have let its first lines through."""
    view = View(output)
    for link in split_links(command)[0]:
        if link.words[: len(words)] == words:
            _apply(view, link.filters)
    return not (view.start_cut or view.drops_failures)


def _prints(link: Link) -> bool:
    quiet = program(link.words[0]) in _QUIET or link.words[:2] in (("git", "add"), ("sed", "-i"))
    return not (quiet or link.piped or link.stdout)


def _reader(links: Sequence[Link], index: int) -> int | None:
    """The link that shows the file to which this one writes; for choice, one that shows its end."""
    if not (file := links[index].stdout):
        return None
    readers = [later for later in range(index + 1, len(links)) if file in links[later].words and _prints(links[later])]
    return max(readers, key=lambda later: links[later].words[0] in ("tail", "cat"), default=None)


def _section(output: str, marks: Marks, shown: int, links: int) -> tuple[str, range]:
    """The output between the marks nearest to a link, and the links between them."""
    first = max((mark for mark in marks if mark <= shown), default=None)
    after = min((mark for mark in marks if mark > shown), default=None)
    start, end = 0 if first is None else marks[first][1], len(output) if after is None else marks[after][0]
    if start > end:
        return output, range(links)
    return output[start:end], range(first or 0, links if after is None else after)


def marks_in(script: Script, output: str) -> Marks:
    """The lines that the command echoes, and those with which npm starts a script."""
    echoes: dict[str, list[int]] = {}
    for index, link in enumerate(script.links):
        if link.words[0] == "echo" and not (link.stdout or link.filters or link.in_loop) and (line := echoed(link)):
            echoes.setdefault(line, []).append(index)
    marks: Marks = {}
    for line, indexes in echoes.items():
        found = [match.span() for match in re.finditer(rf"{line}\n?", output, re.M)]
        if len(found) == len(indexes):
            marks.update(zip(indexes, found, strict=True))
    scripts = [run for run in script.runs if run.family == "npm"]
    banners = list(_BANNER.finditer(output)) if len(script.runs) > 1 and scripts else []
    for run in scripts:
        own = [banner for banner in banners if run.tasks == (banner[1],)]
        if len(own) == 1 and sum(other.tasks == run.tasks for other in scripts) == 1:
            marks[run.link] = (own[0].start(), own[0].start())
    return marks


def _apply(view: View, filters: Sequence[tuple[str, ...]]) -> None:
    lines = view.text.count("\n") + (0 if view.text.endswith("\n") else 1 + _TRIMMED) if view.text else 0
    for words in filters:
        name = program(words[0])
        if name in ("head", "tail"):
            count = re.search(r"(?<![\w./])\d{1,9}\b", " ".join(words[1:]))
            size = int(count[0]) if count else 10
            view.window = min(size, view.window or size)
            cuts = lines >= size or any(word.startswith(("-c", "+")) for word in words)
            view.start_cut |= cuts and name == "tail"
            view.end_cut |= cuts and name == "head"
        elif name in _GREPS:
            view.sieved = True
            view.drops_failures |= not _keeps(words[1:], "fail|falha")
            view.drops_error_counts |= not _keeps(words[1:], "error")
            # An earlier `head` or `tail` cut lines that can no longer be counted.
            view.start_cut |= any(earlier[0] == "tail" for earlier in filters[: filters.index(words)])
            view.end_cut |= any(earlier[0] == "head" for earlier in filters[: filters.index(words)])
        elif name not in ("cat", "tee"):
            view.sieved = True
            view.drops_failures |= name not in ("sort", "uniq", "cut", "tr") and not _only_rewrites(words)


def _keeps(arguments: Sequence[str], word: str) -> bool:
    """Whether a `grep` lets through the lines that hold a word."""
    flags = "".join(word for word in arguments if re.fullmatch(r"-[a-zA-Z]+", word))
    if set(flags) & set("cqlom") or option(arguments, ("--max-count",)):
        return False
    sought = " ".join(operands(arguments, _GREP_VALUED))
    return ("v" in flags) != bool(re.search(word, sought, re.I))


def _only_rewrites(words: Sequence[str]) -> bool:
    """`sed 's/…//'`, as agents use it to drop colours."""
    return words[0] == "sed" and "-n" not in words and all(word.startswith(("-", "s/")) for word in words[1:])
