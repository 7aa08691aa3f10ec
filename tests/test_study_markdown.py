"""A workspace's files, as note-taking programs leave them, read as clean ones do or are refused by line."""

import pytest

from slated.study import actions
from slated.study.progress import Progress, Unit
from slated.study.survey import survey_of
from slated.study.typed import StudyError
from tests.support.product import Has
from tests.test_study import LOG, NOW, STATUS, Topic

NEXT = "- [ ] 03 — indexes"


@pytest.fixture
def topic(tmp_path):
    return Topic(tmp_path)


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        *((NEXT, line) for line in ("- [03 — indexes](a.md)", "- 03 — [indexes](a.md)", "- [[03-indexes]]")),
        *((NEXT, line) for line in ("- **03** — indexes", "**03 — indexes**", "3. indexes", "1. 03 — indexes")),
        (NEXT, "2 more to go\n- [x] 04 — views\n- ~~05 — locks~~\n- ask Ann\n\n03 — indexes\n---"),
        (NEXT, "```\n- 09 — sample\n# no heading\n```\n- [/] 03 — indexes <!-- soon -->"),
        ("- **Current", "<!-- Current unit: 01 — keys -->\n%%\nCurrent unit: 07\n%%\n- **Current"),
        (NEXT, f"Soon\n---\n20 - minute review first\n{NEXT}\n- 3rd-party tools\n1. Reread my notes"),
        ("joins", "joins <!-- hard -->"),
        ("# Status", "---\nabout: the current unit: and more\n# a comment\n---\n# Status"),
        ("## Up next", "## ⏭\ufe0f Up next\n#sql #study"),
        ("## Reading", "## 📖 Reading"),
        ("## Reading", "## 1. Reading\n#sql #study"),
        ("## Reading", "Reading\n-------"),
        ("## Quizzes", "Quizzes\n======="),
        ("## ", "##"),
        ("yes | — |\n", "yes | — |\n---\n<!--\n| 2026-02-21 | 02 — joins | yes | — |\n-->\n"),
    ],
)
def test_reads_and_is_written_as_a_clean_file(topic, clean, typed):
    status = topic.write("progress/status.md", before := STATUS.replace(clean, typed))
    log = topic.write("progress/log.md", LOG.replace(clean, typed))
    assert Progress(topic.path).up_next == [Unit(3, "indexes")]
    assert str(Progress(topic.path).last_quiz) == "2026-02-10"
    actions.finish_unit(topic.path, "2", None, NOW)
    assert status.read_text() == before.replace("02 — joins", "03 — indexes")
    row = "01 — keys | yes | — |\n"
    assert log.read_text() == LOG.replace(clean, typed).replace(row, f"{row}| 2026-03-03 | 02 — joins | no | — |\n")


@pytest.mark.parametrize("top", ["---\ntags: [sql]\n---\n", "---\ntags: [sql]\n---\n# Status\n", "Status\n======\n"])
def test_current_unit_goes_below_the_front_matter_and_the_title(topic, top):
    rest = "\n## Up next\n\n- 02 — joins\n- 03 — indexes\n"
    status = topic.write("progress/status.md", top + rest)
    actions.finish_unit(topic.path, "2", None, NOW)
    assert status.read_text() == f"{top}\n- **Current unit:** 03 — indexes\n{rest}"


@pytest.mark.parametrize(
    ("clean", "typed", "where"),
    [
        ("02 — joins", "2.1 — inner joins", "status.md: line 3"),
        *((NEXT, line, "status.md: line 7") for line in ("- 2.2 — b", "2.2 — b", "- 3a — b", "1. indexes", "```\n- 3")),
        (NEXT, "| 03 | indexes |", "status.md: line 7"),
        ("01 — keys", "1.1 — keys", "log.md: line 7"),
        ("yes | — |", "yes | — | <!-- a\nb -->", "log.md: line 7"),
    ],
)
def test_what_is_in_doubt_is_refused_by_its_line(topic, clean, typed, where):
    texts = {"status": STATUS.replace(clean, typed), "log": LOG.replace(clean, typed)}
    files = {topic.write(f"progress/{name}.md", text): text for name, text in texts.items()}
    with pytest.raises(StudyError, match=where):
        actions.finish_unit(topic.path, "2", None, NOW)
    assert {path: path.read_text() for path in files} == files


def test_titles_stay_as_typed(topic):
    typed = STATUS.replace("joins", "%%timeit").replace(NEXT, "- 03 — %%bash\n- Unit 4 — __init__ files")
    topic.write("progress/status.md", typed)
    progress = Progress(topic.path)
    assert [unit.title for unit in (progress.current, *progress.up_next)] == ["%%timeit", "%%bash", "__init__ files"]


def test_a_note_is_known_by_its_title_and_not_its_tags(topic):
    topic.write("progress/status.md", STATUS)
    topic.write("notes/07-a.md", "---\ntags: a\n# b\n---\n#sql\n\nJoins\n=====\n")
    actions.finish_unit(topic.path, "2", None, NOW)
    assert "02 — joins | yes" in (topic.path / "progress/log.md").read_text()


def test_litter_and_dotted_times_among_attempts(topic):
    graded = ("T10.30.json", "T10.30.feedback.md", "T10.30-p1.webm", "T11.tar.gz", "T11.feedback.md")
    for name in (*graded, "T11.45.json", "Thumbs.db", "desktop.ini", "T11.json:Zone.Identifier"):
        topic.write(f"exams/01-keys/attempts/{name}")
    assert topic.survey().pending_attempts == ["exams/01-keys/attempts/T11.45.json"]


def test_lines_out_of_order(topic):
    topic.write("cards/cards.json", '[{"id": "a"}]')
    review = '{{"id": "a", "recall": "{}", "at": "2026-03-02T{}"}}\n'.format
    topic.write("cards/reviews.jsonl", review("again", "22:00") + review("good", "10:00"))
    journal = topic.journal(("start", "09:00"), ("activity", "09:05", {"kind": "reading"}), ("end", "09:10"))
    journal.write_text("\n".join(reversed(journal.read_text().splitlines())))
    found = topic.survey()
    assert (found.due_cards, found.validated[0].kinds) == (1, ["reading"])


@pytest.mark.parametrize("heading", ["## Current unit", "## Current unit:", "Current Unit\n---"])
@pytest.mark.parametrize("line", ["{}", "- {}", "Nearly there.\n\n{}"])
def test_current_unit_may_stand_under_a_heading(topic, heading, line):
    page = f"# Status\n\n{heading}\n\n{line}\n\n## Up next\n\n- 03 — indexes\n"
    status = topic.write("progress/status.md", page.format("2. joins"))
    assert Progress(topic.path).current == Unit(2, "joins")
    actions.finish_unit(topic.path, "2", None, NOW)
    assert status.read_text() == page.format("03 — indexes")
    actions.finish_unit(topic.path, "3", None, NOW)
    assert (status.read_text(), Progress(topic.path).current) == (page.format("—"), None)


def test_current_unit_goes_under_its_empty_heading(topic):
    page = "# Status\n\n## Current unit\n{}\n## Up next\n\n- 02 — joins\n- 03 — indexes\n"
    status = topic.write("progress/status.md", page.format(""))
    actions.finish_unit(topic.path, "2", None, NOW)
    assert status.read_text() == page.format("\n03 — indexes\n")


def test_status_outside_its_folder_is_named(topic):
    topic.write("progress/status.md", STATUS).rename(topic.path / "status.md")
    assert survey_of(topic.path, NOW, apply=False).ignored == [Has("status.md is not read where it lies")]


@pytest.mark.parametrize(
    ("typed", "title"),
    [("3 — `GROUP BY`", "`GROUP BY`"), ("3 — SELECT *", "SELECT *"), ("3 — __init__", "__init__"), ("3 — a**", "a")],
)
def test_marks_at_the_end_of_a_title(typed, title):
    assert Unit.parse(typed) == Unit(3, title)
