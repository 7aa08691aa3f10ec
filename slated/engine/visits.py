"""Every folder in which a session has worked. Its checkout is only one of them."""

from collections.abc import Iterator

from slated.base.paths import absolute, folder_of
from slated.events import Command, Edit, Moved, Read
from slated.log import Log
from slated.rules.story import Story
from slated.shell.links import split_links
from slated.shell.words import option
from slated.shell.wrappers import FOLDER_OPTIONS


def folders_visited(story: Story) -> list[str]:
    """Its own, and those of its subagents that have not finished."""
    conversation = story.conversation
    finished = {one.id for one in story.situation.subagents if one.state == "finished"}
    logs = [conversation.log, *(child.log for child in conversation.children if child.id not in finished)]
    return sorted({folder for log in logs for folder in _folders_of(log) if folder})


def _folders_of(log: Log) -> Iterator[str]:
    commands: dict[object, Command] = {}  # agents repeat them
    yield log.folder
    for event in (*log.events, *log.looks):
        if isinstance(event, Moved):
            yield event.folder
        elif isinstance(event, Read):
            yield folder_of(absolute(event.path, log.folder))
        elif isinstance(event, Edit):
            yield from (folder_of(change.path) for change in event.changes)
        elif isinstance(event, Command) and event.state != "refused":
            commands[event.text, event.folder, id(event.script)] = event
    for command in commands.values():
        yield from (absolute(place, command.folder) for place in _places_of(command))


def _places_of(command: Command) -> Iterator[str]:
    """From where the command line started."""
    script = command.script
    yield from (folder_of(absolute(path, command.folder)) for path in script.reads)
    yield from (folder_of(absolute(change.path, command.folder)) for _, change in script.changes)
    for action in script.git:
        if action.verb == "worktree" and action.subject:
            yield absolute(action.subject, absolute(action.folder or ".", command.folder))
    for link in script.links or split_links(command.text)[0]:  # one that only looks or installs keeps no links
        yield (folder := absolute(link.folder or ".", command.folder))
        if named := option(link.words, FOLDER_OPTIONS):
            yield absolute(named, folder)
