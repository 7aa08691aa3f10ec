"""`worktrees` and `prune`, on real repositories. Each story makes many worktrees and looks once."""

import json
import os
import re
import subprocess
from contextlib import ExitStack
from unittest import mock

import pytest

from slatectl import Failure, parser
from slatectl.commands import prune
from slatectl.worktrees import removal

LINES = "".join(f"line {number}\n" for number in range(1, 31))
VERBS = """set -e
tree() { git worktree add -q -b $1 .worktrees/$1; }
at() { (cd .worktrees/$1; eval "$2"); }
save() { git add -A; git commit -qm "${1:-Work}"; }
edit() { sed "$2" $1 > edited; cat edited > $1; rm edited; }
work() { tree $1; at $1 "$2; save"; }
squash() { git merge -q --squash $1; save "Take $1"; }
"""


@pytest.fixture
def ctl(s, capsys, monkeypatch):
    """`slatectl` in this process, in the project. Gives its exit code and output."""
    monkeypatch.chdir(s.project.path)

    def run(*arguments):
        with mock.patch.dict(os.environ, s.product.env | {"COLUMNS": "80"}, clear=True):
            return parser.run(list(arguments)), capsys.readouterr().out

    return run


def by_folder(output):
    return {os.path.basename(one["path"]): one for one in json.loads(output)["worktrees"]}


def reasons(ctl, *arguments):
    _, output = ctl("prune", "--json", *arguments)
    return {name: " ".join(reason["kind"] for reason in one["reasons"]) for name, one in by_folder(output).items()}


def stamps(folder):
    return {path: path.lstat().st_mtime_ns for path in folder.rglob("*")}


def test_only_work_that_landed_whole_can_go(s, ctl):
    stories = {
        "fresh": ("", "tree X"),
        "merged": ("", "work X 'edit X s/5/five/'; git merge -q --no-ff X; edit X s/five/V/; save"),
        "forwarded": ("", "work X 'edit X s/5/five/'; git merge -q --ff-only X"),
        "rebased": ("", "work X 'edit X s/5/five/; save; edit X s/9/nine/'; edit X 1d; save; git cherry-pick ..X"),
        "rewritten": ("", "work X 'edit X s/5/five/'; edit X 7d; save; squash X; edit X s/five/V/; save"),
        "caught-up": ("", "work X 'edit X 5d'; squash X; at X 'git merge -q main'"),
        "renamed": ("", "work X 'git mv X X.new'; squash X"),
        "relanded": ("", "work X 'edit X 5d'; squash X; git revert HEAD; git revert HEAD"),
        "waiting": ("unlanded", "work X 'edit X 5d'"),
        "later": ("unlanded", "work X 'edit X 5d'; squash X; at X 'edit X 20d; save'"),
        "later-empty": ("unlanded", "work X 'edit X 5d'; squash X; at X 'git commit -q --allow-empty -m Note'"),
        "later-undo": ("unlanded", "work X 'edit X 5d; save; edit X 20d'; squash X; at X 'git revert HEAD'"),
        "later-removal": ("partly", "work X 'edit X 5d; echo a > X.a'; squash X; at X 'rm X.a; save'"),
        "later-mode": ("unlanded", "work X 'chmod +x X; save; edit X 5d'; squash X; at X 'git revert HEAD'"),
        "part": ("partly", "work X 'edit X 5d; save; echo a > X.a'; edit X 20d; save; git cherry-pick X~"),
        "spaces": ("unlanded", "work X 'edit X s/5/five/'; edit X 's/5/five /'; save"),
        "mode": ("unlanded", "work X 'edit X 5d; chmod +x X'; edit X 5d; save"),
        "binary": ("unlanded", r"""work X 'printf "\0a" > X'; printf '\0b' > X; save"""),
        "evil": ("partly", "work X 'edit X 5d'; echo a > X.a; save; at X 'git merge -q --no-commit main'; "
                 "squash X; at X 'echo evil > X.b; save'"),
        "cancelled": ("unlanded", "work X 'edit X 5d'; at X 'git revert HEAD'"),
        "squash-reverted": ("reverted", "work X 'edit X 5d'; squash X; git revert HEAD"),
        "merge-reverted": ("reverted", "work X 'edit X 5d'; git merge -q --no-ff X; git revert -m1 HEAD"),
        "forward-reverted": ("reverted", "work X 'edit X 5d; save; edit X 20d'; git merge -q X; git revert HEAD~"),
        "quietly-reverted": ("reverted", "work X 'edit X s/5/v/'; squash X; edit X '1d; s/v/5/'; save"),
        "driver": ("unlanded", "work X 'edit X 5d'; edit X 20d; echo 'X merge=ours' > .gitattributes; save"),
    }  # fmt: skip
    s.project.add(dict.fromkeys(stories, LINES))
    s.project.run(VERBS + "\n".join(script.replace("X", name) for name, (_, script) in stories.items()))
    s.project.run("git config merge.ours.driver true")
    before = stamps(s.project.path / ".git")
    assert reasons(ctl) == {name: reason for name, (reason, _) in stories.items()}
    assert stamps(s.project.path / ".git") == before


def test_what_a_folder_holds_keeps_it(s, ctl):
    stories = {
        "built": ("", "mkdir -p dist a/__pycache__; touch dist/app.js a/__pycache__/a.pyc"),
        "copied": ("", "cp ../../.env .; ln -s ../../same.log ."),
        "sparse": ("", "git update-index --skip-worktree tax.py; rm tax.py"),
        "detached": ("", "git checkout -q --detach"),
        "modified": ("modified", "echo >> tax.py"),
        "staged": ("modified", "echo >> tax.py; git add tax.py; git show HEAD:tax.py > tax.py"),
        "assumed": ("modified", "git update-index --assume-unchanged tax.py; echo >> tax.py"),
        "skipped": ("modified", "git update-index --skip-worktree tax.py; echo >> tax.py"),
        "untracked": ("untracked", "touch notes"),
        "env": ("ignored", "echo KEY=2 > .env"),
        "only-here": ("ignored", "touch run.log"),
        "linked-to": ("ignored", "echo a > to.log; ln -s $PWD/to.log ../../to.log"),
        "env-in-output": ("ignored", "mkdir dist; echo KEY=2 > dist/.env"),
        "source-named-build": ("ignored", "echo a > build/keys.log"),
        "named-like-output": ("ignored", "mkdir -p data/target; touch data/target/labels.csv"),
        "under-a-star": ("ignored", "mkdir -p notes/dist; touch notes/dist/plan.md"),
        "by-extension": ("ignored", "mkdir -p runs/target; touch runs/target/a.log"),
        "ruled-output": ("", "mkdir -p coverage venv :a/dist; touch coverage/a :a/dist/a; echo '*' > venv/.gitignore"),
        "made-by-qwen": ("", "echo 0995b909 > .qwen-session"),
        "clone-in-output": ("nested", "git init -q dist/site"),
        "clone-in-source": ("nested", "git init -q build"),
        "outer": ("nested", "git worktree add -q --lock --detach dist/inner"),
        "merging": ("under_way", "git merge -q --no-commit --no-ff -s ours side"),
        "rebasing": ("under_way", "GIT_SEQUENCE_EDITOR='echo break >' git rebase -qi HEAD"),
        "bisecting": ("under_way", "git bisect start"),
        "adrift": ("unlanded", "git checkout -q --detach; touch a; save"),
        "left": ("left_behind", "git checkout -q --detach; touch a; save; git checkout -q left"),
        "reset": ("left_behind", "git checkout -q --detach; touch b; save; git reset -q --hard main"),
        "rebased": ("left_behind", "git checkout -q --detach; touch c; save; git rebase -q main rebased"),
        "back": ("left_behind", "git checkout -q --detach; touch e; save; git reset --hard @~; git switch back"),
        "discarded": ("", "touch d; save; git commit -q --amend -m Again; git reset -q --hard main"),
        "own-ref": ("refs", "git update-ref refs/worktree/keep side"),
        "moved": ("missing", "mv $PWD ../elsewhere"),
        "unlinked": ("unreadable", "rm .git"),
        "default": ("branch", "git checkout -q --ignore-other-worktrees main"),
        "shell": ("process", "true"),
        "editor": ("process", "true"),
        "here": ("current", "true"),
    }
    rules = ".qwen-session\ndata/\nnotes/*\n[Cc]overage/*\n"
    s.project.add({".gitignore": ".worktrees/\ndist/\n*.log\n.env\n__pycache__/\n" + rules, "build/make.sh": "make\n"})
    s.project.run("echo KEY=1 > .env; git branch side $(git commit-tree -p @ -m Side @^{tree})")
    s.project.run(VERBS + "\n".join(f"tree {name}\n(cd .worktrees/{name}; {one[1]})" for name, one in stories.items()))
    s.project.run("git config status.showUntrackedFiles no")
    trees = s.project.path / ".worktrees"
    os.chdir(trees / "here/build")
    with (trees / "editor/tax.py").open() as file:
        sleepers = [subprocess.Popen(["sleep", "60"], cwd=trees / "shell/build")]
        sleepers.append(subprocess.Popen(["sleep", "60"], cwd="/", stdin=file))
    try:
        assert reasons(ctl, "--yes") == {name: reason for name, (reason, _) in stories.items()} | {"inner": "locked"}
    finally:
        for sleeper in sleepers:
            sleeper.kill()
            sleeper.wait()
    gone = {name for name, (reason, _) in stories.items() if not reason}
    assert stories.keys() - set(os.listdir(trees)) == {*gone, "moved"}
    assert (s.project.path / ".env").exists()


def test_a_submodule_keeps_it_and_no_program_of_the_repository_runs(s, ctl):
    s.project.run(
        VERBS + f"git -c protocol.file.allow=always submodule -q add {s.project.origin} lib\n"
        "echo '* filter=spy' > .gitattributes; save; tree unused; at unused 'touch -t 200101010000 tax.py'\n"
        "for name in used put-away; do tree $name\n"
        "at $name 'git -c protocol.file.allow=always submodule -q update --init; cd lib; touch a; save; "
        "git branch mine; git checkout -q HEAD~'; done; at put-away 'git submodule -q deinit lib'"
    )
    spy = s.project.write(s.product.home / "hooks/reference-transaction", "#!/bin/sh\ntouch ~/ran; cat\n")
    s.project.run(f"git config filter.spy.clean {spy}; git config core.fsmonitor {spy}")
    s.project.run(f"git config core.hooksPath {spy.parent}")
    assert reasons(ctl, "--yes") == {"unused": "", "used": "submodule", "put-away": "submodule"}
    assert not (s.product.home / "ran").exists() and not (s.project.path / ".worktrees/unused").exists()


def test_what_happens_after_the_look_is_not_lost(s, ctl, monkeypatch):
    s.project.run(VERBS + "for name in ignored committed last-moment branch; do tree $name; done")
    first_remove, worktrees_of = removal.remove, removal.worktrees_of

    def after_the_first_look(survey, found):
        script = {"ignored": "touch late.log", "committed": "touch a; save"}.get(found.tree.branch, "true")
        s.project.run(VERBS + script, cwd=found.tree.path)
        look = survey.look

        def then_write(**options):
            findings = look(**options)
            if found.tree.branch == "last-moment":
                s.project.run("git config status.showUntrackedFiles no; touch late", cwd=found.tree.path)
            return findings

        with mock.patch.object(survey, "look", then_write):
            return first_remove(survey, found)

    def before_the_branch_goes(git):
        s.project.run("git update-ref refs/heads/branch $(git commit-tree -p @ -m Late @^{tree})")
        return worktrees_of(git)

    monkeypatch.setattr(prune, "remove", after_the_first_look)
    monkeypatch.setattr(removal, "worktrees_of", before_the_branch_goes)
    code, output = ctl("prune", "--yes", "--json")
    found = by_folder(output)
    assert {name: [reason["kind"] for reason in one["reasons"]] for name, one in found.items()} == {
        "ignored": ["ignored"],
        "committed": ["unlanded"],
        "last-moment": ["refused"],
        "branch": [],
    }
    assert (code, found["branch"]["removed"], found["branch"]["branch_removed"]) == (2, True, False)
    assert s.project.run("git log -1 --format=%s branch") == "Late"
    assert sorted(os.listdir(s.project.path / ".worktrees")) == ["committed", "ignored", "last-moment"]


def test_odd_names_are_shown_safely_and_the_printed_command_restores_them(s, ctl):
    names = {"a": "two words", "b": "new\nline\n", "c": "\x1b[31mred", "d$(id)'": "-f", "é": "ü"}
    for branch, folder in names.items():
        subprocess.run(["git", "worktree", "add", "-qb", branch, f"./{folder}"], env=s.product.env, check=True)
    listed = s.project.run("git config branch.a.remote origin; git worktree list --porcelain")
    assert "\x1b" not in ctl("worktrees")[1]
    assert "5 of 5 worktrees can go" in ctl("prune")[1]
    code, output = ctl("prune", "--yes")
    assert code == 0 and "\x1b" not in output and not any((s.project.path / name).exists() for name in names.values())
    assert s.project.run("git branch; git config branch.a.remote || true") == "* main"
    for line in output.splitlines():
        s.project.run(line.partition("restore: ")[2], cwd=s.product.home)
    assert s.project.run("git worktree list --porcelain") == listed


def test_the_list_names_sessions_and_follows_the_setting(s, ctl):
    s.branch("coupons")
    s.prompt("Add coupons")
    s.edit("coupons.py")
    s.commit()
    s.run("git push -q origin coupons")
    s.project.run(VERBS + "tree by-hand; at by-hand 'touch notes'")
    states = ("live", "dirty", "pushed", "landed")
    found = by_folder(ctl("worktrees", "--json")[1])
    assert [found["coupons"][state] for state in states] == [True, False, True, False]
    assert [found["by-hand"][state] for state in states] == [False, True, True, True]
    assert [one["id"] for one in found["coupons"]["sessions"]] == [s.id] and not found["by-hand"]["sessions"]
    assert "live · pushed · not landed" in (text := ctl("worktrees")[1]) and s.id[:8] in text
    s.project.user_settings('default_branch = "stable"')
    assert reasons(ctl)["by-hand"] == "untracked unknown"
    s.project.run("git branch stable coupons")
    assert by_folder(ctl("worktrees", "--json")[1])["coupons"]["landed"]
    assert reasons(ctl)["coupons"].startswith("session")


def test_a_live_session_keeps_every_worktree_that_it_works_in(s, ctl):
    names = ("made", "tested", "installed", "asked", "read", "printed", "subagent", "finished", "ended", "unused")
    trees = {name: s.project.worktree(name, s.project.path.parent / name) for name in names[1:]}
    s.prompt("Fix the tax")
    s.run("git worktree add -q -b made ../made")
    s.check("cd ../tested && pytest")
    s.run("cd ../installed && true")
    s.run("git -C ../asked status")
    s.run("cat ../printed/tax.py")
    for name in ("subagent", "finished"):
        child = s.subagent(name)
        child.cwd = trees[name]
        child.read("tax.py")
    child.reply()
    s.collect(child)
    other = s.another()
    other.age = 3600
    other.prompt("Look")
    other.run("cd ../ended && true")
    other.exit()
    with s.product.daemon():
        assert reasons(ctl)["read"] == ""
        s.read("../read/tax.py")
        assert reasons(ctl, "--yes") == {name: "" if name in names[-3:] else "session" for name in names}


def test_an_unfinished_cherry_pick_keeps_it_whatever_the_formats(s, ctl):
    """A git that knows no reftable ignores that variable."""
    s.project.run(
        VERBS + "GIT_DEFAULT_REF_FORMAT=reftable git init -q -b main --object-format=sha256 ~/new; cd ~/new\n"
        "echo .worktrees > .gitignore; save; work done 'touch a'; squash done; tree picking\n"
        "at picking 'git cherry-pick done || true'"
    )
    assert reasons(ctl, str(s.product.home / "new")) == {"done": "", "picking": "under_way"}


def test_a_bare_repository_and_wrong_usage(s, ctl):
    bare = s.project.origin
    s.project.run("git worktree add -q ../main main; git worktree add -q ../done; git worktree add -q ../env", bare)
    s.project.write(bare.parent / "env/run.log", "")
    assert reasons(ctl, str(bare), "--yes") == {"main": "branch", "done": "", "env": "ignored"}
    assert s.project.run("git branch --format='%(refname:short)'", bare).split() == ["env", "main"]
    assert "has no linked worktrees" in ctl("prune", "--yes")[1]
    for arguments, message in (
        (["prune", str(s.product.home)], "not in a git repository"),
        (["worktrees", "nowhere"], "nowhere is not a folder"),
        (["prune", "", "--yes"], "is not a folder"),
        (["--host", "dev", "prune", "--yes"], "--host goes only with"),
    ):
        with pytest.raises(Failure, match=message):
            ctl(*arguments)


def test_an_agents_shared_server_does_not_keep_the_worktree_where_it_started(s):
    commands = {
        "daemon": "/opt/bin/codex app-server --listen unix --managed-daemon",
        "host": "/opt/bin/codex-code-mode-host --listen stdio",
        "editor": "/opt/bin/codex app-server",
        "grep": "grep codex app-server --managed-daemon",
    }
    with ExitStack() as running:
        for name, command in commands.items():
            tree = s.project.worktree(name)
            stand_in = subprocess.Popen([command], executable="cat", cwd=tree, stdin=subprocess.PIPE)
            running.enter_context(stand_in)
        printed = s.product.ctl("prune", str(s.project.path)).stdout
    assert sorted(re.findall(r"^can go +(\w+)", printed, re.M)) == ["daemon", "host"]


def test_naming_one_worktree_leaves_the_others(s, ctl):
    s.project.run(f"{VERBS} work a 'touch a'; squash a; work b 'touch b'; squash b; git push -q")
    assert reasons(ctl, ".") == {"a": "", "b": ""}
    assert reasons(ctl, ".worktrees/a/", "--yes") == {"a": ""}
    assert os.listdir(s.project.path / ".worktrees") == ["b"]


def test_a_worktree_may_be_named_by_its_branch(s, ctl, monkeypatch):
    s.project.run("mkdir docs; git worktree add -b fix/tax .worktrees/a; git worktree add -b docs .worktrees/b")
    assert [*reasons(ctl, "fix/tax")] == ["a"]
    for name, problem in (("docs", "a worktree's branch too"), ("main", "is not a folder"), ("a", "is not a folder")):
        with pytest.raises(Failure, match=problem):
            ctl("prune", name, "--yes")
    monkeypatch.chdir(".worktrees/a")
    assert [*reasons(ctl, "fix/tax")] == ["a"]


def test_global_config_that_a_variable_names_is_followed(s, ctl):
    s.project.run(VERBS + "tree built; at built 'mkdir node_modules; touch node_modules/a.js'")
    s.project.write(ignore := s.product.home / "ignore", "node_modules\n")
    s.project.write(config := s.product.home / "config", f"[core]\nexcludesFile = {ignore}\n")
    assert reasons(ctl) == {"built": "untracked"}
    s.product.env["GIT_CONFIG_GLOBAL"] = str(config)
    assert reasons(ctl) == {"built": ""}


def test_what_a_filter_keeps_out_of_commits_keeps_it(s, ctl):
    s.project.run(
        VERBS + "git config filter.strip.clean 'sed /^OUT/d'; echo '*.ipynb filter=strip' > .gitattributes; save\n"
        "work plain 'echo code > a.ipynb'; work output 'printf \"code\\nOUT\\n\" > b.ipynb'\n"
        "git merge -q plain output; at output 'touch -t 200101010000 b.ipynb; git status'"
    )
    assert reasons(ctl) == {"plain": "", "output": "modified"}
    s.project.run("ln -sf .worktrees/output/b.ipynb b.ipynb")  # a link is no copy
    assert reasons(ctl)["output"] == "modified"


def test_a_script_that_runs_from_it_and_a_release_branch_keep_it(s, ctl):
    s.project.run(VERBS + "tree release/2.1; work served 'echo read line > serve'; git merge -q served")
    script = s.project.path / ".worktrees/served/serve"
    with subprocess.Popen(["cat", script, "-"], cwd="/", stdin=subprocess.PIPE, stdout=subprocess.DEVNULL):
        assert reasons(ctl) == {"2.1": "branch", "served": "process"}
