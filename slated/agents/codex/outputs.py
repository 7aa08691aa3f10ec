"""What a tool's output says about the commands behind it, in each of the forms that Codex has used."""

import json
import re

from msgspec import Struct

from slated.agents.jsonl import Json, loose, number_at, object_of, objects_of, text_at
from slated.base.references import LAST_PART

YIELDED = 1  # the part of a reference that means all that a script which still runs has printed

_SCRIPT_HEADER = re.compile(
    r"Script (completed|failed|running with cell ID (\w++)|\w++)[^\n]*+\n(?:Wall time.*\nOutput:\n)?"
)
_STATE = re.compile(
    r"^(?:Process exited with code|Exit code:) (-?\d{1,9})|^Process running with session ID (\d+)", re.M
)
# What models print for themselves when they leave the result object out.
_PRINTED_SESSION = re.compile(r"^[^\w\n]*+session[_ ]?id\W{1,3}(\d+)\W*\Z", re.I | re.M)
_PRINTED_EXIT = re.compile(r"^\W{0,2}exit(?:[_ ]?code)?[\"=: ]{1,3}(\d{1,3})\W*\Z", re.I | re.M)
_CHUNK_START = re.compile(r'\{\s*"(?:chunk_id|wall_time_seconds|exit_code|session_id|output)"\s*:')


class Chunk(Struct, frozen=True):
    output: str
    code: int | None = None
    session: str | None = None  # set while the command still runs


class ScriptOutput(Struct, frozen=True):
    succeeded: bool
    cell: str | None  # set while the script still runs
    parts: list[str]


def parts_of(output: object) -> list[str]:
    if isinstance(output, dict):
        return [text_at(output, "content")]
    return [output] if isinstance(output, str) else [text_at(part, "text") for part in objects_of(output)]


def direct_chunk(text: str) -> Chunk:
    if text.startswith('{"output"'):
        record = loose(text)
        return Chunk(text_at(record, "output"), number_at(object_of(record.get("metadata")), "exit_code"))
    head, found, output = text.partition("\nOutput:\n")
    if found and (state := _STATE.search(head)):
        return Chunk(output, int(state[1]) if state[1] else None, state[2])
    return Chunk(text)


def script_output(parts: list[str]) -> ScriptOutput | None:
    header = _SCRIPT_HEADER.match(parts[0]) if parts else None
    if header is None:
        return None
    rest = parts[0][header.end() :]
    return ScriptOutput(header[1] == "completed", header[2], [rest, *parts[1:]] if rest else parts[1:])


def script_chunks(parts: list[str], expected: int) -> list[Chunk] | None:
    """One chunk for each of a script's commands. None where its prints cannot be told apart."""
    objects = [record for part in parts for record in _result_objects(part)]
    if len(objects) == expected:
        return [_chunk(record, "\n".join(parts) if expected == 1 else "") for record in objects]
    if expected == 1:
        return [_printed("\n".join(parts))]
    return [_printed(part) for part in parts] if len(parts) == expected else None


def script_part(number: int, expected: int) -> int:
    """The part of a reference that means one of `script_chunks`."""
    return expected << 8 | number if expected < 255 else LAST_PART


def script_chunk(parts: list[str], part: int) -> Chunk:
    chunks = script_chunks(parts, part >> 8)
    return chunks[part & 0xFF] if chunks else Chunk("")


def _result_objects(text: str) -> list[Json]:
    found: list[Json] = []
    position = 0
    while (start := _CHUNK_START.search(text, position)) and len(found) < 100:
        try:
            record, position = json.JSONDecoder().raw_decode(text, start.start())
        except (ValueError, RecursionError):
            break
        if {"chunk_id", "wall_time_seconds", "exit_code", "session_id"} & record.keys():
            found.append(record)
    return found


def _chunk(record: Json, otherwise: str) -> Chunk:
    session = number_at(record, "session_id")
    output = text_at(record, "output") if "output" in record else otherwise
    return Chunk(output, number_at(record, "exit_code"), str(session) if session else None)


def _printed(text: str) -> Chunk:
    if (chunk := direct_chunk(text)).code is not None or chunk.session:
        return chunk
    if session := _PRINTED_SESSION.search(text[-80:]):
        return Chunk(text, session=session[1])
    code = _PRINTED_EXIT.search(text[-80:])
    return Chunk(text, int(code[1]) if code else None)
