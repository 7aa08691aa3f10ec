"""What sessions do to each other: conflicts, shared checkouts and settled failures."""

import pytest

from slated.text import short_id
from tests.support.claude import Claude
from tests.support.codex import Codex
from tests.support.product import Has
from tests.support.project import MINUTE, on
from tests.support.review import review
from tests.support.rewriting import substitute

PRICES = "".join(f"PRICE_{number} = {number}\n" for number in range(30))


def reprice(s, branch, number, path="prices.py"):
    """A new session changes one line, in a worktree of its own."""
    one = s.another()
    one.branch(branch)
    one.prompt(f"Work on {branch}")
    one.run(f"sed -i 's/^PRICE_{number} = .*/PRICE_{number} = \"{branch}\"/' {path}")
    one.reply()
    return one


def texts(s):
    return [flag["text"] for flag in review(s)["flags"]]


def test_a_conflict_is_told_from_the_edit_to_the_merge(s):
    s.project.add({"prices.py": PRICES})
    sale, coupons, tax = reprice(s, "sale", 7), reprice(s, "coupons", 7), reprice(s, "tax", 25)
    before = s.project.run("find .git -type f | sort")
    assert (texts(sale), texts(tax)) == (["conflicts with coupons: prices.py"], [])
    review(coupons, group="review", flags=["conflict"])
    assert [one["body"] for one in sale.expect()["notices"] if one["kind"] == "conflict"] == texts(sale)
    meetings = {one["name"]: one["files"][0] for one in s.product.get(f"/v1/sessions/{sale.id}")["details"]["meetings"]}
    assert meetings["tax"]["conflicts"] is False
    assert meetings["coupons"]["clashes"] == [
        {"line": 8, "text": 'PRICE_7 = "sale"', "other_line": 8, "other_text": 'PRICE_7 = "coupons"'}
    ]
    assert 'prices.py:8 in sale\n│ PRICE_7 = "sale"' in s.product.text(f"/v1/sessions/{coupons.id}")
    answer = s.product.get("/v1/conflicts")
    assert [(one["work"]["name"], one["other"]["name"]) for one in answer["conflicts"]] == [("coupons", "sale")]
    assert [one["name"] for one in answer["order"]] == ["tax", "sale"]
    assert [one["why"] for one in answer["held_back"]] == ["conflicts with sale"]
    assert s.project.run("find .git -type f | sort") == before

    s.project.run("git commit -qam Sale && git push -q origin HEAD:main", sale.cwd)
    assert (texts(sale), texts(coupons)) == ([], ["conflicts with main: prices.py"])
    review(coupons, group="fix", verdict="yes", next=Has("bring in main"))
    audit = s.product.text(f"/v1/sessions/{coupons.id}/audit")
    assert [audit] * 2 == [
        Has("it conflicts with main: prices.py"),
        Has("merging needs the conflict with main resolved"),
    ]
    s.project.run("git commit -qam Coupons && ! git merge -q origin/main && git checkout -q --ours .", coupons.cwd)
    assert "conflict" not in [flag["kind"] for flag in review(coupons)["flags"]]
    s.project.run("git commit -qam Merge", coupons.cwd)
    review(coupons, group="review", flags=[])


def test_a_conflict_is_pushed_when_either_side_or_the_default_branch_changes(s):
    s.project.add({"prices.py": PRICES})
    sale = reprice(s, "sale", 7)
    with s.product.daemon() as daemon:
        stream = daemon.subscribe()

        def expect(*flags):
            stream.until(lambda: tuple(flag["text"] for flag in stream.sessions[sale.id]["review"]["flags"]) == flags)

        coupons = reprice(s, "coupons", 7)
        expect("conflicts with coupons: prices.py")
        s.project.run("git commit -qam Coupons && git push -q origin HEAD:main", coupons.cwd)
        expect("conflicts with main: prices.py")
        s.project.run("git checkout -q prices.py", sale.cwd)
        expect()


def test_a_stacked_branch_and_a_union_file_conflict_with_nothing(s):
    s.project.add({"prices.py": PRICES, "NEWS": PRICES, ".gitattributes": "NEWS merge=union\n"})
    top = s.another()
    top.branch("top")
    base = reprice(s, "base", 7)
    base.commit()
    base.reply()
    s.project.run("git merge -q base", top.cwd)
    top.prompt("Go further")
    top.run("sed -i s/base/top/ prices.py")
    top.commit("Go further")
    top.reply()
    assert texts(top) == texts(base) == []
    assert [one["name"] for one in s.product.get("/v1/conflicts")["order"]] == ["base", "top"]
    assert texts(reprice(s, "one", 3, "NEWS")) == texts(reprice(s, "two", 3, "NEWS")) == []


def test_a_branch_that_is_stacked_on_unfinished_work_says_so(s):
    top = s.another()
    top.branch("top")
    s.branch("base")
    s.prompt("Fix the total")
    s.edit()
    s.commit("Half of it")
    top.prompt("Add the tax")
    top.edit("tax.py")
    top.commit("Tax")
    top.reply()
    assert s.product.get("/v1/conflicts")["warnings"] == []
    s.project.run("git merge -q --no-edit base", top.cwd)
    assert s.product.get("/v1/conflicts")["warnings"] == ["top also brings commits of base, which is not finished."]


@pytest.mark.parametrize("attribute", ["binary", "-merge", "merge=binary"])
def test_distant_lines_conflict_in_a_file_that_git_never_merges(s, attribute):
    s.project.add({"prices.py": PRICES, ".gitattributes": f"prices.py {attribute}\n"})
    reprice(s, "sale", 1)
    assert texts(reprice(s, "tax", 9)) == ["conflicts with sale: prices.py"]


def test_an_uncommitted_rename_merges_and_a_deletion_does_not(s):
    s.project.add({"prices.py": PRICES})
    sale = reprice(s, "sale", 7)
    s.branch("tidy")
    s.prompt("Tidy up")
    s.run("git mv prices.py costs.py")
    assert texts(sale) == []
    s.run("rm costs.py")
    assert texts(sale) == ["conflicts with tidy: prices.py"]


def test_an_agent_asks_who_else_changes_its_files(s):
    s.project.add({"shop/prices.py": PRICES})
    sale = reprice(s, "sale", 7, "shop/prices.py")

    def changing(path, **asker):
        found = s.product.get("/v1/conflicts", path=str(s.project.path / path), **asker)["changing"]
        return [(one["work"]["name"], one["files"], one["same_checkout"]) for one in found]

    assert changing("shop") == changing("") == changing("shop/prices.py") == [("sale", ["shop/prices.py"], False)]
    assert changing("cart.py") == changing("shop", hint=sale.id) == []


def test_ids_that_open_with_the_time_are_named_at_more_length():
    ids = ["01a2cf43-2ec6-76e3-9150-b2a6bd4dcdb2", "1762e9ce-3951-4a7a-831a-28320944a9b6", "ses_4c1f09aa2ffeQ1"]
    assert [*map(short_id, ids)] == ["01a2cf43-2ec6", "1762e9ce", "ses_4c1f09aa"]


@on(Claude, Codex)
def test_two_live_sessions_share_a_checkout(s):
    other = s.another()
    for one in (s, other):
        one.prompt("Fix the total")
        one.edit()
    assert texts(s) == [f"shares cart.py with session {other.id[:8]}"]
    other.reply()
    other.exit()
    s.product.ahead = MINUTE
    assert texts(s) == texts(other) == []


@on(Claude)
def test_a_fork_shares_a_file_only_once_both_have_edited_it_since(s):
    s.prompt("Fix the total")
    s.edit()
    s.reply()
    fork = s.fork()
    fork.prompt("Round it too")
    fork.edit()
    assert texts(s) == texts(fork) == []
    s.prompt("Add the tax")
    s.edit()
    assert texts(s) == [f"shares cart.py with session {fork.id[:8]}"]


def test_a_later_pass_on_its_branch_settles_a_failure(s):
    s.branch("total")
    s.age = 10 * MINUTE
    s.prompt("Fix the total")
    s.edit()
    s.commit()
    s.check(ok=False)
    s.reply("It still fails.")
    s.exit()
    elsewhere, heir = s.another(), s.another()
    heir.cwd = s.cwd
    elsewhere.prompt("Run the tests")
    elsewhere.check()
    heir.prompt("Make the tests pass")
    heir.check("ruff check")

    def pending():
        (project,) = s.product.get("/v1/today")["projects"]
        return [reason["kind"] for one in project["pending"] if one["id"] == s.id for reason in one["reasons"]]

    review(s, group="fix", checks="failed")
    assert pending() == ["failed_check", "unlanded"]
    heir.check()
    review(s, group="review", checks="passed", verdict="yes")
    s.expect(word="Check failed", check_tone="accent", now="pytest failed, and passed in a later session")
    assert pending() == ["unlanded"]


def test_an_indent_conflicts_and_holds_back_the_branch_that_another_session_went_on_with(s):
    s.project.add({"prices.py": PRICES})
    s.branch("sale")
    s.prompt("Indent it")
    substitute(s, "prices.py", "PRICE_7 =", "    PRICE_7 =")
    s.reply()
    heir = s.another()
    heir.cwd = s.cwd
    heir.prompt("Go on")
    heir.edit("tax.py")
    heir.reply()
    s.project.run("sed -i 's/= 7/= 70/' prices.py && git commit -qam Seventy")
    answer = s.product.get("/v1/conflicts")
    assert texts(s) == ["conflicts with main: prices.py"]
    assert (answer["order"], [one["why"] for one in answer["held_back"]]) == ([], ["conflicts with main"])


def test_a_conflict_follows_the_attributes_that_no_commit_holds(s):
    s.project.add({"prices.py": PRICES})
    sale, _ = reprice(s, "sale", 7), reprice(s, "coupons", 7)
    for file in (s.project.path / ".git/info/attributes", s.product.home / ".config/git/attributes"):
        assert texts(sale) == ["conflicts with coupons: prices.py"]
        s.project.write(file, "prices.py merge=union\n")
        assert texts(sale) == []
        file.unlink()


def test_a_mistyped_path_is_no_all_clear(s):
    reprice(s, "sale", 7, "cart.py").edit("new.py")

    def warnings(path):
        return s.product.get("/v1/conflicts", path=str(s.project.path / path))["warnings"]

    assert warnings("cart.py") == warnings("new.py") == []
    assert warnings("sale") == [Has("sale: there is no such file or folder")]
    assert warnings("../cart.py") == [Has("is in no git repository")]


def test_a_mistyped_default_branch_is_no_all_clear(s):
    s.project.add({"prices.py": PRICES, ".slate/config.toml": 'default_branch = "mian"\n'})
    for branch in ("sale", "coupons"):
        reprice(s, branch, 7).commit()
    mistyped = Has('default_branch is "mian", and the repository has no such branch')
    assert s.product.get("/v1/sessions")["warnings"] == [mistyped]
    assert [one["kind"] for one in s.product.get("/v1/doctor")["problems"]] == ["settings"]
    assert sorted(s.product.get("/v1/conflicts")["warnings"]) == [
        mistyped,
        Has("coupons is left out. The repository has no mian branch."),
        Has("sale is left out"),
    ]
    assert s.product.ctl("conflicts").stdout.startswith("No conflicts in the work that could be compared.\n")


@pytest.mark.parametrize(
    ("request_", "is_for_a_release"),
    [
        ("gh pr create --base release/2.1", True),
        ("glab mr create -b 1.x", True),
        ("gh pr create --base support/4521-login-bug", False),
        ("gh pr create --base coupons", False),
        ("gh pr create --fill", False),
    ],
)
def test_request_for_a_release_branch_is_not_merged_with_the_default_one(s, request_, is_for_a_release):
    s.project.add({"prices.py": PRICES})
    fix = reprice(s, "fix", 3)
    fix.commit()
    fix.pretend(request_, "https://github.com/acme/shop/pull/7\n")
    fix.reply()
    s.project.run("sed -i 's/= 3$/= 4/' prices.py && git commit -qam Four")
    assert texts(fix) == ([] if is_for_a_release else ["conflicts with main: prices.py"])
    assert s.product.get("/v1/conflicts")["warnings"] == [Has("Its pull request is for")] * is_for_a_release
