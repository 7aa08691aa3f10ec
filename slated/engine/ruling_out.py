"""Which sessions a search need not read: their bytes lack a word, and so does all that lies beside them."""

import glob

from slated.agents.lines import Lines
from slated.agents.source import Transcripts
from slated.base.crew import share_out
from slated.base.files import open_regular, size_in, stamp
from slated.base.memo import Files
from slated.base.streams import decompressed
from slated.base.worker import stop_if_abandoned
from slated.engine import sieve
from slated.engine.board import Board, Count
from slated.engine.reader import Key
from slated.engine.sieve import Needle, Paths, absent_from_each, absent_from_text
from slated.engine.spoiling import spoiling_only
from slated.facts import Tree
from slated.log import Log
from slated.rules.goal import named_markdown
from slated.workspace.documents import LARGEST
from slated.workspace.trees import head_of, jujutsu_tree_at, tree_at, trees_beside

_OPENING_CHUNK = 2 << 10

_Sieved = dict[Key, tuple[Transcripts, set[Needle]]]  # with the needles that their bytes lack


async def ruled_out(board: Board, needles: set[Needle], families: list[list[Key]], count: Count) -> set[Key]:
    """The sessions that surely lack one of the needles."""
    lacking = await board.compute(_lacking, await _sieved(board, needles, families, count))
    listed, found = set(board.listed()), set[Key]()
    beside: dict[tuple[str, bool], str | None] = {}
    for key, (absent, folder) in lacking.items():
        if (place := (folder, key in listed)) not in beside:
            beside[place] = None
            with spoiling_only(key[1], []):  # here too, the fault comes again when it is read
                beside[place] = await board.look(folder, _texts_beside, *place)
        if (text := beside[place]) is not None and absent_from_text(absent, text):
            found.add(key)
    return found


async def _sieved(board: Board, needles: set[Needle], families: list[list[Key]], count: Count) -> _Sieved:
    given, sizes = dict[Key, tuple[Transcripts, Paths]](), dict[Paths, int]()
    for family in families:
        with spoiling_only(family[0][1], []):  # the fault comes again when it is read
            own, *theirs = found = [source.transcripts_of(session_id) for source, session_id in family]
            if own and all(theirs):
                given[family[0]] = own, (paths := tuple(path for one in found if one for path in one.paths))
                sizes[paths] = sum(size_in(stamp(path)) for path in paths)
        await board.breathe()
    absent: dict[Paths, set[Needle]] = {}

    def take(found: dict[Paths, set[Needle]]) -> None:
        absent.update(found)
        count(sum(map(bool, found.values())))

    async def terms() -> set[Needle]:
        return needles

    await share_out(sieve.__name__, sizes, terms, take)
    for paths in sizes.keys() - absent.keys():
        with spoiling_only(paths[0], []):
            take(await board.compute(absent_from_each, needles, [paths]))
    return {key: (own, absent[paths]) for key, (own, paths) in given.items() if paths in absent}


def _lacking(sieved: _Sieved) -> dict[Key, tuple[set[Needle], str]]:
    """The needles that each one's transcripts surely lack, and the folder where it began."""
    found = {}
    for key, (transcripts, absent) in sieved.items():
        stop_if_abandoned()
        with spoiling_only(key[1], []):
            if absent := absent_from_text(absent, transcripts.title):
                log = _opening(transcripts)
                prompt = log.first_prompt.text if log.first_prompt else ""
                if not named_markdown(prompt) and (absent := absent_from_text(absent, prompt)):  # a brief may hold them
                    found[key] = absent, log.start_folder
    return found


def _opening(transcripts: Transcripts) -> Log:
    """A session as far as its first prompt."""
    decoder = transcripts.new_decoder()
    for path in transcripts.paths:
        with open_regular(path) as file:
            stream, lines = decompressed(path, file), Lines(decoder)
            while not decoder.log.first_prompt and (chunk := stream.read(_OPENING_CHUNK)):
                lines.feed(chunk)
        if decoder.log.first_prompt:
            break
    return decoder.log


def _tree_of(files: Files, folder: str) -> Tree:
    found = folder and (tree_at(files, folder) or tree_at(files, files.real(folder)) or jujutsu_tree_at(files, folder))
    return found or Tree(folder)


def _texts_beside(files: Files, folder: str, is_listed: bool) -> str | None:
    """The plan docs, and for a listed session the branches too, of all its repository's trees. None if not known."""
    trees = [tree := _tree_of(files, folder)]
    if is_listed and tree.common:
        if files.exists(f"{tree.common}/reftable"):
            return None
        trees += trees_beside(files, tree)
    tops = {f"{tree.common}/slate/plans"} if tree.common else set()
    tops |= {f"{one.path}/.slate/plans" for one in trees if one.path}
    paths = (f"{top}/{name}" for top in tops for name in glob.glob("**/*.md", root_dir=top, recursive=True))
    branches = (head_of(files, one) for one in trees if is_listed)
    return "\n".join(filter(None, (*branches, *(files.text(path, LARGEST) for path in paths))))
