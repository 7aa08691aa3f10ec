"""Gather what an audit needs from a session's checkout: threads, later briefs and notes."""

from collections.abc import Iterator
from itertools import takewhile

from msgspec.structs import replace

from slated.agents.source import Source
from slated.base.memo import Files
from slated.base.paths import basename
from slated.events import Command, Prompt, Read
from slated.facts import Checkout, Document
from slated.rules.goal import named_markdown
from slated.rules.reports.audit.report import Context
from slated.rules.story import Story
from slated.workspace.documents import brief_at, plan_docs
from slated.workspace.rewrites import doubts_about, rewritten_among
from slated.workspace.threads import read_within, threads_of

_NOTE_FILES = 40


def with_documents(
    files: Files, context: Context, story: Story, checkout: Checkout, source: Source, slug: str
) -> Context:
    """`context` with what the checkout holds. A `slug` picks the thread."""
    tree = checkout.tree
    threads, others = threads_of(files, tree, _mentions(story), slug)
    lasting = [f"{tree.path}/.session/SESSION.md", *(document.path for document in story.documents)]
    lasting += [f"{thread.path}/{name}" for thread in threads for name in files.names(thread.path)]
    lasting += [path for path in reversed(story.acts.edited.latest) if path.lower().endswith((".md", ".txt"))]
    plans = plan_docs(files, tree, story.branch) if story.branch else ()
    goalless = takewhile(lambda plan: not plan.goal, plans)  # the story has only one that gives a goal
    later = (*_later_briefs(files, story, checkout), *goalless)
    paths = tuple(brief.path for brief in later) if story.situation.status.name == "ended" else ()
    rewritten = rewritten_among(doubts_about(files, paths, story.conversation, source), {})
    return replace(
        context,
        later_briefs=tuple(brief for brief in later if brief.path not in rewritten),
        rewritten_briefs=rewritten,
        threads=tuple(threads),
        other_threads=tuple(others),
        notes={path: read_within(files, path, tree) or "" for path in list(dict.fromkeys(lasting))[:_NOTE_FILES]},
    )


def _mentions(story: Story) -> Iterator[str]:
    """The texts where a session may have named a thread. Reading one is not taking it on, unless it took on none."""
    taken = [*story.acts.edited.latest, *(prompt.text for _, prompt in story.prompts)]
    yield from taken
    if not any("thread." in text for text in taken):
        looks = story.conversation.log.looks
        read = {call.path for call in looks if isinstance(call, Read)}
        read |= {path for call in looks if isinstance(call, Command) for path in call.script.reads}
        tasks = [path for path in read if "/thread." in path and basename(path) == "tasks.md"]
        yield from tasks if len(tasks) == 1 else ()


def _briefs_in(prompt: Prompt) -> list[str]:
    return named_markdown(prompt.text)


def _later_briefs(files: Files, story: Story, checkout: Checkout) -> tuple[Document, ...]:
    naming = story.prompts_that(_briefs_in, start=1)
    names = dict.fromkeys(name for _, prompt in naming for name in _briefs_in(prompt))
    briefs = (brief_at(files, name, story.conversation.log.start_folder, checkout.trees) for name in names)
    return tuple(
        brief for brief in briefs if brief and brief not in story.documents and brief.path not in story.rewritten
    )
