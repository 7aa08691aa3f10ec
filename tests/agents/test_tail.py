"""Following one file: what is read again, counted in the bytes that reach the decoder."""

import asyncio
import os
import time
from unittest import mock

import pytest

from slated.agents import tail as tails
from slated.agents.lines import lines_at
from slated.agents.tail import Tail
from slated.base.streams import zstd
from slated.log import Log

LINE = b'{"text":"%s"}\n' % (b"x" * 988)


class Transcript:
    def __init__(self, path):
        self.path, self.fed, self.bases = path, 0, []
        self.tail = Tail(self._decoder)
        self.write(LINE * 1000)

    def _decoder(self):
        self.log, self.lines = Log(), []
        return mock.Mock(log=self.log, feed=self._feed)

    def _feed(self, line):
        self.fed += len(line) + 1
        self.lines.append(line)
        self.log.prompt("")

    def write(self, data, mode="ab"):
        with self.path.open(mode) as file:
            file.write(zstd().compress(data) if self.path.suffix == ".zst" else data)

    def read(self):
        return self.tail.catch_up(str(self.path), self.bases)


@pytest.fixture(params=["chat.jsonl", "chat.jsonl.zst"])
def transcript(request, tmp_path, monkeypatch):
    monkeypatch.setattr(tails, "_SLICE", -1)  # every chunk gives way to the other requests
    return Transcript(tmp_path / request.param)


def after_the_clock_ticks(path):
    probe = path.with_name("probe")
    probe.touch()
    while probe.stat().st_ctime_ns <= path.stat().st_ctime_ns:
        time.sleep(0.001)
        probe.touch()


def test_overlapping_requests_during_appends(transcript):
    async def overlap():
        requests = []
        for _ in range(20):
            requests.append(asyncio.create_task(transcript.read()))
            await asyncio.sleep(0)
            transcript.write(LINE)
        await asyncio.gather(*requests, transcript.read())

    asyncio.run(overlap())
    assert transcript.fed == len(transcript.lines) * len(LINE) == 1020 * len(LINE)


@pytest.mark.parametrize("with_base", [False, True])
def test_cancelled_requests(transcript, with_base):
    if with_base:
        (base := transcript.path.with_name("base.jsonl")).write_bytes(LINE * 1000)
        transcript.bases = [(str(base), 500 * len(LINE))]

    async def give_up():
        for turns in range(12):
            request = asyncio.create_task(transcript.read())
            for _ in range(1 + turns % 3):
                await asyncio.sleep(0)
            request.cancel()
            await asyncio.wait([request])
        await transcript.read()

    asyncio.run(give_up())
    assert transcript.fed == len(transcript.lines) * len(LINE) == (1500 if with_base else 1000) * len(LINE)
    assert [event.line for event in transcript.log.events[-1000:]] == list(range(1, 1001))


def copy_over(path):
    path.with_name("copy").write_bytes(path.read_bytes())
    path.with_name("copy").replace(path)


@pytest.mark.parametrize(
    "disturb", [os.utime, lambda path: path.chmod(0o600), copy_over], ids=["touch", "chmod", "copy"]
)
def test_the_same_bytes_are_not_decoded_again(transcript, disturb):
    asyncio.run(transcript.read())
    after_the_clock_ticks(transcript.path)
    disturb(transcript.path)
    asyncio.run(transcript.read())
    transcript.write(LINE)
    asyncio.run(transcript.read())
    assert transcript.fed == 1001 * len(LINE)


@pytest.mark.parametrize("number", [0, 500, 999])
def test_rewrite_in_place_of_the_same_size_and_time(transcript, number):
    asyncio.run(transcript.read())
    before, changed = transcript.path.stat(), LINE.replace(b"x", b"y", 1)
    records = [event.record for event in transcript.log.events]
    assert lines_at(str(transcript.path), [records[number]]) == [LINE[:-1]]
    after_the_clock_ticks(transcript.path)
    transcript.write(LINE * number + changed + LINE * (999 - number), "r+b")
    os.utime(transcript.path, ns=(before.st_atime_ns, before.st_mtime_ns))
    asyncio.run(transcript.read())
    assert (len(transcript.lines), transcript.lines[number]) == (1000, changed[:-1])
    assert lines_at(str(transcript.path), [records[number]]) is None


def test_base_is_read_again_only_if_its_own_part_changes(transcript):
    (base := transcript.path.with_name("base.jsonl")).write_bytes(LINE)
    transcript.bases = [(str(base), 2 * len(LINE))]
    asyncio.run(transcript.read())
    base.write_bytes(LINE * 2)
    asyncio.run(transcript.read())
    assert len(transcript.lines) == 1002
    before = transcript.fed
    base.write_bytes(LINE * 3)
    asyncio.run(transcript.read())
    assert transcript.fed == before
