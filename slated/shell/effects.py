"""What the links of a command line do besides running things: read, search, write, wait."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from slated.base.changes import SWEEP, Change, deleted, written
from slated.base.paths import basename
from slated.shell import sweeps
from slated.shell.git_words import git_folder, git_words
from slated.shell.links import Link
from slated.shell.loops import turns_of
from slated.shell.patches import changes_in_patch
from slated.shell.words import operands, option, program

WATCHING_CI = "watching CI"

_READERS = {"cat", "head", "tail", "nl", "less", "bat", "sed", "Get-Content"}
_SEARCHERS = {"grep", "egrep", "rg", "ag", "ack", "find", "fd", "ast-grep", "Select-String"}
_PRINTERS = {"echo", "printf", "cat", "sed", "awk", "jq"}
_SLEEPERS = {"sleep", "Start-Sleep"}
_IDLE = {"echo", "printf", "true", ":", "date", "cd", "wait", "set"}
_MAKES_NO_FILE = (
    _READERS | _SEARCHERS | _PRINTERS | _SLEEPERS | _IDLE | {"ls", "pwd", "wc", "sort", "tree", "git", "gh"}
)
_SCRATCH = ("/dev/", "/tmp/", "$")
_COPIERS = {"rsync", "tar", "unzip", "curl", "wget", "cookiecutter", "copier", "degit"}
_GENERATES = {
    *("new", "init", "create", "add", "scaffold", "gen", "generate", "codegen", "g", "artisan", "startapp"),
    *("startproject", "migrate", "migration", "makemigrations", "revision", "changeset"),
}
_GIT_AS_PLAIN = {"rm": "rm", "mv": "mv", "apply": "patch"}
_LEAVE_THE_FILES = {"--cached", "--check", "--stat", "-n", "--dry-run"}
_INTO_A_FOLDER = ("-t", "--target-directory")
_IN_PLACE = re.compile(r"-[a-zA-Z0]*i|--in-place")
_SCRIPT_OPTIONS = ("-e", "-f", "--expression", "-pe", "-ne", "-pie")

_LITERAL = r"""[rbf]?(?:'[^'\n]+'|"[^"\n]+")"""
_VALUE = rf"({_LITERAL}|\w+)"
_INLINE_WRITES = re.compile(
    rf"""\bopen\(\s*{_VALUE}\s*,\s*(?:mode\s*=\s*)?['"](?:[wax]|r\+)"""
    rf"|(?:\bPath\(\s*{_VALUE}\s*\)|\b(\w+))\.(?:write_text|write_bytes|unlink|open\(['\"][wa])"
    rf"|\b(?:(?:write|append)File(?:Sync)?|File\.write|Bun\.write|os\.remove|file_put_contents)\(\s*{_VALUE}\s*[,)]"
)
_READS = r"""\bopen\(\s*NAME\s*(?:\)|,\s*(?:['"]r|enc))|\bNAME\)?\.read_text|readFile(?:Sync)?\(\s*NAME\b"""


def files_read(link: Link) -> list[str]:
    name, arguments = program(link.words[0]), link.words[1:]
    if name not in _READERS or link.stdout is not None or (name == "sed" and _edits_in_place(arguments)):
        return []
    files = script_operands(arguments) if name == "sed" else operands(arguments, _counts(name))
    return [path for file in files if (path := located(link, file))]


def _counts(name: str) -> tuple[str, ...]:
    return ("-n", "-c") if name in ("head", "tail") else ()


def searches(link: Link) -> bool:
    return not link.piped and (program(link.words[0]) in _SEARCHERS or link.words[:2] == ("git", "grep"))


def located(link: Link, path: str) -> str | None:
    """A path from where the command line started, if that can be told."""
    if not path or path.startswith("/dev/") or any(mark in path for mark in "$`\n\x01") or path == "{}":
        return None
    if path.startswith(("/", "~")):
        return path
    return None if link.folder is None else posixpath.join(link.folder, path)


def changes(links: Sequence[Link], index: int) -> Iterator[Change]:
    """The files that one link changes, if it succeeds."""
    for link in map(_without_git, turns_of(links, index)):
        for change in _changes(link, links, index):
            if path := located(link, change.path):
                yield replace(change, path=path)


def _without_git(link: Link) -> Link:
    """`git -C web rm a.py` as `rm a.py` in `web`, and likewise `git mv` and `git apply`."""
    verb, *arguments = git_words(link.words) or ("",)
    if verb not in _GIT_AS_PLAIN or not _LEAVE_THE_FILES.isdisjoint(arguments):
        return link
    return replace(link, words=(_GIT_AS_PLAIN[verb], *arguments), folder=git_folder(link))


def _changes(link: Link, links: Sequence[Link], index: int) -> Iterator[Change]:
    name, arguments = program(link.words[0]), link.words[1:]
    if link.stdout is not None and name in _PRINTERS and _prints_own_text(links, index):
        yield _text_written(link.stdout, link, link.appends)
    if name == "tee" and (link.stdin is not None or (link.piped and _prints_own_text(links, index - 1))):
        source = link if link.stdin is not None else links[index - 1]
        yield from (_text_written(path, source, "-a" in arguments) for path in operands(arguments))
    elif _is_an_edit(link.words):
        yield from _edited_in_place(link, links[:index])
    elif name == "find" and "-exec" in arguments and _is_an_edit(arguments[arguments.index("-exec") + 1 :]):
        yield from sweeps.listed_by(link.words[: link.words.index("-exec")], link.words)
    elif name in ("rm", "unlink"):
        yield from (deleted(path) for path in operands(arguments))
    elif name in ("mv", "cp"):
        yield from _copies(arguments, moved=name == "mv")
    elif name in ("apply_patch", "applypatch", "patch") and "--dry-run" not in arguments:
        text = link.stdin or (links[index - 1].stdin if link.piped else None) or "\n".join(arguments)
        # A patch that is read from a file names nothing here, but changes something in this folder.
        yield from changes_in_patch(text) or ([Change(SWEEP)] if name == "patch" else [])
    elif name in ("python", "node", "ruby", "php", "bun"):
        yield from _written_by_script(link.stdin or option(arguments, ("-c", "-e", "-r")) or _saved_code(links, index))
    elif name in ("Set-Content", "Add-Content") and (path := option(arguments, ("-Path", "-LiteralPath"))):
        yield Change(path)


def _saved_code(links: Sequence[Link], index: int) -> str:
    """Of a script that the command line has itself written, as by `cat > fix.py <<EOF`."""
    script = links[index].words[1:2]
    saving = (one for one in reversed(links[:index]) if one.words == ("cat",) and one.stdout in script)
    code = next((one.stdin or "" for one in saving), "")
    return "" if "chdir" in code else code


def _prints_own_text(links: Sequence[Link], index: int) -> bool:
    """False for `pytest | sed … > out.txt`, which only captures output."""
    while index >= 0 and program(links[index].words[0]) in _PRINTERS:
        if not links[index].piped:
            return True
        index -= 1
    return False


def _text_written(path: str, source: Link, appends: bool) -> Change:
    name, arguments = program(source.words[0]), source.words[1:]
    text = None
    if name in ("cat", "tee") and (name == "tee" or not arguments):
        text = source.stdin
    elif name == "echo" and not any(word.startswith("-") or "$" in word or "\\" in word for word in arguments):
        text = " ".join(arguments)
    return written(path, text, appends=appends)


def _is_an_edit(words: Sequence[str]) -> bool:
    return bool(words) and program(words[0]) in ("sed", "gsed", "perl", "ruby") and _edits_in_place(words[1:])


def _edited_in_place(link: Link, earlier: Sequence[Link]) -> Iterator[Change]:
    for file in (files := script_operands(link.words[1:])):
        yield from sweeps.substituted(file, link.words) if file.startswith(("$(", "`")) else [Change(file)]
    is_fed = all(file == "{}" or file.startswith("$") for file in files)  # by `xargs` or `while read`
    if is_fed and (lister := next((one for one in earlier if link.words in one.filters), None)):
        yield from sweeps.listed_by(lister.words, link.words)


def _edits_in_place(arguments: Sequence[str]) -> bool:
    return any(_IN_PLACE.match(word) and not word.startswith("-M") for word in arguments)


def script_operands(arguments: Sequence[str]) -> list[str]:
    """The files of `sed` or `perl`, whose first operand is the script unless an option gave it."""
    files = [word for word in operands(arguments, _SCRIPT_OPTIONS) if word]  # BSD's `-i ''`
    return files if any(word in _SCRIPT_OPTIONS for word in arguments) else files[1:]


def _copies(arguments: Sequence[str], moved: bool) -> Iterator[Change]:
    paths = operands(arguments, _INTO_A_FOLDER)
    folder = option(arguments, _INTO_A_FOLDER)
    if folder is None and len(paths) < 2:
        return
    target = folder or paths.pop()
    into_folder = folder is not None or len(paths) > 1 or basename(target) in ("", ".", "..")
    for source in paths:
        if moved:
            yield deleted(source)
        yield Change(posixpath.join(target, basename(source.rstrip("/"))) if into_folder else target, "replace")


def name_copied(link: Link) -> str | None:
    """The name that the file of `mv FILE TARGET` or `cp FILE TARGET` has in TARGET, should that be a folder."""
    link = _without_git(link)
    name, arguments = program(link.words[0]), link.words[1:]
    if name not in ("mv", "cp") or {"-t", "-T"} & set(arguments) or len(paths := operands(arguments)) != 2:
        return None
    source = basename(paths[0].rstrip("/"))
    return source if source not in (".", "..") and located(link, source) else None


def _written_by_script(code: str) -> Iterator[Change]:
    """The literal paths that an inline script writes, directly or through a variable, and what else it rewrites."""
    rewrites_others = False
    for number, match in enumerate(_INLINE_WRITES.finditer(code)):
        if number == 50:
            break
        value = name = next(group for group in match.groups() if group)
        if value[-1] not in "'\"":
            assignment = rf"\b{value}\s*=\s*(?:(?:pathlib\.)?Path\(\s*)?({_LITERAL})\)?\s*(?:[;\n#]|$)"
            value = (re.findall(assignment, code[: match.start()]) or [""])[-1]
        if not value:
            rewrites_others |= bool(re.search(_READS.replace("NAME", name), code))
        elif "{" not in value:
            yield Change(value.lstrip("rbf")[1:-1])
    if rewrites_others:
        yield from sweeps.rewritten_by_script(code)


def waiting_on(links: Sequence[Link], working: Sequence[int]) -> str | None:
    """What a command line waits for, if waiting is all it does. `working` are the links that do real work."""
    names = [program(link.words[0]) for link in links]
    sleeps = [link for link, name in zip(links, names, strict=True) if name in _SLEEPERS and not link.detached]
    if any(map(_watches_ci, links)) and not working:
        return WATCHING_CI
    if not sleeps:
        return None
    if not any(link.in_loop for link in sleeps):
        return "sleeping" if all(name in _SLEEPERS or name in _IDLE for name in names) else None
    return None if working else "polling until something is ready"


def _watches_ci(link: Link) -> bool:
    words = link.words
    watches = words[:3] == ("gh", "run", "watch") or (words[:3] == ("gh", "pr", "checks") and "--watch" in words)
    return watches and not link.detached


def may_generate(link: Link) -> bool:
    """A build or a test run may too, but seldom a file that is then edited."""
    if link.stdout and not link.stdout.startswith(_SCRATCH):
        return True
    name = program(link.words[0])
    if name in _MAKES_NO_FILE:
        return False
    if name in ("cp", "mv"):  # one file is named among the changes
        return "." not in basename(link.words[-1]).lstrip(".") and not link.words[-1].startswith(_SCRATCH)
    return name in _COPIERS or not _GENERATES.isdisjoint(re.split("[^a-z]+", " ".join(link.words[:5]).lower()))
