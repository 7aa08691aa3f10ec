"""Failures of the command and not of the code: a wrong folder, or a filter, script or path that matches nothing."""

import re
from collections.abc import Sequence

from slated.base.patterns import matches
from slated.shell.runners import Runner
from slated.shell.signs import COUNTS_TESTS
from slated.shell.views import View

# A tool's own verdict, which holds however much else it printed.
_VERDICT = re.compile(
    r"(?i)no (?:tests?|specs) (?:files |modules |targets were )?(?:found|ran|to run)|0 test files matching"
    r"|filters did not match|matched 0 tests|^ERROR: (?:file or directory )?not found: |error TS505[78]:"
    r"|^\d+ deselected\b|missing script|script not found|ERR_PNPM_NO_SCRIPT"
)
# Words after which a tool may go on to other work, so the output must be short, whole and show none.
_COMPLAINT = (
    # Go. With a file's place in front, the same words are about an import.
    r"^pattern \S+: (lstat|directory prefix) |^stat \S+: directory not found|^package \S+ is not in (std|GOROOT)"
    r"|^no Go files in |^no packages to (test|vet)$"
    r"|^level=error .*: no go files to analyze|^go: (go\.mod file not found|cannot find main module)"
    # Cargo
    r"|^error: (no \w+ target named |package ID specification |could not find `Cargo\.toml`|the package '\S+' does not)"
    r"|^error: no library targets found in "
    # Task runners
    r"|^npm (error|ERR!) (enoent Could not read package\.json|No workspaces found)"
    r"|ERR_PNPM_(NO_IMPORTER_MANIFEST_FOUND|NO_PKG_MANIFEST|RECURSIVE_RUN_NO_SCRIPT)"
    r"|^g?make: \*\*\* (No rule to make target \S+\.  Stop|No targets specified and no makefile)"
    # Python's linters go on to other files, so this must be all that they say.
    r"|\A\S+: error: Cannot read file: No such file.*\nFound 1 error |\Amypy: can't read file .*: No such file"
    r"|\AE902 No such file.*\n.*\n\nFound 1 error\.|\A\S+:0:1: E902 FileNotFoundError.*\s*\Z"
)
_SOME_WORK = rf"{COUNTS_TESTS}|^ok\s|\[build failed\]|\.go:\d"
_SHORT = 1500  # characters


def complaint_in(view: View) -> re.Match[str] | None:
    if view.start_cut or view.sieved or len(view.text) > _SHORT:
        return None
    found = matches(_COMPLAINT, view.text)
    return found[0] if found and not matches(_SOME_WORK, view.text) else None


def explains_all(failures: Sequence[tuple[Runner, str]], text: str) -> bool:
    """Of each runner's line of failure. Around a tool's own words, a task runner only adds that the task failed."""
    says_so = [(runner, _VERDICT.search(line)) for runner, line in failures]
    return any(said for _, said in says_so) and all(
        runner.kind == "other" or (said and not matches(runner.failing, text)) for runner, said in says_so
    )
