"""Edits whose files the command line does not name."""

import pytest

from slated.shell.script import parse
from tests.support.product import Has
from tests.support.review import review, still_open

LOOP = "python3 - <<'E'\nfor p in %s:\n    s = open(p).read()\n    open(p, 'w').write(s.replace('sum', 'add'))\nE"


@pytest.mark.parametrize(
    ("command", "paths"),
    [
        ("git grep -l total | xargs sed -i s/a/b/", ["**"]),
        ("grep -rl a src --include='*.py' | sort | xargs -I{} sed -i '' s/a/b/ {}", ["src/**.py"]),
        ("grep -rl a src/api src/web | xargs perl -pi -e s/a/b/", ["src/**"]),
        ("find docs -name '*.md' -exec sed -i s/a/b/ {} +", ["docs/**.md"]),
        ("find /tmp/copy -type f -exec sed -i s/a/b/ {} +", ["/tmp/copy/**"]),
        ("find $OUT -type f -exec sed -i s/a/b/ {} +", []),
        ("find . -name '*.py' -exec sed -n 1p {} +", []),
        ("sed -i s/a/b/ $(rg -l 'a b' lib 2>/dev/null)", ["lib/**"]),
        ("sed -i s/a/b/ $(mktemp)", []),
        ('for n in 1 2; do sed -i s/a/$n/ "$CONFIG"; done', []),
        ("cat files.txt | xargs sed -i s/a/b/", []),
        ("X=1 | xargs sed -i s/a/b/", []),
        ('grep -rl a lib | while read f; do sed -i s/a/b/ "$f"; done', ["lib/**"]),
        ('for f in a.py lib/*.py; do sed -i s/a/b/ "$f"; done', ["a.py", "lib/*.py"]),
        ("for f in $(git ls-files '*.go'); do sed -i s/a/b/ $f; done", ["**.go"]),
        ("for f in a b; do git mv $f.py lib/${f}.py; done", ["a.py", "lib/a.py", "b.py", "lib/b.py"]),
        ('for d in api web; do for f in a b; do echo x >> "$d/$f"; done; done', ["api/a", "api/b", "web/a", "web/b"]),
        ("for n in {1..3}; do echo x > out$n.txt; done", []),
        ("for f in a b; do [ -s $f ] && continue; rm $f; done", []),
        ("rm lib/{a,b}.py", ["lib/a.py", "lib/b.py"]),
        ("mv cart.{js,ts}", ["cart.js", "cart.ts"]),
        ("rm 'lib/{a,b}.py' lib/{c}.py", ["lib/{a,b}.py", "lib/{c}.py"]),
        ('FILES="a.py b.py"; sed -i s/a/b/ $FILES', ["a.py", "b.py"]),
        ('FILE="my cart.py"; sed -i s/a/b/ "$FILE"', ["my cart.py"]),
        (LOOP % ["docs/a.md", "docs/b.md"], ["docs/**.md"]),
        ("python3 -c \"import sys; s = open('a.py').read(); open(sys.argv[1], 'w').write(s)\"", []),
    ],
)
def test_what_the_command_line_shows(command, paths):
    assert [change.path for _, change in parse(command).changes] == paths


@pytest.fixture
def pushed(s):
    s.branch("total")
    s.prompt("Fix the total")
    s.edit("tax.py")
    s.check()
    s.run("git commit -am Fix && git push -u origin total")
    return s


@pytest.mark.parametrize(
    "command",
    [
        "git grep -l sum | xargs sed -i.log s/sum/add/",
        "find . -name 'c*.py' -exec sed -i.log s/sum/add/ {} +",
        "sed -i.log s/sum/add/ c*.py",
        LOOP % ["cart.py"],
        "git apply ~/add.patch",
    ],
)
def test_bulk_edit_makes_tests_stale_and_is_uncommitted_until_committed(pushed, command):
    s = pushed
    s.project.run(f"sed -i.log s/sum/add/ cart.py && git diff > {s.product.home}/add.patch && git restore .", s.cwd)
    s.run(command)
    s.reply("All tests pass.")
    review(s, checks="stale", delivery="uncommitted")
    assert Has("not committed: cart.py") in still_open(s, land="1")
    assert Has("+++ b/cart.py") == s.product.ctl("diff", s.id).stdout
    s.run("git commit -am Rename && git push")
    s.check()
    s.reply()
    review(s, checks="passed", delivery="pushed")
    s.project.run("git merge -q total")
    s.expect(landed=True)


def test_failure_after_a_bulk_edit_is_its_own(s):
    s.prompt("Rename it")
    s.run("git grep -l sum | xargs sed -i.log s/sum/add/")
    s.check(ok=False)
    s.reply()
    assert Has("pytest failed") in still_open(s)


def test_bulk_edit_that_the_person_lands_is_never_called_unlanded(s):
    s.prompt("Rename it")
    s.run("git grep -l sum | xargs sed -i.log s/sum/add/")
    s.reply()
    s.expect(landed=False)
    s.project.run("git commit -qam Rename && git push -q")
    s.expect(landed=None)


@pytest.mark.parametrize(("pattern", "is_a_change"), [("build dist *.egg-info", False), ("c*.py", True)])
def test_removal_by_a_pattern_counts_if_git_had_such_files(pushed, pattern, is_a_change):
    pushed.run(f"rm -rf {pattern}")
    pushed.reply("All tests pass.")
    review(pushed, checks="stale" if is_a_change else "passed", delivery="uncommitted" if is_a_change else "pushed")


@pytest.mark.parametrize(
    ("script", "text"),
    [
        ("s/def total/def sum/g", "def total"),
        (r"s|\bcart\.totals*|x|", "total"),
        (r"s/\(one\|two\)/x/", ""),
        ("s/one/two/;s/three/four/", ""),
        ("s/total/sum/I", ""),
    ],
)
def test_text_that_every_changed_line_had(script, text):
    ((_, change),) = parse(f"git ls-files | xargs sed -i '{script}'").changes
    assert change.replaced == text


def test_bulk_edit_keeps_its_files_when_they_are_written_again_and_leaves_others_alone(pushed):
    s = pushed
    s.project.run("echo '# mine' >> README.md", s.cwd)
    s.run("git ls-files | xargs sed -i.log s/sum/add/")
    s.reply()
    s.project.run("git stash -q && git stash pop -q && touch -d '1 hour' cart.py", s.cwd)
    assert "its own edits are not committed: cart.py, test_cart.py" in still_open(s, land="1")


def test_bulk_edit_of_documents_leaves_the_tests_fresh(pushed):
    pushed.pretend("grep -rl teh docs/ | xargs sed -i s/teh/the/")
    pushed.reply()
    review(pushed, checks="passed")
