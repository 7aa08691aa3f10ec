"""The shortcuts in comparing lines give what the plain way does."""

from zlib import crc32

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slated.base.changes import count_lines, gained_and_lost, without_common_paragraphs
from slated.base.rewrapping import rewrapped

TEXTS = st.lists(st.sampled_from([b"a", b"b", b" a", b"}", b"", b"", b"\r"]), max_size=30).map(b"\n".join)


@given(TEXTS, TEXTS)
def test_common_paragraphs_make_no_difference(old, new):
    whole, rest = (old, new), without_common_paragraphs(old, new)
    assert gained_and_lost(*map(count_lines, rest)) == gained_and_lost(*map(count_lines, whole))


@given(st.from_regex(rb"[a-z0-9_=]{1,60}", fullmatch=True))
def test_line_is_found_without_its_last_comma(line):
    assert rewrapped([line], frozenset({crc32(line + b","), crc32(line + b"x,")})) == {crc32(line + b",")}


@pytest.mark.parametrize(
    ("written", "formatted", "is_found"),
    [
        ([b"total(price,tax)"], [b"total(", b"price,", b"tax,", b")"], True),
        ([b"total(", b"price,", b"tax,"], [b"total(price,tax)"], True),
        ([b"say('hi')"], [b'say("hi");'], True),
        ([b"total(price)"], [b"log(total(price))"], False),
    ],
)
def test_formatted_lines(written, formatted, is_found):
    wanted = frozenset(map(crc32, written))
    assert rewrapped(formatted, wanted) == (wanted if is_found else set())
