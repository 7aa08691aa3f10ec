"""Study workspaces, on real folders. The time is an input."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest

from slated.study import actions
from slated.study.progress import Progress
from slated.study.report import choices, report
from slated.study.survey import survey_of
from slated.study.typed import StudyError
from tests.support.product import Has

STATUS = "# Status — SQL\n\n- **Current unit:** 02 — joins\n- **Next exam:** —\n\n## Up next\n- [ ] 03 — indexes\n"
LOG = """# Log — SQL

## Reading

| Date | Unit | Summary | Exam (score) |
|---|---|---|---|
| 2026-02-20 | 01 — keys | yes | — |

## Quizzes

| Date | Edges | Attempt |
|---|---|---|
| 2026-02-10 | keys L1 | — |
"""
CARDS = """[
  {"id": "a", "front": "A key?", "note": "Keys › Primary", "flagged": true, "x": {"flagged": true}},
  {"id": "b",   "flagged": true}
]
"""


def time(text):
    return datetime.fromisoformat(text if "-" in text else f"2026-03-02T{text}").timestamp()


NOW = time("2026-03-03T08:00")


class Topic:
    def __init__(self, root, slug="sql"):
        self.path = root / "topics" / slug
        self.write("topic.json", '{"title": "SQL", "goals": ["Read a plan"], "reason": "Slow", "teacher": false}')

    def write(self, name, text="text", at="2026-01-01T00:00"):
        (path := self.path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        os.utime(path, (time(at), time(at)))
        return path

    def journal(self, *lines):
        """Each line is an event, its time, and more fields."""
        records, session = [], None
        for event, at, *more in lines:
            session = f"2026-03-02T{at.replace(':', '')}" if event == "start" else session
            records.append({"id": session, "event": event, "at": f"2026-03-02T{at}", "by": "app", **dict(*more)})
        return self.write("progress/sessions.jsonl", "\n".join(map(json.dumps, records)))

    def records(self):
        return [json.loads(line) for line in (self.path / "progress/sessions.jsonl").read_text().splitlines()]

    def survey(self, now=NOW, apply=False):
        return survey_of(self.path, now, apply=apply)

    def files(self):
        return {path: path.read_bytes() for path in self.path.rglob("*") if path.is_file()}


@pytest.fixture
def topic(product):
    return Topic(product.home)


@pytest.mark.parametrize(
    ("end", "changed", "discrepancies", "end_at"),
    [
        (("09:29", {}), None, [], "09:29"),
        (("09:30", {"by": "hook"}), None, ["late_end"], "09:00"),
        (("09:20", {"outputs": ["x"]}), "09:20:40", [], "09:20"),
        (("09:20", {"outputs": ["x"]}), "09:34", ["later_change"], "09:34"),
        (("09:20", {}), "09:10", ["no_outputs"], "09:10"),
        (("09:20", {}), "08:59", [], "09:20"),
    ],
)
def test_discrepancies_and_the_real_end(topic, end, changed, discrepancies, end_at):
    topic.journal(("start", "09:00"), ("end", *end))
    if changed:
        topic.write("notes/02-joins.md", at=changed)
    before = topic.files()
    assert topic.survey().validated[0].discrepancies == discrepancies
    assert topic.files() == before
    (found,) = topic.survey(apply=True).validated
    fields = {"end_at": f"2026-03-02T{end_at}", "outputs": found.outputs, "note": found.note}
    assert topic.records()[2:] == [
        {"id": found.id, "event": "correct", "at": "2026-03-03T08:00", "by": "agent", **fields}
    ]
    assert (found.note == "checked") == (not discrepancies)
    assert found.feeds_wiki == bool(found.changed_notes) == (changed not in (None, "08:59"))
    after = topic.files()
    assert (topic.survey(apply=True).validated, topic.files()) == ([], after)


def test_window_ends_at_the_next_start_and_validated_sessions_are_left(topic):
    topic.journal(
        *(("start", "06:00"), ("end", "07:00", {"closed_by": "agent", "by": None})),
        *(("start", "09:00"), ("activity", "09:25", {"kind": "reading"}), ("end", "09:25")),
        *(("start", "17:00"), ("activity", "17:40", {"kind": "practice"}), ("end", "19:30", {"by": "hook"})),
    )
    topic.write("exercises/e/attempts/2026-03-02T1800.sql", at="18:00")
    first, second = topic.survey().validated
    assert (first.outputs, first.feeds_wiki, second.real_end) == ([], True, "2026-03-02T18:00")
    assert report([topic.survey(apply=True)], applied=True)[1] == (
        "  25 min of reading on 2026-03-02. 60 min of practice on 2026-03-02: closed by the hook at 19:30,"
        " but the last evidence was at 18:00; 1 changed file was not listed. Fixed."
    )


def test_idle_rule_dates_the_end_at_the_last_line_and_leaves_open_sessions(topic):
    topic.journal(("start", "09:00"), ("activity", "09:20", {"mood": "kept"}))
    assert (topic.survey(time("09:50"), apply=True).open_session, len(topic.records())) == ("2026-03-02T0900", 2)
    assert topic.survey(time("09:51"), apply=True).open_session is None
    assert topic.records()[1]["mood"] == "kept"
    assert topic.records()[2] == {"id": "2026-03-02T0900", "event": "end", "at": "2026-03-02T09:20", "by": "idle"}


def test_activity_opens_a_session_and_end_closes_it(topic):
    topic.journal(("start", "09:00"))
    for _ in range(2):
        assert actions.log_activity(topic.path, "teaching", "joins", time("10:00")) == "2026-03-02T1000"
    topic.write("notes/02-joins.md", at="10:00")
    assert actions.end_session(topic.path, "done", time("10:00")).changed_notes == ["notes/02-joins.md"]
    assert actions.end_session(topic.path, "done", time("10:00")) is None
    assert actions.log_activity(topic.path, "quiz", "", time("10:00")) == "2026-03-02T1000-2"
    told = [(record["event"], record["by"]) for record in topic.records()[1:5]]
    assert told == [("end", "idle"), ("start", "agent"), ("activity", "agent"), ("end", "agent")]
    assert topic.records()[4]["outputs"] == ["notes/02-joins.md"]
    with pytest.raises(StudyError, match="choose from reading"):
        actions.log_activity(topic.path, "napping", "", NOW)


def test_concurrent_commands_open_one_session(product, topic):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda number: product.ctl("study", "activity", "cards", str(number)), range(6)))
    assert [record["event"] for record in topic.records()] == ["start", *["activity"] * 6]


def test_pending_attempts(topic):
    for name in (
        "2026-03-01T0900.json",
        "2026-03-01T0900-p2.webm",
        "2026-02-01T0900.json",
        "2026-02-01T0900.feedback.md",
    ):
        topic.write(f"exams/01-keys/attempts/{name}")
    for name in ("draft.json", "attempts/2026-03-01T0900-2.sql", "attempts/.keep", "attempts/x.tmp"):
        topic.write(f"exercises/e/{name}")
    expected = ["exams/01-keys/attempts/2026-03-01T0900.json", "exercises/e/attempts/2026-03-01T0900-2.sql"]
    assert topic.survey().pending_attempts == expected


@pytest.mark.parametrize(
    ("recalls", "now", "intervals", "due"),
    [
        ("", "09:05", None, True),
        ("good again", "09:05", None, True),
        ("good again good good", "2026-03-05T09:04", None, False),
        ("good again good good", "2026-03-05T09:05", None, True),
        ("good " * 7, "2029-01-01T00:00", None, False),
        ("good", "2026-03-04T09:05", [7], False),
        ("good", "2026-03-04T09:05", [0], True),
    ],
)
def test_due_cards(topic, recalls, now, intervals, due):
    topic.write("cards/cards.json", '[{"id": "a"}]')
    reviews = [{"at": "2026-03-02T09:05", "id": key, "recall": recall} for recall in recalls.split() for key in "az"]
    topic.write("cards/reviews.jsonl", "\n".join(map(json.dumps, reviews)))
    topic.write("../../settings.json", json.dumps({"cards": {"intervals": intervals}}))
    assert topic.survey(time(now)).due_cards == due


def test_unflag_changes_one_word_and_logs_teaching(topic):
    path = topic.write("cards/cards.json", CARDS)
    assert [card.front for card in topic.survey().unsure_cards] == ["A key?", ""]
    assert [actions.unflag_card(topic.path, "a", NOW) for _ in range(2)] == [True, False]
    assert path.read_text() == CARDS.replace("true", "false", 1)
    assert [(record.get("kind"), record.get("detail")) for record in topic.records()] == [
        (None, None),
        ("teaching", "a"),
    ]


@pytest.mark.parametrize("value", ["1.0", '"a \\" b"', '["why"]'])
def test_unflag_takes_any_value_and_an_id_with_a_space(topic, value):
    path = topic.write("cards/cards.json", f'[{{"id": "a ", "front": null, "flagged": {value}}}]')
    assert [card.front for card in topic.survey().unsure_cards] == [""]
    assert actions.unflag_card(topic.path, "a", NOW)
    assert path.read_text() == '[{"id": "a ", "front": null, "flagged": false}]'


def test_end_of_unit_checklist(topic):
    def shown():
        return [line.strip() for line in report([topic.survey()], applied=False) if line.startswith("  - [")]

    topic.write("progress/log.md", LOG)
    assert shown() == ["- [ ] cards → slp-cards  ← next", "- [ ] exercise → slp-exercises", "- [ ] exam → slp-exam"]
    topic.write("notes/07-keys.md", "# Keys\n")
    topic.write("cards/cards.json", CARDS)
    topic.write("exercises/e/prompt.md", "# Exercise\n\n**Format:** build · **Unit:** 01 · **Rests on:** Keys\n")
    topic.write("exams/01-keys/exam.json", "{}")
    assert shown() == [
        "- [x] cards: 1, 1 due → 3 cards tab",
        "- [ ] exercise → submit it  ← next",
        "- [ ] exam → open it in the app",
    ]
    assert Has("exam.html?topic=sql&exam=01-keys") in [choice.hands_off_to for choice in choices([topic.survey()])]
    topic.write("exercises/e/attempts/2026-03-01T0900.sql")
    topic.write("exams/01-keys/attempts/2026-03-01T0900.json")
    assert shown()[1:] == ["- [x] exercise: no feedback → slp-grade", "- [ ] exam → slp-grade  ← next"]
    assert choices([topic.survey()])[0].hands_off_to == "slp-grade"
    topic.write("exams/01-keys/attempts/2026-03-01T0900.feedback.md")
    assert shown() == []


def test_quiz_is_due_after_thirty_days_or_two_units(topic):
    topic.write("progress/log.md", LOG)
    topic.write("progress/status.md", STATUS)
    assert topic.survey(time("2026-03-11T23:00")).quiz_due is None
    assert topic.survey(time("2026-03-16T08:00")).quiz_due == "last one 34 days ago"
    actions.finish_unit(topic.path, "2", None, NOW)
    assert topic.survey().quiz_due == Has("2 units finished")


def test_incomplete_topic_and_missing_teacher(topic):
    assert report([topic.survey()], applied=False)[0] == "Nothing is waiting."
    topic.write("topic.json", '{"goals": [""]}')
    assert (topic.survey().missing_fields, topic.survey().missing_teacher) == (["goals", "reason"], True)
    topic.write("../../agent/agents/teacher-sql.md")
    assert not topic.survey().missing_teacher


SAVED = {
    "clean": str.encode,
    "windows": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode(),
    "notepad": lambda text: text.encode("utf-16"),
    "typed": lambda text: text.replace("—", "-").replace("\n", "\n\n").rstrip().encode(),
}


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_unit_done_however_the_files_were_saved(topic, saved):
    log, status = topic.write("progress/log.md", saved(LOG)), topic.write("progress/status.md", saved(STATUS))
    note = topic.write("notes/02-joins.md", saved("# Joins\n"))
    assert (topic.survey().current_unit, list(topic.survey().unfinished)) == ("02 — joins", ["01 — keys"])
    actions.finish_unit(topic.path, "02", None, NOW)
    once = topic.files()
    actions.finish_unit(topic.path, "02", None, NOW)
    assert (topic.files(), note.read_bytes()) == (once, saved("# Joins\n"))
    assert (topic.survey().current_unit, list(topic.survey().unfinished)) == (
        "03 — indexes",
        ["01 — keys", "02 — joins"],
    )
    if saved is not SAVED["typed"]:
        assert log.read_bytes() == saved(
            LOG.replace("yes | — |\n", "yes | — |\n| 2026-03-03 | 02 — joins | yes | — |\n")
        )
        assert status.read_bytes() == saved(STATUS.replace("02 — joins", "03 — indexes"))


def test_title_that_opens_with_a_number_is_no_other_unit(topic):
    topic.write("progress/status.md", STATUS.replace("indexes", "2 phase commit"))
    with pytest.raises(StudyError, match="one at a time"):
        actions.finish_unit(topic.path, "2 3", None, NOW)
    assert str(actions.finish_unit(topic.path, "2 phase commit", None, NOW)[0]) == "03 — 2 phase commit"


def test_unit_done_writes_neither_file_where_one_cannot_hold_the_text(topic):
    topic.write("progress/status.md", STATUS.encode("cp1252"))
    topic.write("progress/log.md", LOG)
    before = topic.files()
    with pytest.raises(StudyError, match="save it as UTF-8"):
        actions.finish_unit(topic.path, "2", "4 — 日本語", NOW)
    assert topic.files() == before


def test_unit_done_with_no_files_or_sections_yet(topic):
    with pytest.raises(StudyError, match="give it in full"):
        actions.finish_unit(topic.path, "1", None, NOW)
    actions.finish_unit(topic.path, "1 - keys", "2 - joins", NOW)
    assert (topic.survey().current_unit, list(topic.survey().unfinished)) == ("02 — joins", ["01 — keys"])
    assert "| 01 — keys | no |" in (topic.path / "progress/log.md").read_text()


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("progress/sessions.jsonl", '{"id": "a", "event": "start", "at": "2026-03-02T09:00"}\n{"id": "a", "ev', 2),
        ("progress/sessions.jsonl", '\n{"id": "a", "event": "start", "at": "noon"}', 2),
        ("cards/cards.json", '[\n{"id": "a"},\n3]', 3),
        ("cards/reviews.jsonl", '{"id": "a", "recall": "good", "at": "02/03/2026"}', 1),
        ("topic.json", '{\n"title": }', 2),
        ("progress/log.md", LOG.replace("2026-02-20", "last week"), 7),
    ],
)
def test_broken_file_spoils_only_its_topic_and_is_never_written(product, topic, name, text, line):
    for one in (topic, other := Topic(product.home, "http")):
        one.journal(("start", "09:00"))
    path = topic.write(name, text)
    before = topic.files()
    done = product.ctl("study", str(product.home), "--apply", "--json")
    assert (done.returncode, json.loads(done.stdout)["problems"]) == (1, [Has(f"{path}: line {line}: ")])
    assert (topic.files(), other.records()[-1]["event"]) == (before, "correct")


def test_commands_name_what_they_lack(product, topic):
    Topic(product.home, "http")
    assert product.ctl("study", "/").stderr == Has("no topics/ folder")
    assert product.ctl("study", "done", "1").stderr == Has("--topic: http, sql")
    assert product.ctl("study", "done", "--topic", "sql", "1").stderr == Has("no unit '1'")
    assert product.ctl("study", "unflag", "z", cwd=topic.path).stderr == Has("no card 'z'")
    assert product.ctl("study").stdout == Has("Get taught something → slp-teach")


def test_a_section_includes_its_sub_sections(topic):
    months = "## Reading\n\n### February\n"
    books = "### March\n\n| 2026-03-01 | 04 — views | no | — |\n\n"
    books += "### Books\n\n| Title | Pages |\n|---|---|\n| SQL | 90 |\n\n"
    log = topic.write(
        "progress/log.md", LOG.replace("## Reading\n", months).replace("## Quizzes", f"{books}### Quizzes")
    )
    topic.write("progress/status.md", STATUS.replace("## Up next\n", "## Up next\n### Soon\n") + "## Later\n- 09 — x\n")
    progress = Progress(topic.path)
    assert [[unit.number for unit in units] for units in (progress.finished, progress.up_next)] == [[1, 4], [3]]
    assert str(progress.last_quiz) == "2026-02-10"
    progress.finish(progress.current, has_note=False, today=datetime(2026, 3, 3).date(), following=None)
    assert log.read_text() == Has("04 — views | no | — |\n| 2026-03-03 | 02 — joins | no | — |\n\n### Books")


def test_quoted_numbers_and_truths_mean_what_they_say(topic):
    topic.write("topic.json", '{"order": "2", "teacher": "false"}')
    cards = topic.write("cards/cards.json", '[{"id": "a", "flagged": "true"}, {"id": "b", "flagged": "false"}]')
    found = survey_of(topic.path, NOW, apply=False)
    assert (found.order, found.missing_teacher, [card.id for card in found.unsure_cards]) == (2, False, ["a"])
    assert actions.unflag_card(topic.path, "a", NOW)
    assert cards.read_text() == '[{"id": "a", "flagged": false}, {"id": "b", "flagged": "false"}]'


def test_odd_values_are_shown_and_the_topic_still_opens(topic):
    topic.write("topic.json", '{\n"order": 1.5}')
    topic.write("cards/cards.json", '[{"id": "a", "flagged": "unclear"}]')
    found = survey_of(topic.path, NOW, apply=False)
    assert (found.problem, found.ignored) == (None, [Has("topic.json: line 2")])
    assert [card.id for card in found.unsure_cards] == ["a"]
