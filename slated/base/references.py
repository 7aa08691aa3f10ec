"""A reference to a record: where it begins, a checksum, and which of its parts is meant.

It is one integer, because every event holds one.
"""

from zlib import crc32

Reference = int  # 0: none

LAST_PART = 0xFFFF  # it stands for all later parts too, so it names none


def reference_to(offset: int, data: bytes) -> Reference:
    return offset << 48 | crc32(data) << 16


def with_part(reference: Reference, part: int) -> Reference:
    return reference & ~LAST_PART | min(part, LAST_PART)


def offset_of(reference: Reference) -> int:
    return reference >> 48


def part_of(reference: Reference) -> int:
    return reference & LAST_PART


def refers_to(reference: Reference, data: bytes) -> bool:
    """Whether what lies at its offset now is still the record that it was made for."""
    return reference >> 16 & 0xFFFFFFFF == crc32(data)
