"""Each measure against known values, and against a slow twin that follows its definition."""

import math
import re
import subprocess
import sys
from functools import cache
from itertools import groupby, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from purport import wordnet
from purport.wordnet.compiled import column, rows
from purport.wordnet.encoding import GLOSS_STOP_WORDS, POINTERS
from purport.wordnet.synset import name_of, words_of

NOUNS, NOUNS_AND_VERBS, SYNSETS = 82_115, 95_882, 117_659
DIRECTION = {
    **dict.fromkeys(["hypernym", "meronym"], "U"),
    **dict.fromkeys(["hyponym", "holonym", "entailment", "cause"], "D"),
    **dict.fromkeys(["antonym", "attribute", "similar", "also-see", "pertainym"], "H"),
}


@cache
def linked(synset):
    """(kind, synset) for each link, without the "instance", "part" and so on of its kind."""
    kinds = column("pointer_kinds")[rows("pointers").span(synset)]
    names = [list(POINTERS)[kind].split()[-1] for kind in kinds]
    return list(zip(names, rows("pointers").row(synset), strict=True))


def parents(synset):
    return [other for kind, other in linked(synset) if kind == "hypernym"]


def ways_up(synset):
    return [[synset, *way] for up in parents(synset) for way in ways_up(up)] or [[synset]]


def steps_up(synset):
    if synset == "root":
        return {"root": 0}
    steps = {}
    for way in ways_up(synset):
        for step, at in enumerate(way):
            steps[at] = min(step, steps.get(at, step))
    return steps | {"root": max(steps.values()) + 1} if synset >= NOUNS else steps


def distance(a, b):
    up_a, up_b = steps_up(a), steps_up(b)
    return min(up_a[c] + up_b[c] for c in up_a if c in up_b)


def slow_wup(a, b):
    def depths(c):
        return [1] if c == "root" else [len(way) for way in ways_up(c)]

    def preference(c):
        return -min(depths(c)), c not in (a, b), "" if c == "root" else name_of(c)

    c = a if a == b else min(steps_up(a).keys() & steps_up(b).keys(), key=preference)
    h = max(depths(c))
    return 2 * h / (distance(a, c) + distance(b, c) + 2 * h)


def slow_hierarchy_scores(a, b):
    ic = column("information_brown")
    shared = max((ic[c] for c in steps_up(a) if c in steps_up(b) and c != "root"), default=0)
    gap = ic[a] + ic[b] - 2 * shared
    return {
        "path": 1 / (distance(a, b) + 1),
        "lch": -math.log((distance(a, b) + 1) / (2 * (19 if a < NOUNS else 13))),
        "wup": slow_wup(a, b),
        "res": shared,
        "jcn": 1 / gap if gap > 0 else math.inf,
        "lin": 1 if a == b else 2 * shared / (ic[a] + ic[b]),
    }


@cache
def gloss(synset):
    return re.findall("[a-z0-9]+", wordnet.definition(name_of(synset)).lower())


def slow_overlap(a, b):
    one, other, score = list(gloss(min(a, b))), list(gloss(max(a, b))), 0
    while True:
        runs = []
        for i, j in product(range(len(one)), range(len(other))):
            n = 0
            while i + n < len(one) and j + n < len(other) and one[i + n] == other[j + n]:
                n += 1
            if n and set(one[i : i + n]) - set(GLOSS_STOP_WORDS):
                runs.append((-n, i, j))
        if not runs:
            return score
        n, i, j = min(runs)
        one[i : i - n], other[j : j - n] = ["<"] * -n, [">"] * -n
        score += n * n


def extended(synset):
    unused = ("antonym", "entailment", "cause")
    return {synset} | {other for kind, other in linked(synset) if kind not in unused}


def slow_hso_from(a, b):
    def holds(one, other):
        pairs = product(words_of(one), words_of(other))
        padded = ([f" {word.replace('-', ' ')} " for word in pair] for pair in pairs)
        return any(word != compound and word in compound for compound, word in padded)

    direct = {DIRECTION[kind] for kind, other in linked(a) if other == b}
    if a == b or "H" in direct or (direct and (holds(a, b) or holds(b, a))):
        return 16
    best, ends = 0, {(a, "")}
    for length in range(1, 6):
        moved = {(to, shape + DIRECTION[kind]) for at, shape in ends for kind, to in linked(at)}
        shaped = {(at, "".join(way for way, _ in groupby(shape))) for at, shape in moved}
        ends = {end for end in shaped if end[1] in {"U", "D", "H", "UD", "UH", "DH", "HD", "UHD"}}
        best = max([best] + [8 - length - (len(shape) - 1) for at, shape in ends if at == b])
    return best


@st.composite
def walks(draw, below, length):
    """Synsets along a random walk, since two drawn apart are seldom related."""
    walk = [draw(st.randoms(use_true_random=True).map(lambda rng: rng.randrange(below)))]
    for _ in range(length):
        onward = [other for _, other in linked(walk[-1]) if other < below]
        walk.append(draw(st.sampled_from(onward or walk)))
    return walk


@pytest.mark.parametrize(
    ("measure", "counts", "expected"),
    [
        ("path", "brown", 1 / 5),
        ("lch", "brown", -math.log(5 / 38)),
        ("wup", "brown", 2 * 12 / (2 + 2 + 2 * 12)),
        ("res", "brown", 7.9117),
        ("jcn", "brown", 0.4498),
        ("lin", "semcor", 0.8863),
    ],
)
def test_dog_and_cat(measure, counts, expected):
    found = wordnet.similarity("dog.n.01", "cat.n.01", measure, counts=counts)
    assert found == pytest.approx(expected, abs=1e-4)


def test_verbs_meet_at_a_virtual_root():
    assert wordnet.similarity("hit.v.01", "slap.v.01", "path") == pytest.approx(1 / 7)
    assert wordnet.similarity("hit.v.01", "slap.v.01", "lch") == pytest.approx(-math.log(7 / 26))
    assert wordnet.similarity("hit.v.01", "slap.v.01", "wup") == 0.25
    assert wordnet.similarity("hit.v.01", "slap.v.01", "res") == 0


@pytest.mark.parametrize("synset", ["dog.n.01", "entity.n.01", "run.v.01", "large.a.01"])
def test_a_synset_with_itself(synset):
    expected = {"path": 1, "wup": 1, "lin": 1, "jcn": math.inf, "hso": 16}
    assert {m: wordnet.similarity(synset, synset, m) for m in expected} == expected


def test_an_unseen_synset_counts_once():
    nouns_counted = 1_915_712
    found = wordnet.similarity("aardwolf.n.01", "aardwolf.n.01", "res")
    assert found == pytest.approx(-math.log(1 / nouns_counted))


@pytest.mark.parametrize("measure", ["path", "lch", "wup", "res", "jcn", "lin"])
def test_what_the_hierarchy_cannot_relate_scores_zero(measure):
    assert wordnet.similarity("dog.n.01", "run.v.01", measure) == 0
    assert wordnet.similarity("large.a.01", "small.a.01", measure) == 0


def test_hso_strong_relations():
    assert wordnet.similarity("school.n.01", "private_school.n.01", "hso") == 16
    assert wordnet.similarity("hot.a.01", "cold.a.01", "hso") == 16
    assert wordnet.similarity("dog.n.01", "cat.n.01", "hso") == 8 - 4 - 1


def test_lesk_of_adverbs_with_no_related_synsets():
    # "very near or close in space or time", "at a distance in space or time"
    assert wordnet.similarity("hard.r.08", "off.r.02", "lesk") == 4**2
    # "farther along in space or time or degree", "forward in time or order or degree":
    # "time or" uses up the "or" before "degree", and "in" alone scores nothing.
    assert wordnet.similarity("beyond.r.01", "forth.r.02", "lesk") == 2**2 + 1**2


@given(walks(NOUNS_AND_VERBS, 4), walks(NOUNS_AND_VERBS, 1))
def test_hierarchy_measures_follow_their_definitions(near, far):
    synsets = near + far
    names = [name_of(synset) for synset in synsets]
    found = {m: wordnet.similarities(names, names, m) for m in list(wordnet.MEASURES)[:6]}
    for (i, a), (j, b) in product(enumerate(synsets), repeat=2):
        related = (a < NOUNS) == (b < NOUNS)
        expected = slow_hierarchy_scores(a, b) if related else dict.fromkeys(found, 0)
        assert {m: matrix[i, j] for m, matrix in found.items()} == pytest.approx(expected)


@settings(max_examples=25)
@given(walks(SYNSETS, 3))
def test_lesk_follows_its_definition(walk):
    synsets = [synset for synset in dict.fromkeys(walk) if len(extended(synset)) < 12]
    names = [name_of(synset) for synset in synsets]
    expected = [
        [sum(slow_overlap(*pair) for pair in product(extended(a), extended(b))) for b in synsets]
        for a in synsets
    ]
    assert wordnet.similarities(names, names, "lesk").tolist() == expected


@pytest.mark.parametrize("measure", ["lesk", "hso"])
def test_a_matrix_of_many_batches_equals_its_single_pairs(measure):
    names = [name_of(synset) for synset in range(0, 3000, 7)]
    matrix = wordnet.similarities(names, names, measure)
    for i in range(0, len(names) - 1, 13):
        for j in (i, i + 1, len(names) - 1 - i):
            assert matrix[i, j] == wordnet.similarity(names[i], names[j], measure)


@settings(max_examples=20)
@given(walks(SYNSETS, 6))
def test_hso_follows_its_definition(walk):
    a, others = walk[0], walk[1::2]
    expected = [max(slow_hso_from(a, b), slow_hso_from(b, a)) for b in others]
    found = wordnet.similarities([name_of(a)], map(name_of, others), "hso")
    assert found[0].tolist() == expected


def test_one_pair_needs_no_scipy():
    code = (
        "import sys, purport.wordnet as w\n"
        "assert all(w.similarity('car', 'truck', m) > 0 for m in w.MEASURES)\n"
        "assert 'scipy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("measure", wordnet.MEASURES)
def test_words_score_as_their_best_senses_in_either_order(measure):
    words = ["saw", "poodles", "big", "large", "quickly", "xyzzy", "person.n.01", ""]
    matrix = wordnet.similarities(words, words, measure)
    assert np.allclose(matrix, matrix.T)
    for (i, a), (j, b) in product(enumerate(words), repeat=2):
        senses = wordnet.similarities(wordnet.synsets(a), wordnet.synsets(b), measure)
        assert matrix[i, j] == pytest.approx(senses.max(initial=0))
