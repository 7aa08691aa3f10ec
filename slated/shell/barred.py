"""Runs that their surroundings kept from the code, as an agent's sandbox does: no network, no port, no cache."""

import re

from slated.base.patterns import matches
from slated.shell.signs import COUNTS_TESTS, FINDING

_END = 4000  # characters in which a fatal error lies
_DENIED = r"([Oo]peration not permitted|[Rr]ead-only file system|[Pp]ermission denied)"
# Each of these ends the tool. A bare "Operation not permitted" may be a warning, or from the shell's profile.
_BARS = (
    r"^Error: listen EPERM: |^npm (error|ERR!) code (EAI_AGAIN|ENOTFOUND|ENETUNREACH|EPERM|EROFS)$"
    r"|ERR_PNPM_ABORTED_REMOVE_MODULES_DIR_NO_TTY"
    rf"|^failed to initialize build cache at |^go: could not create module cache: |open \S+/go-build/\S+: {_DENIED}"
    r'|: Get "https?://\S+/@v/\S+": (dial|proxyconnect) tcp|^fork/exec \S+\.test\S*: exec format error'
    r"|^ +\[[67]\] (Could not|Couldn't) (resolve|connect)|^  Read-only file system \(os error 30\)"  # Cargo
    r"|^error: [Ff]ailed to initialize cache at |^ +(cause|Caused by): (dns|tcp open) error"  # uv
    rf"|^error: failed to open file `\S+/uv/\S+`: {_DENIED}"
    r"|^Error: (EPERM|EROFS|ENOENT): .*(mkdir|open) '\S*(/jest_\w+|\.timestamp-\d|/\.vite-temp)"  # Jest, Vite
    r"|^pnpm: (EPERM|EROFS|ENOENT): .*/pnpm/dlx/|^error: (FailedToOpenSocket|ConnectionRefused) downloading "
    r"|^virtualenv: error: .* is not write-able|Failed to establish a new connection.*\nERROR: Could not find a version"
    r"|^\[ERROR\] (Could not create local repository at |.*Could not transfer artifact )"  # Maven
    r"|^Exception in thread .*/wrapper/dists/\S+\.zip\.lck|UnknownHostException: services\.gradle\.org"  # Gradle
    r"|MSB1025: .*\n.*SocketException \(13\)|^Unhandled exception\. \S+SocketException \(13\)"  # .NET
    rf"|/bin/cache/engine\.stamp: {_DENIED}|error opening '\S+/ModuleCache/.*{_DENIED}"  # Flutter, Swift
    r"|failed to (acquire filesystem lock using TCP|open a TCP socket in Mix\S+), reason: :eperm"
    # The package manager itself does not run.
    r"|EPERM: .*mkdir '\S+/\.tools/@?pnpm|ERR_PNPM_UNSUPPORTED_ENGINE|^- \S+/npm/bin/npm-cli\.js$"
    r"|ERR_PNPM_VERIFY_DEPS_BEFORE_RUN|^mise ERROR Config files in .* are not trusted"
    r"|(PermissionError: \[Errno 1\]|OSError: \[Errno 30\]|No usable temporary directory found).*\s*\Z"  # Python
)
_OWN_FAULT = (
    rf"{COUNTS_TESTS}|{FINDING}|\[build failed\]|\b[1-9]\d* (errors?|problems?|issues?|fail)\b"
    r'|\.\w+:\d+:\d+: (?!\S+: Get ")|\([\d,]+\): error '
    r"|\b(?!Permission|OS|FileNotFound|Fetch)[A-Z]\w{1,40}Error(:| \[)|^Node\.js v.*\nnode:"
)
# Go's test server ends its whole package, and names only the test that began it.
_GO_TEST_SERVER = r"^--- FAIL: .*\n(?: +--- FAIL: .*\n){0,9}panic: httptest: failed to listen .*operation not permitted"


def bar_in(text: str) -> re.Match[str] | None:
    """None too where anything shows that the code was reached and found wanting."""
    if found := matches(_GO_TEST_SERVER, text):
        are_all_explained = text.count("--- FAIL: ") == sum(one[0].count("--- FAIL: ") for one in found)
        return found[-1] if are_all_explained and text.count("\nFAIL\t") == len(found) else None
    found = matches(_BARS, text[-_END:])
    return found[-1] if found and not matches(_OWN_FAULT, text) else None
