"""A search finds a word however it is written, and the sieve never rules out what it would find."""

import json
import random
from unicodedata import normalize

from slated.engine.sieve import absent_from_files, needles_of
from slated.engine.spelling import folded


def test_find_sees_through_accents_written_apart_and_turkish_case(s):
    s.prompt("Begin")
    s.prompt("Map each e\u0301cole and café in İstanbul, by key=itemgetter")
    for words, ids in (("école istanbul cafe\u0301 İSTANBUL itemgetter", [s.id]), ("ècole", [])):
        found = json.loads(s.product.ctl("find", *words.split(), "--json").stdout)
        assert [row["id"] for row in found["sessions"]] == ids


def test_the_sieve_keeps_whatever_matches(tmp_path):
    chance, path = random.Random(1), tmp_path / "one.jsonl"
    letters = "aeiIsİıéÉêệßﬁǰÅΐᾴй한하\u11ab\u0301\u0341\u0307\u0323\u0328\u212b\uf900\U0002f800"
    for _ in range(80):
        text = "".join(chance.choices(letters, k=4))
        word = folded(text)[chance.randrange(2) :][: chance.randint(1, 4)]
        needles = needles_of(word)
        for written in (text, normalize("NFD", text), normalize("NFC", text), text.upper()):
            for is_escaped in (False, True):
                path.write_text(json.dumps(written, ensure_ascii=is_escaped))
                assert word not in folded(written) or not absent_from_files(needles, [str(path)]), (word, written)
