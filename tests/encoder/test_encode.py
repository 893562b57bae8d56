"""What `encode` promises, for the bundled encoder and for one from the hub."""

import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from purport import encoder
from purport._runtime import parallel
from purport.errors import InputError

PAIRS = [
    ("My card was declined at the shop", "the payment didn't go through"),
    ("Wake me at seven tomorrow", "set an alarm for the morning"),
    ("The striker scored twice in the final", "football"),
    ("Insulin resistance precedes type 2 diabetes", "blood sugar disorders"),
    ("A red giant sheds its outer layers", "how do stars die?"),
    ("The parcel never arrived", "late delivery"),
]
WORDS = " ".join(text for pair in PAIRS for text in pair).split()
TEXTS = st.one_of(
    st.text(st.characters(), max_size=12),
    st.lists(st.sampled_from(WORDS), max_size=9).map(" ".join),
)


@pytest.fixture(scope="module", params=[encoder.DEFAULT, "Xenova/all-MiniLM-L6-v2"])
def model(request):
    return encoder.load(request.param)


def test_texts_are_nearest_to_those_that_mean_the_same(model):
    left, right = (model.encode(side) for side in zip(*PAIRS, strict=True))
    assert (left @ right.T).argmax(axis=1).tolist() == list(range(len(PAIRS)))


@given(texts=st.lists(TEXTS, max_size=6))
def test_remembered_vectors_are_the_same(texts):
    model = encoder.load(encoder.DEFAULT)
    with encoder.remembering():
        model.encode(texts[::2])[:] = 0
        model.encode(texts, 2)
        remembered = model.encode(texts + texts)
    np.testing.assert_array_equal(remembered, model.encode(texts + texts))


@given(texts=st.lists(TEXTS, max_size=8))
def test_a_text_gets_the_same_unit_vector_in_any_company(model, texts):
    together = model.encode(texts)
    assert together.shape == (len(texts), model.dimensions)
    assert together.dtype == np.float32
    np.testing.assert_allclose(np.linalg.norm(together, axis=1), 1, atol=1e-5)
    for text, vector in zip(texts, together, strict=True):
        np.testing.assert_array_equal(model.encode([text])[0], vector)


def test_batches_blocks_and_cores_change_nothing(model, monkeypatch):
    chance = np.random.default_rng(0)
    texts = [" ".join(chance.choice(WORDS, 30)) for _ in range(40)]
    usual = model.encode(texts, pieces=20)
    monkeypatch.setattr(parallel, "cores", lambda: 1)
    monkeypatch.setattr(encoder.model, "BLOCK_TEXTS", 13)
    np.testing.assert_array_equal(model.encode(texts[::-1], pieces=20)[::-1], usual)


def test_a_text_is_cut_to_its_first_pieces(model):
    cut = model.encode(["one two three four", "one, two three"], pieces=3)
    np.testing.assert_array_equal(cut, model.encode(["one two three", "one, two"]))
    with pytest.raises(InputError, match="at least 1"):
        model.encode(["one"], pieces=0)


def test_huge_and_broken_texts_are_read_for_what_they_hold(model):
    million = 10**6
    odd = [" " * million + "cat", "cat" + "\n" * million, "\ud800cat\udfff", "cat " * million]
    plain = ["cat", "cat", "cat", "cat " * 600]
    np.testing.assert_array_equal(model.encode(odd, million), model.encode(plain, million))
    assert np.isfinite(model.encode(["x" * million, "字" * million, "!" * million])).all()


def test_a_markers_spelling_is_only_text(model):
    np.testing.assert_array_equal(*model.encode(["a [SEP] b", "a [ sep ] b"]))


def test_the_default_needs_no_hub_and_leaves_nothing_behind(tmp_path):
    code = (
        "import sys\n"
        "from purport import encoder\n"
        "assert not {'onnxruntime', 'tokenizers'} & set(sys.modules)\n"
        "encoder.load(encoder.DEFAULT).encode(['text'])\n"
        "assert 'huggingface_hub' not in sys.modules"
    )
    # With its telemetry on, ONNX Runtime keeps a device id under the home folder.
    home = {"HOME": str(tmp_path), "SYSTEMROOT": os.environ.get("SYSTEMROOT", "")}
    result = subprocess.run([sys.executable, "-c", code], env=home, capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
    assert list(tmp_path.iterdir()) == []
