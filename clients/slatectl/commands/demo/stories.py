"""The samples: a morning's sessions in a small shop's repository, one in every state."""

import time
from pathlib import Path
from typing import TypeVar

from slatectl.commands.demo.writers import ClaudeSample, CodexSample, Sample, shell, write

S = TypeVar("S", bound=Sample)

_FILES = {
    "cart.py": "def total(prices):\n    return sum(prices)\n",
    "tax.py": "RATE = 20\n",
    "tests/test_stock.py": "def test_sold_out():\n    assert left(0) == 0\n",
    ".claude/skills/ship/SKILL.md": "---\nflow: overview plan edit check land\n---\n",
    ".agents/skills/ship/SKILL.md": "---\nflow: overview plan edit check land\n---\n",
    ".claude/skills/research/SKILL.md": "---\nflow: asked published decided\n---\n",
    "docs/briefs/coupons.md": "# Coupons stack with sale prices\n\n## Done when\n\n"
    "- [x] A coupon applies after the sale price\n- [x] Two coupons are refused\n- [ ] The receipt shows both\n",
}
_PASSED = "===== 48 passed in 2.31s ====="
_FAILED = "FAILED tests/test_tax.py::test_reduced_rate - assert 7.0 == 5.5\n===== 1 failed, 47 passed in 2.40s ====="


class _Shop:
    def __init__(self, home: Path, pid: int) -> None:
        self.home, self.pid, self.path = home, pid, home / "shop"
        for name, text in _FILES.items():
            write(self.path / name, text)
        setup = "git init -qb main && git add -A && git commit -qm 'Open the shop' && git init -q --bare ../origin.git"
        setup += ' && git remote add origin "$PWD/../origin.git" && git push -q origin main'
        shell(setup, self.path, time.time() - 1e6)

    def session(self, agent: type[S], branch: str, minutes_ago: float) -> S:
        folder = self.home / "worktrees" / branch.replace("/", "-")
        shell(f"git worktree add -qb {branch} ../worktrees/{folder.name}", self.path, time.time() - 1e5)
        return agent(self.home, folder, branch, minutes_ago)


def tell_stories(home: Path, pid: int) -> None:
    """`pid` is a live process that stands in for the agents."""
    shop = _Shop(home, pid)
    for story in (_need_you, _finished, _to_fix, _to_review, _under_way, _ended):
        story(shop)


def _need_you(shop: _Shop) -> None:
    s = shop.session(ClaudeSample, "coupons", 9)
    s.prompt("/ship docs/briefs/coupons.md")
    s.run("cat docs/briefs/coupons.md cart.py")
    s.edit("coupons.py", "def apply(price, coupon):\n    return price - coupon\n")
    s.run("pytest -q 2>&1 | tail -3", _FAILED.replace("tax", "coupons"))
    s.edit("receipt.py", "SHOW_COUPONS = True\n")
    s.replace("cart.py", "sum(prices)", "sum(map(discounted, prices))")
    s.run("pytest -q 2>&1 | tail -3", _PASSED)
    s.git("git add -A && git commit -qm 'Stack coupons with sale prices'")
    s.start("git fetch origin\ngit rebase origin/main\ngit push origin HEAD:main")
    s.register(shop.pid, "waiting", "permission prompt")

    s = shop.session(ClaudeSample, "search-index", 3)
    s.prompt("Make product search ignore accents")
    s.run("rg -n search .")
    s.edit("search.py", "import unicodedata\n")
    s.reply("API Error: Request rejected (429) · Rate limit exceeded", isApiErrorMessage=True)
    s.register(shop.pid, "idle")

    s = shop.session(ClaudeSample, "payments", 24)
    s.prompt("/research which payment provider suits small refunds")
    s.edit("docs/providers.md", "# Providers\n")
    s.reply("The comparison is in docs/providers.md. Do fees or payout speed matter more?")
    s.register(shop.pid, "idle")


def _finished(shop: _Shop) -> None:
    c = shop.session(CodexSample, "tax-rates", 12)
    c.prompt("$ship add the reduced tax rate for books")
    c.run("cat tax.py")
    c.edit("rates.py", "BOOKS = 7\n")
    c.run("pytest -q 2>&1 | tail -3", _FAILED)
    c.reply("Done. The reduced rate is in, and the tests look good.")

    s = shop.session(ClaudeSample, "fix/12-cart-total", 22)
    s.prompt("/ship the cart total is off by a cent")
    s.run("cat cart.py tax.py")
    s.call("TaskCreate", subject="Round once, at the end")
    s.finish("Task #1 created successfully: Round once, at the end")
    s.edit("money.py", "def rounded(amount):\n    return round(amount, 2)\n")
    s.run("ruff check . && pytest -q", _PASSED)
    s.git("git add -A && git commit -m 'Round the total once'")
    s.git("git push origin HEAD:main")
    s.call("TaskUpdate", taskId="1", status="completed")
    s.finish()
    s.reply("The total now rounds once, at the end.")
    s.register(shop.pid, "idle")


def _to_fix(shop: _Shop) -> None:
    s = shop.session(ClaudeSample, "shipping", 15)
    s.prompt("/ship free shipping over 50 euros")
    s.edit("shipping.py", "FREE_FROM = 50\n")
    s.reply("Shipping is free over 50 euros. All tests pass.")
    s.register(shop.pid, "idle")

    s = shop.session(ClaudeSample, "refunds", 18)
    s.prompt("/ship refund part of an order")
    s.git("git merge -q --ff-only origin/main")
    s.edit("refunds.py", "PARTIAL = True\n")
    s.run("pytest -q 2>&1 | tail -3", _FAILED.replace("tax", "refunds").replace("reduced_rate", "partial"))
    s.git("git add -A && git commit -m 'Refund part of an order'")
    s.git("git push origin HEAD:main")
    s.reply("Partial refunds are on main.")
    s.register(shop.pid, "idle")

    s = shop.session(ClaudeSample, "invoices", 28)
    s.prompt("/ship number the invoices by year")
    s.edit("invoices.py", "PATTERN = '{year}-{number}'\n")
    s.run("pytest -q", _PASSED)
    s.git("git add -A && git commit -m 'Number invoices by year'")
    s.git("git push -u origin invoices")
    s.run("gh pr checks", "test\tfail\t1m2s\thttps://ci.example.com/runs/7", 1)
    s.reply("The branch is pushed.")
    s.register(shop.pid, "idle")


def _to_review(shop: _Shop) -> None:
    s = shop.session(ClaudeSample, "stock", 33)
    s.prompt("/ship allow orders of sold-out items")
    s.edit("stock.py", "BACKORDERS = True\n")
    s.run("pytest -q", _FAILED.replace("tax", "stock").replace("reduced_rate", "sold_out"), 1)
    s.replace("tests/test_stock.py", "def test_sold_out", "@pytest.mark.skip\ndef test_sold_out")
    s.run("pytest -q", _PASSED.replace("48 passed", "47 passed, 1 skipped"))
    s.reply("Sold-out items can be ordered.")
    s.register(shop.pid, "idle")

    s = shop.session(ClaudeSample, "wishlist", 41)
    s.prompt("/ship add a wishlist")
    s.edit("wishlist.py", "WISHES = {}\n")
    s.replace("cart.py", "sum(prices)", "sum(prices) - wished(prices)")
    s.run("pytest -q", _PASSED)
    s.git("git add -A && git commit -m 'Add a wishlist'")
    s.git("git push -u origin wishlist")
    s.reply("The wishlist is pushed.")
    s.register(shop.pid, "idle")


def _under_way(shop: _Shop) -> None:
    c = shop.session(CodexSample, "csv-export", 4)
    c.prompt("$ship export orders as CSV")
    c.call("update_plan", plan=[{"step": "Write the exporter"}, {"step": "Test it"}])
    c.finish()
    c.edit("export.py", "import csv\n")
    c.start("pytest tests/test_export.py")

    s = shop.session(ClaudeSample, "slow-checkout", 2)
    s.prompt("Why is the checkout page slow?")
    s.run("cat cart.py tax.py")
    s.start("rg -n 'SELECT' .")
    s.register(shop.pid, "busy")

    s = shop.session(ClaudeSample, "staging", 7)
    s.prompt("Turn on the new receipts in staging")
    s.edit("staging.toml", "receipts = true\n")
    s.start("until curl -sf localhost:8080/health; do sleep 5; done")
    s.register(shop.pid, "busy")


def _ended(shop: _Shop) -> None:
    c = shop.session(CodexSample, "gift-cards", 190)
    c.prompt("$ship let customers pay with gift cards")
    c.edit("gifts.py", "BALANCES = {}\n")
    c.run("pytest -q", _PASSED)
    c.git("git add -A && git commit -m 'Add gift cards'")
    c.reply("Gift cards are committed.")

    s = shop.session(ClaudeSample, "question", 300)
    s.prompt("How is tax worked out?")
    s.run("cat tax.py")
    s.reply("It is a flat 20%.")
