import math

import numpy as np
import pytest

from purport import wordnet
from purport.errors import InputError, LimitError
from purport.wordnet.compiled import texts

# Enough senses for several blocks, with words that WordNet lacks among them.
WORDS = [*texts("lemmas", np.arange(0, 155_000, 250)), "xyzzy", "", "run", "runs", "dog", "dog"]


def pairs_of(count, size=3000):
    return np.random.default_rng(0).integers(count, size=(2, size))


@pytest.mark.parametrize(
    ("measure", "scale"),
    [
        ("path", lambda score: score),
        ("wup", lambda score: score),
        ("lin", lambda score: score),
        ("jcn", lambda score: 1 / (1 + 1 / np.maximum(score, 1e-30))),
        ("hso", lambda score: score / 16),
    ],
)
def test_relatedness_is_the_scaled_matrix(measure, scale):
    first, second = pairs_of(len(WORDS), 20_000)
    expected = scale(wordnet.similarities(WORDS, WORDS, measure))[first, second]
    found = wordnet.relatedness(WORDS, first, second, measure)
    assert found.dtype == np.float32
    assert np.allclose(found, expected, atol=1e-6)


def test_the_scales_that_depend_on_the_synsets():
    def scaled(a, b, measure):
        return wordnet.relatedness([a, b], [0], [1], measure)[0]

    def raw(a, b, measure):
        return wordnet.similarity(a, b, measure)

    dog, cat, hit, slap = "dog.n.01", "cat.n.01", "hit.v.01", "slap.v.01"
    assert scaled(dog, cat, "lch") == pytest.approx(raw(dog, cat, "lch") / math.log(38))
    assert scaled(hit, slap, "lch") == pytest.approx(raw(hit, slap, "lch") / math.log(26))
    assert scaled(dog, cat, "res") == pytest.approx(raw(dog, cat, "res") / math.log(1_915_712))
    own = math.sqrt(raw(dog, dog, "lesk") * raw(cat, cat, "lesk"))
    assert scaled(dog, cat, "lesk") == pytest.approx(raw(dog, cat, "lesk") / own)


@pytest.mark.parametrize("measure", wordnet.MEASURES)
def test_relatedness_is_within_0_and_1_whatever_else_is_asked(measure):
    first, second = pairs_of(len(WORDS))
    found = wordnet.relatedness(WORDS, first, second, measure)
    assert found.min() == 0 < found.max() <= 1
    assert (wordnet.relatedness(WORDS, second[:200], first[:200], measure) == found[:200]).all()


@pytest.mark.parametrize("measure", wordnet.MEASURES)
def test_nothing_to_score(measure):
    assert wordnet.similarities([], ["dog"], measure).shape == (0, 1)
    assert wordnet.similarities(["dog"], [], measure).shape == (1, 0)
    assert wordnet.similarity("xyzzy", "dog", measure) == 0
    assert wordnet.relatedness([], [], [], measure).shape == (0,)
    assert wordnet.relatedness(["xyzzy", "qq"], [0], [1], measure).tolist() == [0]


def test_pos_keeps_one_part_of_speech():
    assert wordnet.similarity("dog", "chase", "path") == 1
    assert wordnet.similarity("dog", "chase", "path", pos="n") < 0.2


def test_bad_input():
    with pytest.raises(InputError, match=r"Did you mean 'wup'\? Choose from: path, lch"):
        wordnet.similarity("dog", "cat", "wupp")
    with pytest.raises(InputError, match="brown, semcor"):
        wordnet.similarity("dog", "cat", "res", counts="bnc")
    with pytest.raises(InputError, match="list of words"):
        wordnet.similarities("dog", ["cat"])
    with pytest.raises(LimitError, match="in parts"):
        wordnet.similarities(["dog"] * 20_000, ["cat"] * 20_000)
    for first, message in [([2], "outside"), ([-1], "outside"), ([0.5], "flat"), ([0, 1], "Match")]:
        with pytest.raises(InputError, match=message):
            wordnet.relatedness(["dog", "cat"], first, [0], "path")


def test_measures_rank_pairs_as_people_do(public_data):
    from scipy.stats import spearmanr

    lines = (public_data / "wordpairs" / "rg65.tsv").read_text().splitlines()[1:]
    left, right, ratings = zip(*(line.split("\t") for line in lines), strict=True)
    for measure in wordnet.MEASURES:
        scores = wordnet.similarities(left, right, measure, pos="n").diagonal()
        assert spearmanr(scores, np.float64(ratings)).statistic > 0.65, measure
