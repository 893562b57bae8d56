import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from purport.concepts.analysis import analyse
from purport.search.keys import codes, count_keys, root_keys
from purport.search.query import Query
from purport.search.snippets import PASSAGE, find, passage

WEIGHTS = {"study": 0.4, "car": 0.3, "charge": 0.2, "tie": 0.1}
USES = {"studies": "study", "Cars": "car", "car": "car", "charging": "charge", "ties": "tie"}
OTHERS = ["carpet", "scar", "student", "end.", "x" * 90, "\n\n"]


def query_of(weights):
    keys = root_keys(list(weights))
    order = np.argsort(keys)
    values = np.array(list(weights.values()))
    return Query(keys[order], values[order], np.zeros(len(keys), bool), list(weights), {}, {})


@given(st.lists(st.sampled_from([*USES, *OTHERS, *OTHERS]), min_size=1, max_size=60))
def test_the_best_passage_is_the_one_a_slow_search_finds(words):
    text = " ".join(words)
    starts = np.cumsum([0] + [len(word) + 1 for word in words]).tolist()
    uses = [(at, at + len(w), USES[w]) for at, w in zip(starts, words, strict=False) if w in USES]
    windows = [{w for a, b, w in uses if left <= a and b <= left + PASSAGE} for left in starts]
    best = max(sum(WEIGHTS[word] for word in window) for window in windows)

    (found,) = find(query_of(WEIGHTS), [text])
    assert [place[:2] for place in found.places] == [use[:2] for use in uses]
    assert found.share == pytest.approx(best)
    shown, marks = passage(found)
    assert shown in text
    assert len(shown) <= PASSAGE
    held = {USES[word] for start, end in marks for word in shown[start:end].split()}
    assert sum(WEIGHTS[word] for word in held) == pytest.approx(best)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A well-known plan, in 3.5 days (or 12).", []),
        ("See (ORD-12/3), then E_FAIL.", ["ord-12/3", "e_fail"]),
        ("<Bob@example.com>", ["bob@example.com", "bob", "example.com"]),
        ("www.example.org/the/faq", ["www.example.org/the/faq", "example.org", "faq"]),
        ("a1-" * 500, []),
    ],
)
def test_codes(text, expected):
    assert codes(text) == expected


@given(st.lists(st.text("ab1 -@.é", max_size=20), min_size=1, max_size=4))
def test_a_texts_keys_do_not_depend_on_its_batch(texts):
    keys, counts = count_keys(analyse(texts))
    for text, row in zip(texts, counts.toarray(), strict=True):
        own_keys, own = count_keys(analyse([text]))
        assert keys[row > 0].tolist() == own_keys.tolist()
        assert row[row > 0].tolist() == own.toarray()[0].tolist()
