"""An adapter as it was written against the first release. It must go on working as it is."""

import json
import os

from slated.agents.folders import FolderIndex
from slated.agents.occupancy import Occupancy, Visit
from slated.agents.source import Source
from slated.agents.tail import Tail
from slated.log import Conversation, Log


class Decoder:
    def __init__(self):
        self.log = Log()

    def feed(self, line):
        record, log = json.loads(line), self.log
        log.at = record["at"]
        log.move(record["cwd"])
        log.active()
        log.prompt(record["asked"])
        log.begin(command := log.command(record["ran"]))
        log.finish(command, 0, "3 passed in 0.1s")
        log.end_turn("completed", "It passes.")


class ParrotSource(Source):
    agent, variable, usual_root = "parrot", "PARROT_HOME", "~/.parrot"
    project_skills = (".parrot/skills",)

    def __init__(self, root, files, on_change, clock):
        super().__init__(root, files, on_change, clock)
        self._index = FolderIndex({f"{root}/chats": 0}, lambda path, is_folder: os.path.basename(path))
        self._occupancy = Occupancy(lambda words: words[0] == "parrot")
        self._tails = {}

    async def refresh(self, *, sweep):
        self._index.refresh(sweep=sweep)
        await self._occupancy.refresh(search=sweep)

    def ids(self, active_since=0):
        return self._index.ids(active_since)

    def knows(self, session_id):
        return session_id in self._index.paths

    async def read(self, session_id):
        tail = self._tails.setdefault(session_id, Tail(Decoder))
        await tail.catch_up(self._index.paths[session_id][0])
        visit = Visit(session_id, tail.log.folder, self._index.written[session_id])
        liveness = await self._occupancy.liveness(visit, [visit], lambda _: True)
        title = self.files.cached(_title, self.root)
        return Conversation(session_id, self.agent, tail.log, liveness, (), title, tuple(tail.warnings()))

    def forget(self, session_id):
        self._tails.pop(session_id, None)

    def notice(self, path):
        self._index.notice(path)

    def watched(self):
        return [f"{self.root}/chats"]

    def user_skills(self, files):
        return [f"{self.root}/skills"]

    def liveness_note(self):
        return self._occupancy.note()

    def resume_command(self, session_id):
        return ["parrot", session_id]


def _title(files, root):
    return files.text(f"{root}/title")


if __name__ == "__main__":
    import slated.agents

    slated.agents.AGENTS += (ParrotSource,)

    from slatectl.main import main

    main()
