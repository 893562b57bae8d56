import hashlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer

from purport._runtime.arrays import unit
from purport.encoder import DEFAULT, WORD_VECTORS, load, word_vectors
from purport.encoder.sources import BUNDLED_FOLDER

ROWS, SCALES = (np.load(BUNDLED_FOLDER / name) for name in ("words.npy", "word_scales.npy"))
SPLIT = Tokenizer.from_file(str(BUNDLED_FOLDER / "tokenizer.json"))
SPLIT = SPLIT.compile() if hasattr(SPLIT, "compile") else SPLIT  # From tokenizers 1.0 on.

LEFT = ["car", "doctor", "refund", "guitar", "thunderstorm", "senator"]
RIGHT = ["automobile", "physician", "reimbursement", "piano", "rain", "congress"]


@given(st.lists(st.text("abcdefghijklmnopqrstuvwxyzÉß-9 я字😀", max_size=12), max_size=6))
def test_a_word_is_the_sum_of_its_pieces_if_all_are_known(words):
    vectors = word_vectors(words)
    assert vectors.shape == (len(words), ROWS.shape[1])
    assert vectors.dtype == np.float32
    for word, vector in zip(words, vectors, strict=True):
        pieces = SPLIT.encode(word, add_special_tokens=False).ids
        expected = SCALES[pieces] @ ROWS[pieces] * SCALES[pieces].all()
        np.testing.assert_allclose(vector, expected, atol=1e-5)


@pytest.mark.parametrize("others", [word_vectors, lambda words: load(DEFAULT).encode(words)])
def test_words_are_nearest_to_their_kin_by_the_table_and_by_the_encoder(others):
    similarities = unit(word_vectors(LEFT)) @ unit(others(RIGHT)).T
    assert similarities.argmax(axis=1).tolist() == list(range(len(LEFT)))


def test_length_carries_importance():
    function_words = np.linalg.norm(word_vectors(["the", "of", "and", "was"]), axis=1)
    assert function_words.max() < np.linalg.norm(word_vectors(LEFT), axis=1).min()


def test_case_and_accents_do_not_matter():
    np.testing.assert_array_equal(*word_vectors(["Café", "cafe"]))


@pytest.mark.parametrize(
    "word", ["", "привет", "東京", "λόγος", "مرحبا", "😀", "\ud800", "x" * 10**6], ids=range(8)
)
def test_a_word_in_another_script_or_of_unknown_pieces_is_zero(word):
    assert not word_vectors([word]).any()


def test_the_id_is_that_of_the_weights():
    assert hashlib.sha256(ROWS.tobytes() + SCALES.tobytes()).hexdigest()[:16] == WORD_VECTORS
