"""Which edits are to code, which a passed check no longer vouches for."""

import re
from functools import lru_cache

from slated.rules.acts import EditAct

_NOT_CODE = re.compile(
    r"\.(?:md|mdx|markdown|rst|adoc|png|jpe?g|gif|webp|mdc)$|/(?:\.sessions?|\.slate)/"
    r"|/(?:LICEN[CS]E|CHANGELOG|CHANGES|NEWS|README|NOTICE|AUTHORS)(?:-[\w-]{1,20})?(?:\.txt)?$|/\.git(?:ignore|keep)$"
    r"|/docs?/(?:\*\*|.{1,200}\.svg)$"  # a batch of files there, or a drawing
    r"|/\.(?:vscode|idea|zed)/[^/]+$|/mkdocs\.ya?ml$|/\.dockerignore$"
    r"|/(?:notes?|todo|plan|summary|(?:commit|pr)[-_](?:msg|message|body))\.txt$"
    r"|/\.env\.(?:example|sample|template)$|/CODEOWNERS$|/\.github/dependabot\.ya?ml$"
    # Where agents keep track of their work, as they do after the last test run.
    r"|/(?:(?:sprint|workflow|story)[-_]status|progress|backlog|roadmap|prd)\.(?:ya?ml|json|txt)$"
    r"|/\w{1,20}[-_]progress\.txt$|/(?:\.beads|\.taskmaster|\.planning|\.context|\.nwave|_bmad-output)/",
    re.I,
)
_OF_CI = re.compile(r"/\.github/workflows/[^/]+\.ya?ml$|/\.gitlab-ci\.yml$")
_TEST_FILE = re.compile(r"/test_[^/]{1,200}$|(?:[._](?:test|spec)|Tests?)\.\w{1,5}$|/(?:tests?|__tests__|spec)/|\.rs$")
_LANGUAGES = {
    suffix: language
    for language, suffixes in {"Python": "py", "JavaScript": "js jsx ts tsx", "Go": "go", "Rust": "rs"}.items()
    for suffix in suffixes.split()
}


def language_of(path: str) -> str | None:
    """As the table of runners names it."""
    return _LANGUAGES.get(path.rpartition(".")[2])


def may_hold_tests(path: str) -> bool:
    return bool(_TEST_FILE.search(path))


def is_of_ci(edit: EditAct) -> bool:
    """It is more than a document, but cannot change what a check on this machine finds."""
    return bool(_OF_CI.search(edit.change.path))


def is_code(edit: EditAct) -> bool:
    return _is_code(edit.change.path)


@lru_cache(maxsize=1024)
def _is_code(path: str) -> bool:
    return not (_NOT_CODE.search(path) or _OF_CI.search(path))
