"""A slip of typing or pasting reads as the clean file does, or is named."""

import json

import pytest

from slated.base.memo import Files
from slated.workspace.outline import outline
from slated.workspace.settings import PROJECT_KEYS, read_settings
from slated.workspace.skills import parse_skill
from tests.support.product import Has
from tests.test_study import LOG, Topic


def wide(text):
    return "".join(chr(ord(letter) + 0xFEE0) for letter in text)


@pytest.fixture
def topic(tmp_path):
    return Topic(tmp_path)


@pytest.mark.parametrize("steps", [[0], [], [1, "n/a"], [1, None], [float("nan")], [1.5], [3651], [1] * 21, "1, 3", 7])
def test_unusable_intervals_are_named(topic, steps):
    topic.write("cards/cards.json", '[{"id": "a"}]')
    topic.write("../../settings.json", json.dumps({"cards": {"intervals": steps}}, indent=1))
    assert topic.survey().ignored == [Has('settings.json: line 3: "intervals" must be')]


@pytest.mark.parametrize(("cards", "named"), [({"intervals": ["2", 4.0]}, 0), ({}, 0), (None, 0), ([1, 3], 1)])
def test_cards_setting_is_an_object_or_unset(topic, cards, named):
    topic.write("cards/cards.json", '[{"id": "a"}]')
    topic.write("../../settings.json", json.dumps({"cards": cards}))
    assert len(topic.survey().ignored) == named


@pytest.mark.parametrize(
    "note", ["cle\u0301s", "\x1b[32mclés\x1b[0m", "<b>Clés</b>&nbsp;", "_clés_", wide("cl") + "és"]
)
def test_card_finds_its_unit(topic, note):
    topic.write("progress/log.md", LOG.replace("01 — keys", "01 — clés"))
    topic.write("cards/cards.json", json.dumps([{"id": "a", "note": note}]))
    assert topic.survey().unfinished["01 — clés"][0].detail == "1, 1 due"


@pytest.mark.parametrize("kind", ["Reading.", wide("reading"), "\x1b[1mreading\0"])
def test_activity_kind(topic, kind):
    topic.journal(("start", "09:00"), ("activity", "09:05", {"kind": kind}), ("end", "09:10"))
    assert topic.survey().validated[0].kinds == ["reading"]


def test_pasted_title(topic):
    topic.write("topic.json", json.dumps({"title": "\x1b[32mPlain\xa0SQL\x1b[0m\0"}))
    assert topic.survey().title == "Plain SQL"


@pytest.mark.parametrize("status", ["Approved.", wide("approved"), "**approved**", "approved\n```"])
def test_brief_status(status):
    assert outline(f"---\nstatus: {status}\n---\n# Totals\n").status == "approved"


def test_skill_phrase_has_the_accents_that_a_keyboard_types():
    skill, _ = parse_skill("---\n```yaml\nrun:\n  - send the cafe\u0301\n```\n---\n", "/ship/SKILL.md")
    assert skill.phrases == ("send the café",)


@pytest.mark.parametrize(
    ("text", "slip"),
    [
        ('{\n"order": 1,\n}', "a comma follows the last item"),
        ('{"goals": ["a", ]}', "a comma follows the last item"),
        ("// mine\n{}", "a comment"),
        ("```json\n{}\n```", "code fence"),
        ("{“order”: 1}", "curly quote"),
        ('{"order":\xa01}', "no-break space"),
    ],
)
def test_slip_in_json_is_named(product, topic, text, slip):
    topic.write("topic.json", text)
    assert topic.survey().problem == Has(slip)
    (path := product.home / ".claude/settings.json").parent.mkdir(exist_ok=True)
    path.write_text(text)
    assert product.ctl("setup", "claude").stderr == Has(slip)


@pytest.mark.parametrize(("text", "slip"), [('ci =\xa0"none"', "no-break space"), ("ci = “none”", "curly quote")])
def test_slip_in_toml_is_named(tmp_path, text, slip):
    (path := tmp_path / "config.toml").write_text(text)
    assert read_settings(Files(), str(path), PROJECT_KEYS).problems == (Has(slip),)


def test_setup_shows_escape_sequences_and_keeps_a_last_carriage_return(product):
    (path := product.home / ".bashrc").write_bytes(original := b"\tPS1='\x1b[32m'\r")
    assert product.ctl("setup", "bash").stdout == Has("\tPS1='␛[32m'")
    product.ctl("setup", "bash", "--undo")
    assert path.read_bytes() == original


def test_config_json_has_no_control_characters(product):
    (path := product.home / ".config/slated/config.toml").parent.mkdir(parents=True, exist_ok=True)
    path.write_text('repository_dirs = ["/a\\u009b\\u202e\\u007fb"]')
    printed = product.ctl("config", "--json").stdout
    assert printed.strip().isprintable()
    assert json.loads(printed)["settings"]["repository_dirs"] == ["/a\ufffd\ufffd\ufffdb"]
