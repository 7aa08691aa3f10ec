"""Documents, YAML and git config, as people save them."""

import codecs
import os
from unittest import mock

import pytest

from slated.base.files import decode_typed
from slated.base.memo import Files
from slated.study.typed import TypedFile, save_together
from slated.workspace.checkout import Tree
from slated.workspace.git_config import core_setting
from slated.workspace.hooks import hook_script

SAVED = {name: lambda text, name=name: text.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "cp1252")}
SAVED["utf-16-be"] = lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be")


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
@pytest.mark.parametrize("text", ["", "€5", "café", "„groß“\n", "# Plan – “total”\n- [ ] naïve sum\n"])
def test_short_document_opens_and_is_written_back_alike(tmp_path, saved, text):
    (path := tmp_path / "note.md").write_bytes(data := saved(text.replace("\n", "\r\n")))
    assert decode_typed(data) == text
    save_together([TypedFile.read(path)])
    assert path.read_bytes() == data


@pytest.fixture
def hooks_path(s):
    files, git_dir = Files(), str(s.cwd / ".git")

    def read():
        files.next_round()
        with mock.patch.dict(os.environ, s.product.env, clear=True):
            return files.cached(core_setting, "hooksPath", git_dir, git_dir) or ""

    return read


@pytest.mark.parametrize(
    ("section", "applies"),
    [
        ("include", True),
        ('includeIf "gitdir:~/"', True),
        ('includeIf "gitdir:shop/"', True),
        ('includeIf "gitdir:SHOP/"', False),
        ('includeIf "gitdir/i:SHOP/.git"', True),
        ('includeIf "gitdir:/elsewhere/"', False),
        ('includeIf "onbranch:ma*"', True),
        ('includeIf "onbranch:other"', False),
    ],
)
def test_included_config_reads_as_git_reads_it(s, hooks_path, section, applies):
    with (s.cwd / ".git/config").open("a") as config:
        config.write(f"[other]\n\thooksPath = no\n[{section}]\n\tpath = more\n")
    for value in ("my # hooks", "changed"):
        (s.cwd / ".git/more").write_text(f'[Core]\n\tHooksPath = "{value}" ; why\n')
        assert hooks_path() == s.git("config core.hooksPath") == (value if applies else "")


def test_include_of_a_fifo_or_of_itself(s, hooks_path):
    os.mkfifo(s.cwd / ".git/pipe")
    with (s.cwd / ".git/config").open("a") as config:
        config.write("[include]\n\tpath = pipe\n\tpath = config\n[core]\n\thooksPath = mine\n")
    assert hooks_path() == "mine"


@pytest.mark.parametrize(
    ("name", "text", "script"),
    [
        ("lefthook.yml", "x: &t {run: 'pytest {push_files}'}\npre-push: {commands: {a: {<<: *t}}}", "pytest"),
        ("lefthook.yml", "pre-push: &p\n  jobs:\n  - group: *p\n  - run: >\n      mypy\n      src\n", "mypy src"),
        ("lefthook.yml", "pre-push: " + "[" * 5000, ""),
        ("lefthook.yml", "pre-push: !!bool x", ""),
        (".pre-commit-config.yaml", "repos: [{hooks: [{entry: tox, id: a}, {id: b, stages: [manual]}]}]", "tox"),
    ],
    ids=["merge", "cycle", "deep", "tag", "flow"],
)
def test_hook_managers_yaml(s, name, text, script):
    s.project.write(name, text)
    with mock.patch.dict(os.environ, s.product.env, clear=True):
        assert hook_script(Files(), Tree(str(s.cwd), *[str(s.cwd / ".git")] * 2), "pre-push").script.strip() == script
