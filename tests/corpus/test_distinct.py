"""A corpus as its distinct texts."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from purport.corpus.distinct import canonical, checked, distinct
from purport.errors import InputError

corpora = st.lists(st.none() | st.text("ab \r\né\u0301", max_size=4), max_size=12)


@given(corpora)
def test_each_text_leads_to_its_canonical_form(texts):
    corpus = distinct(texts)
    assert [corpus.texts[row] if row >= 0 else "" for row in corpus.row] == [
        canonical(text or "") for text in texts
    ]
    assert len(set(corpus.texts)) == len(corpus.texts) == len(corpus.keys)
    assert corpus.spread(np.arange(len(corpus.texts)), -1).tolist() == corpus.row.tolist()


@given(corpora)
def test_neither_order_nor_copies_change_the_distinct_texts(texts):
    assert distinct(texts[::-1] + texts).texts == distinct(texts).texts


def test_accents_line_ends_and_outer_space_make_no_difference():
    assert distinct(["café\nbar", " cafe\u0301\r\nbar\n"]).texts == ["café\nbar"]


def test_a_text_that_is_canonical_already_is_not_copied():
    texts = ["plain " * 9 + "text", "déjà vu " * 9 + "text"]
    assert set(map(id, distinct(texts).texts)) == set(map(id, texts))


@pytest.mark.parametrize("texts", ["one text", 3, ["a", 3], {"text": ["a"]}])
def test_what_is_not_a_column_of_strings_is_refused(texts):
    with pytest.raises(InputError):
        checked(texts)
