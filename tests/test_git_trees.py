"""Trees that are compared as bytes give what parsing them whole gives."""

from hypothesis import given
from hypothesis import strategies as st

from slated.git.trees import differences, entry_named

NAMES = st.lists(st.sampled_from([b"a", b"b", b" ", b".", b"100644 ", b"\xff", b"x" * 70]), min_size=1, max_size=3)
IDS = st.sampled_from([bytes(20), b" a\0" + bytes(17), b"100644 a\0" + b"1" * 11, b"2" * 20])
ENTRIES = st.dictionaries(NAMES.map(b"".join), st.tuples(st.sampled_from([b"100644", b"40000", b"160000"]), IDS))


def raw(entries):
    names = sorted(entries, key=lambda name: name + b"/" if entries[name][0] == b"40000" else name)
    return b"".join(b"%s %s\0%s" % (entries[name][0], name, entries[name][1]) for name in names)


@given(ENTRIES, ENTRIES, ENTRIES)
def test_differences_and_lookups(shared, old, new):
    sides = [shared | old, shared | new]
    before, after = ({(mode, name, object_id) for name, (mode, object_id) in side.items()} for side in sides)
    expected = [(False, entry) for entry in before - after] + [(True, entry) for entry in after - before]
    assert sorted(differences(*map(raw, sides), 40)) == sorted(expected)
    for name in (*shared, *old, *new):
        assert entry_named(raw(sides[0]), name, 40) == next((entry for entry in before if entry[1] == name), None)
