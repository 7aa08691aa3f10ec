"""Sessions that work with the real jj, with and without a `.git` beside it."""

import pytest

from tests.support.product import Has
from tests.support.programs import needs
from tests.support.review import still_open

pytestmark = needs("jj")
colocated = pytest.mark.parametrize("layout", ["--colocate"])


@pytest.fixture(params=["--colocate", "--no-colocate"])
def layout(request):
    return request.param


@pytest.fixture(autouse=True)
def edited(s, layout):
    s.cwd = s.product.home / "clone"
    s.product.env |= {"JJ_USER": "Dev", "JJ_EMAIL": "dev@example.com"}
    s.project.user_settings('ci = "none"')
    s.project.run(f"jj git clone {layout} {s.project.origin} {s.cwd}")
    s.prompt("Fix the total")
    s.edit()


def others_push(s, file):
    s.project.run(f"echo other >> {file} && git add . && git commit -qm Other && git push -q")


def test_from_a_commit_to_landing(s):
    s.run("jj status; jj commit --no-such-option", ok=False)
    s.expect(landed=False)
    s.run("jj commit -m 'Fix the total' && jj new main")
    s.expect(landed=False, project="clone", build_detail=Has("committed"))
    s.run("""jj new 'subject(glob:"Fix*")'""")
    s.edit("tax.py")
    s.run("jj squash && jj git push --named fee=@-")
    s.expect(landed=False, build_detail=Has("pushed fee"))
    assert Has("not ") not in still_open(s, land="1")
    s.run("jj bookmark set main -r @- && jj git push -b main")
    s.expect(landed=True, landed_on="origin")


def test_push_with_no_bookmark_sends_nothing(s):
    s.run("jj describe -m Fix && jj new")
    s.run("jj git push")
    s.reply("Fixed and pushed.")
    assert still_open(s) == [Has("no push was seen to succeed")]


def test_described_work_is_pushed_only_as_far_as_its_bookmark(s):
    s.run("jj describe -m Fix && jj git push --named fix=@ && jj new")
    s.reply("Fixed and pushed.")
    assert still_open(s, land="1") == []
    assert "committed on fix but not landed" in s.product.text("/v1/today")
    s.prompt("Now the tax")
    s.edit("tax.py")
    s.run("jj describe -m Tax && jj new && jj git push -b fix")
    s.reply()
    assert s.view("audit", land="1")["verdict"] == "no"


@pytest.mark.parametrize("rewrite", ["jj git fetch && jj rebase -d main", "jj describe @- -m Better"])
def test_commit_that_was_rewritten_before_its_push(s, rewrite):
    others_push(s, "notes.txt")
    s.run("jj commit -m Fix")
    s.run(rewrite)
    s.run("jj git push --named fix=@-")
    s.reply("Fixed and pushed.")
    assert still_open(s, land="1") == []


def test_pass_on_the_trunk_says_nothing_of_its_work(s):
    s.check(ok=False)
    s.run("jj describe -m Fix && jj bookmark create fix -r @ && jj new main")
    s.check()
    s.run("jj edit fix")
    s.expect(check_result="failed")
    s.check()
    s.expect(check_result="passed")


def test_edit_in_the_working_copy_is_in_the_diff(s):
    assert [file["path"] for file in s.view("diff")["files"]] == ["cart.py"]


def test_restore_takes_a_pass_back(s):
    s.check()
    s.run("jj restore")
    s.reply("All tests pass.")
    assert still_open(s) == [Has("cart.py was edited after the last pass")]


@colocated
def test_rebase_that_leaves_a_conflict_is_open(s):
    others_push(s, "cart.py")
    s.run("jj commit -m Fix")
    s.run("jj git fetch && jj rebase -d main")
    s.reply()
    assert still_open(s) == ["its commit has unresolved conflicts"]
    s.prompt("Take theirs")
    s.run("jj restore --from main && jj squash")
    s.reply()
    assert still_open(s) == []


@colocated
def test_sibling_bookmarks_of_one_checkout_conflict(s):
    s.run("jj commit -m One && jj bookmark create one -r @-")
    s.reply()
    other = s.another()
    other.cwd = s.cwd
    other.prompt("Fix it another way")
    other.run("jj new main")
    other.edit(text="OTHER = 2\n")
    other.run("jj commit -m Two")
    other.reply()
    assert [flag["kind"] for flag in s.product.get(f"/v1/sessions/{s.id}")["review"]["flags"]] == ["conflict"]


def test_line_that_is_changed_again_and_absorbed(s):
    s.edit(text="FEE = 1\n")
    s.run("jj commit -m Fix && jj git push --named fix=@-")
    s.run("sed -i 's/FEE = 1/FEE = 2/; /^[^F]/d' cart.py")
    s.run("jj squash --into fix && jj git push -b fix")
    s.reply("Fixed and pushed.")
    assert still_open(s) == []


def test_pass_on_a_trunk_that_has_its_work_counts(s):
    s.check(ok=False)
    s.run("jj commit -m Fix && jj bookmark set main -r @- && jj new main")
    s.check()
    s.run("jj git push")
    s.expect(check_result="passed", landed=True)


def test_failure_on_the_trunk_after_its_push_is_not_its_own(s):
    s.check()
    s.run("jj commit -m Fix && jj git push --named fix=@- && jj new main")
    s.check(ok=False)
    s.expect(check_result="passed")


@pytest.mark.parametrize("hidden", ["--quiet", "2>&1 | tail -1"])
def test_push_of_the_working_copy_whose_report_is_cut(s, hidden):
    s.run(f"jj describe -m Fix && jj git push --named fix=@ {hidden}")
    s.reply("Fixed and pushed.")
    assert still_open(s) == []
