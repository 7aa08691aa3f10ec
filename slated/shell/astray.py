"""Runs that never reached the code: one in the wrong folder, or one that names what is not there."""

from slated.base.patterns import matches
from slated.shell.signs import COUNTS_TESTS
from slated.shell.summaries import Summary, line_at
from slated.shell.views import View

LONGEST = 1500  # characters; more is the output of some work
_NOT_FOUND = (
    # Go. With a file's place in front, the same words are about an import.
    r"^pattern \S+: (lstat|directory prefix) |^stat \S+: directory not found|^package \S+ is not in (std|GOROOT)"
    r"|^no Go files in |^go: (go\.mod file not found|cannot find main module)"
    # Cargo
    r"|^error: (no \w+ target named |package ID specification |could not find `Cargo\.toml`|the package '\S+' does not)"
    # Task runners
    r"|^npm (error|ERR!) (enoent Could not read package\.json|No workspaces found)"
    r"|ERR_PNPM_(NO_IMPORTER_MANIFEST_FOUND|NO_PKG_MANIFEST|RECURSIVE_RUN_NO_SCRIPT)"
    r"|^g?make: \*\*\* (No rule to make target \S+\.  Stop|No targets specified and no makefile)"
    # Python's linters go on to other files, so this must be all that they say.
    r"|\A\S+: error: Cannot read file: No such file.*\nFound 1 error |\Amypy: can't read file .*: No such file"
    r"|\AE902 No such file.*\n.*\n\nFound 1 error\.|\A\S+:0:1: E902 FileNotFoundError.*\s*\Z"
)
_NONE_SELECTED = r"^None of the selected packages has a |^No projects matched the filters"  # with exit code 0
_SOME_WORK = rf"{COUNTS_TESTS}|^ok\s|\[build failed\]|\.go:\d"


def astray_in(view: View, *, has_passed: bool) -> Summary | None:
    """Its verdict is the one that the tool's exit code gives."""
    if view.alone and not (view.start_cut or view.sieved) and len(view.text) <= LONGEST:
        failed = [] if has_passed else matches(_NOT_FOUND, view.text)
        if (found := failed or matches(_NONE_SELECTED, view.text)) and not matches(_SOME_WORK, view.text):
            return Summary("failed" if failed else "passed", line_at(found[0]), found_nothing=True)
    return None
