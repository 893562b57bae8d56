"""ctf, tf and df, with exact and partial matching, against the paper and against slow twins."""

from collections import Counter, defaultdict
from dataclasses import replace
from itertools import pairwise
from statistics import mean

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from purport._runtime.arrays import bounds_of
from purport.concepts.analysis import analyse
from purport.concepts.content_words import Words, keys_of
from purport.concepts.counts import Occurrences, count
from purport.concepts.matching import LONGEST_TERM, concepts_of, lengths_of, phrases_of
from purport.concepts.terms import Terms, terms_of
from purport.concepts.wording import wordings
from purport.language import ENGLISH
from purport.roles import Frames

NANOTUBES = (
    "Texas and Australia researchers have created industry-ready sheets of materials made from "
    "nanotubes that could lead to the development of artificial muscles."
)
MUSCLES = "the development of artificial muscles"
# Jadhav and Shinde's three structures.
STRUCTURES = {
    "created": [
        "Texas and Australia researchers",
        f"industry-ready sheets of materials made from nanotubes that could lead to {MUSCLES}",
    ],
    "made": ["materials", f"from nanotubes that could lead to {MUSCLES}"],
    "lead": ["nanotubes", "that", "could", f"to {MUSCLES}"],
}


def key(phrase):
    words = [part for word in phrase.split() for part in ENGLISH.content_words(word)]
    return int(keys_of(ENGLISH.stems(words)).sum())


def matched(words, keys, terms, match):
    phrases = phrases_of(words, keys, terms)
    return concepts_of(words, keys, terms, phrases, phrases if match == "partial" else None)


def table(concepts):
    """(document, key) -> (tf, ctf)."""
    tf, ctf = concepts.tf.tocoo(), concepts.ctf.tocoo()
    cells = zip(tf.row.tolist(), concepts.keys[tf.col].tolist(), tf.data, ctf.data, strict=True)
    return {(row, key): (tf, pytest.approx(ctf)) for row, key, tf, ctf in cells}


def of_texts(texts, match):
    analysis = analyse(texts)
    keys = keys_of(ENGLISH.stems(analysis.words.forms))
    return analysis, matched(analysis.words, keys, terms_of(analysis), match)


@pytest.mark.parametrize("match", ["exact", "partial"])
def test_the_nanotubes_sentence(match):
    analysis = analyse([NANOTUBES])

    def span(phrase):
        at = NANOTUBES.index(phrase)
        return np.searchsorted(analysis.tokens.start, [at, at + len(phrase)])

    start, end = np.array([span(each) for args in STRUCTURES.values() for each in args]).T
    frames = Frames(
        predicate=np.array([span(verb)[0] for verb in STRUCTURES]),
        spans=bounds_of([len(args) for args in STRUCTURES.values()]),
        role=np.ones(len(start), np.uint8),
        start=start,
        end=end,
        pos=analysis.frames.pos,
    )
    words, terms = analysis.words, terms_of(replace(analysis, frames=frames))
    ctf = {
        3: ["nanotubes", "lead", "development artificial muscles"],
        2: ["materials", "nanotubes lead development artificial muscles"],
        1: [
            "Texas Australia researchers",
            "created",
            "industry-ready sheets materials nanotubes lead development artificial muscles",
        ],
    }
    ctf[3] += ["development", "artificial", "muscles"]
    ctf[1] += ["Texas", "Australia", "researchers", "industry", "ready", "sheets"]
    assert table(matched(words, keys_of(ENGLISH.stems(words.forms)), terms, match)) == {
        (0, key(concept)): (1, value) for value, concepts in ctf.items() for concept in concepts
    }


def test_partial_matching_finds_a_phrase_in_any_order_with_words_between():
    texts = ["Oil prices", "Price of crude oil", "Oil well. Low price."]
    assert [(at, key("oil price")) in table(of_texts(texts, "exact")[1]) for at in range(3)] == [
        True,
        False,
        False,
    ]
    analysis, concepts = of_texts(texts, "partial")
    column = np.searchsorted(concepts.keys, np.array([key("oil price")], np.uint64))
    assert concepts.tf.toarray()[:, column[0]].tolist() == [1, 1, 0]
    assert concepts.df[column] == 2
    assert wordings(analysis, concepts, column) == ["Oil prices"]


def test_a_very_long_term_counts_as_several():
    words = [f"w{at}" for at in range(200 * LONGEST_TERM + 1)]
    found = table(of_texts([" ".join(words)], "partial")[1])
    assert len(found) == len(words) + 200
    assert (0, key(" ".join(words[LONGEST_TERM : 2 * LONGEST_TERM]))) in found


@st.composite
def sentences(draw):
    """Words from a small stock, and structures: each cuts a stretch of the words into terms."""
    words = draw(st.lists(st.sampled_from("bcfgh"), min_size=1, max_size=7))
    cuts = st.lists(st.integers(0, len(words)), min_size=2, max_size=4, unique=True).map(sorted)
    structures = draw(st.lists(cuts, min_size=1, max_size=3))
    return words, [list(pairwise(each)) for each in structures]


corpora = st.lists(st.lists(sentences(), min_size=1, max_size=3), min_size=1, max_size=4)


def as_arrays(corpus):
    flat = [sentence for document in corpus for sentence in document]
    bounds = bounds_of([len(words) for words, _ in flat])
    form = np.array(["bcfgh".index(word) for words, _ in flat for word in words])
    words = Words(
        list("bcfgh"), form, np.arange(len(form)), bounds, bounds_of(list(map(len, corpus)))
    )
    structures = [(at, each) for at, (_, some) in zip(bounds, flat, strict=False) for each in some]
    rows = [(at + a, at + b, n, 0) for n, (at, each) in enumerate(structures) for a, b in each]
    return words, keys_of(words.forms), Terms(*np.array(rows).T)


def own_terms(corpus):
    return {
        tuple(sorted(words[a:b]))
        for document in corpus
        for words, structures in document
        for terms in structures
        for a, b in terms
    }


def slow_table(corpus, others):
    """Each document holds its terms, their words, and those of `others` that stand in a term."""
    found = {}
    for row, document in enumerate(corpus):
        own = own_terms([document])
        for concept in own | others | {(word,) for term in own for word in term}:

            def times(words, concept=concept):
                return min(words.count(word) // need for word, need in Counter(concept).items())

            tf, ctfs = 0, []
            for words, structures in document:
                ctfs.append(sum(any(times(words[a:b]) for a, b in terms) for terms in structures))
                spans = {span for terms in structures for span in terms}
                outer = [(a, b) for a, b in spans if sum(c <= a and b <= d for c, d in spans) == 1]
                # Terms that cross may hold the very same words of the text, which count once.
                by_place = defaultdict(int)
                for a, b in outer if len(concept) > 1 else [(0, len(words))]:
                    if times(words[a:b]):
                        places = [
                            at
                            for word, need in Counter(concept).items()
                            for at in [at for at in range(a, b) if words[at] == word][:need]
                        ]
                        place = min(places), max(places)
                        by_place[place] = max(by_place[place], times(words[a:b]))
                tf += sum(by_place.values())
            if any(ctfs):
                found[row, int(keys_of(concept).sum())] = (tf, mean(filter(None, ctfs)))
    return found


@settings(max_examples=80)
@given(corpora, st.sampled_from(["exact", "partial"]))
def test_matching_agrees_with_its_slow_twin(corpus, match):
    others = own_terms(corpus) if match == "partial" else set()
    assert table(matched(*as_arrays(corpus), match)) == slow_table(corpus, others)


@given(corpora, corpora)
def test_new_documents_match_the_corpus_and_not_each_other(known, new):
    batch = as_arrays(new)
    own, corpus = phrases_of(*batch), phrases_of(*as_arrays(known))
    concepts = concepts_of(*batch, own, corpus)
    assert table(concepts) == slow_table(new, own_terms(known))
    lengths = {int(keys_of(term).sum()): len(term) for term in own_terms(known + new)}
    assert lengths_of(concepts.keys, own, corpus).tolist() == [
        lengths.get(each, 1) for each in concepts.keys.tolist()
    ]


@given(corpora, st.integers(1, 3))
def test_counting_agrees_with_its_slow_twin(corpus, length):
    """Every run of words is a concept here, whether or not a structure holds it."""
    words, keys, terms = as_arrays(corpus)
    runs = [
        (int(keys[words.form[at : at + length]].sum()), at)
        for at in range(len(words.form) - length + 1)
        if words.sentence[at] == words.sentence[at + length - 1]
    ]
    tf, structures = Counter(), defaultdict(lambda: defaultdict(set))
    for concept, at in runs:
        tf[words.document[at], concept] += 1
        for a, b, structure in zip(terms.start, terms.end, terms.structure, strict=True):
            if a <= at and at + length <= b:
                structures[words.document[at], concept][words.sentence[at]].add(structure)

    start = np.array([at for _, at in runs], np.int64)
    found = Occurrences(np.array([each for each, _ in runs], np.uint64), start, start + length)
    concepts = count(words, terms, found)
    assert table(concepts) == {
        cell: (tf[cell], mean([len(each) for each in structures[cell].values()] or [0]))
        for cell in tf
    }
    df = Counter(concept for _, concept in tf)
    assert dict(zip(concepts.keys.tolist(), concepts.df.tolist(), strict=True)) == df
