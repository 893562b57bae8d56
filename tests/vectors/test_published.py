"""Each published method on a small corpus with given frames, worked out by its definition."""

import re
from dataclasses import replace
from math import log, sqrt

import numpy as np
import pytest

import purport
from purport import wordnet
from purport._runtime.arrays import bounds_of
from purport._runtime.work import QUIET
from purport.concepts.analysis import analyse
from purport.roles import POS, Frames
from purport.settings import Settings
from purport.vectors.embedding import wording
from purport.vectors.methods import METHODS, check

PUBLISHED = [name for name in METHODS if name != "meaning"]


def labelled(texts, stop_words=()):
    """The analysis of texts marked as "[An argument] *verb [another]." Other words are nouns."""
    analysis = analyse([re.sub(r"[][*]", "", text) for text in texts], stop_words)
    tokens, verbs, spans, arguments = analysis.tokens, [], [], []
    marked = [each for text in texts for each in re.findall(r"[^\s.]+|\.", text)]
    assert len(marked) == len(tokens.form)
    for first, last in zip(tokens.sentences, tokens.sentences[1:], strict=False):
        own = list(enumerate(marked[first:last], first))
        if verb := [at for at, word in own if "*" in word]:
            opens, closes = ([at for at, word in own if mark in word] for mark in "[]")
            verbs += verb
            spans.append(len(opens))
            arguments += zip(opens, np.add(closes, 1), strict=True)
    start, end = np.array(arguments, np.int64).reshape(-1, 2).T
    pos = np.array([POS.index("v" if "*" in word else "n") for word in marked], np.uint8)
    role = np.ones(len(start), np.uint8)
    frames = Frames(np.array(verbs, np.int64), bounds_of(spans), role, start, end, pos)
    return replace(analysis, frames=frames, labelled=np.ones_like(analysis.labelled))


def fit(method, analysis, **options):
    return METHODS[method].fit(analysis, Settings(method=method, **options), QUIET)


def by_name(embedding, matrix=None):
    """Each document's weights, by the wording of its concepts."""
    names = [name.lower() for name in embedding.wordings(np.arange(len(embedding.concepts.keys)))]
    rows = (embedding.weights if matrix is None else matrix).toarray()
    return [{names[at]: row[at] for at in np.flatnonzero(row)} for row in rows]


def unit(values):
    length = sqrt(sum(value**2 for value in values.values()))
    return {name: value / length for name, value in values.items()}


def cosine(one, other):
    return sum(value * unit(other).get(name, 0) for name, value in unit(one).items())


def assert_method(embedding, weights, similarity=cosine):
    assert by_name(embedding) == [pytest.approx(each, rel=1e-5) for each in weights]
    expected = [[similarity(one, other) for other in weights] for one in weights]
    assert embedding.similarities(slice(None)) == pytest.approx(np.array(expected), abs=1e-5)


def idf(df, documents=3):
    return log(1 + documents / df)


def test_tfidf():
    texts = ["The banks and the banks of a bank", "Banks of rivers", "Loans"]
    weights = [{"banks": 3 * idf(2)}, {"banks": idf(2), "rivers": idf(1)}, {"loans": idf(1)}]
    assert_method(fit("tfidf", analyse(texts))[1], weights)


OIL = [
    "[Oil prices] *rose. [Oil] *fell today.",
    "[Traders] *sold [prices of crude oil].",
    "Gold",
]
# Each concept's tf, ctf and Lv. "today" is in no structure, and so no concept.
OIL_COUNTS = [
    {"oil prices": (1, 1, 3), "oil": (2, 1, 2), "prices": (1, 1, 3), "rose": (1, 1, 3)}
    | {"fell": (1, 1, 2)},
    dict.fromkeys(["traders", "sold", "prices of crude oil", "prices", "crude", "oil"], (1, 1, 5)),
    {"gold": (1, 1, 1)},
]
CONCEPT_WEIGHTS = {
    "concepts": lambda tf, ctf, df: (tf + ctf) * idf(df),
    "concepts-tf": lambda tf, ctf, df: tf,
    "concepts-ctf": lambda tf, ctf, df: ctf,
    "concepts-df": lambda tf, ctf, df: idf(df),
    "concepts-tf-ctf": lambda tf, ctf, df: tf + ctf,
}


@pytest.mark.parametrize("match", ["exact", "partial"])
@pytest.mark.parametrize("method", CONCEPT_WEIGHTS)
def test_concepts(method, match):
    counts = [dict(each) for each in OIL_COUNTS]
    if match == "partial":
        counts[1]["oil prices"] = (1, 1, 5)
    weights = []
    for own in counts:
        tf, ctf = (unit({name: each[at] for name, each in own.items()}) for at in (0, 1))
        df = {name: sum(name in other for other in counts) for name in own}
        weights.append({c: CONCEPT_WEIGHTS[method](tf[c], ctf[c], df[c]) for c in own})

    def raw(one, other):
        lv1, lv2 = (counts[weights.index(each)] for each in (one, other))
        length = {c: len(c.replace(" of ", " ").split()) for c in one if c in other}
        return sum(max(n / lv1[c][2], n / lv2[c][2]) * one[c] * other[c] for c, n in length.items())

    embedding = fit(method, labelled(OIL), match=match)[1]
    assert_method(embedding, weights, lambda a, b: raw(a, b) / sqrt(raw(a, a) * raw(b, b)))


def shehata(cf, ctf=None):
    ctf = unit(dict.fromkeys(cf, 1) | (ctf or {}))
    return {name: value + ctf[name] for name, value in unit(cf).items()}


CAR = ["auto", "automobile", "machine", "motorcar"]
MOTOR_VEHICLE = ["motor vehicle", "automotive vehicle"]


@pytest.mark.parametrize(
    ("method", "for_car", "for_automobile"),
    [
        ("synonyms", CAR, ["car", "auto", "machine", "motorcar"]),
        ("hypernyms", MOTOR_VEHICLE, MOTOR_VEHICLE),
        ("synonyms-hypernyms", CAR + MOTOR_VEHICLE, ["car", *CAR, *MOTOR_VEHICLE]),
    ],
)
def test_synonyms_and_hypernyms(method, for_car, for_automobile):
    # Of the first text's four terms, the top half is "car" and "zorp", which WordNet lacks.
    texts = ["Car. Cars. Car. Zorp. Zorp. Quux. Blorb.", "Automobile", "Zorp"]
    weights = [
        shehata({"car": 3, "zorp": 2} | dict.fromkeys(for_car, 3)),
        shehata(dict.fromkeys(["automobile", *for_automobile], 1)),
        shehata({"zorp": 1}),
    ]
    assert_method(fit(method, labelled(texts))[1], weights)


def test_the_share_of_top_terms():
    analysis = labelled(["Zorp. Zorp. Zorp. Quux. Quux. Blorb. Fnord."])
    kept = {
        share: set(by_name(fit("synonyms", analysis, top_terms=share)[1])[0])
        for share in (0.01, 0.5, 0.75, 1)
    }
    assert kept[0.01] == {"zorp"}
    assert kept[0.5] == {"zorp", "quux"}
    assert kept[0.75] == kept[1] == {"zorp", "quux", "blorb", "fnord"}, "a tie is kept whole"


def test_an_added_concept_takes_its_terms_ctf_and_is_counted_wherever_it_is_written():
    analysis = labelled(["[Car] *zorped. Machine. Quux."])
    # A second structure over "Car zorped" gives both a ctf of 2, so they are the top terms.
    frames = analysis.frames
    twice = {
        name: np.tile(getattr(frames, name), 2) for name in ("predicate", "role", "start", "end")
    }
    analysis = replace(analysis, frames=replace(frames, spans=np.arange(3), **twice))
    embedding = fit("synonyms", analysis)[1]
    names = ["car", "zorped", *CAR]
    assert by_name(embedding, embedding.concepts.ctf) == [dict.fromkeys(names, 2)]
    assert by_name(embedding, embedding.concepts.tf) == [dict.fromkeys(names, 1) | {"machine": 2}]


def test_an_added_phrase_matches_a_term_and_stop_words_stay_out():
    analysis = labelled(["Car", "Motor vehicles"], ["machines"])
    first, second = by_name(fit("synonyms-hypernyms", analysis, stop_words=("machines",))[1])
    assert "motor vehicle" in first.keys() & second.keys()
    assert "machine" not in first


def test_merged_synonyms():
    texts = ["[Car] *book [car]. Automobile.", "Book of a car", "Zorps zorp zorps"]
    embedding = fit("merged-synonyms", labelled(texts))[1]
    # The verb and the noun "book" are two terms, so only "car" is shared.
    first, second = np.array([3 * idf(2), idf(1)]), np.array([idf(2), idf(1)])
    assert sorted(embedding.weights[[0]].data) == pytest.approx(sorted(first))
    assert by_name(embedding)[2] == pytest.approx({"zorps": 3 * idf(1)})
    shared = first[0] * second[0] / np.linalg.norm(first) / np.linalg.norm(second)
    assert embedding.similarities(slice(0, 1))[0] == pytest.approx([1, shared, 0], abs=1e-6)


@pytest.mark.parametrize("measure", wordnet.MEASURES)
def test_related_words(measure, monkeypatch):
    monkeypatch.setattr("purport.vectors.published.related.BATCH_PAIRS", 2)
    texts = ["Dogs, dogs, cats, wolves and v.a.2", "Cats and trucks", "Trucks"]
    plain = [
        {"dogs": 2 * idf(1), "cats": idf(2), "wolves": idf(1), "v.a.2": idf(1)},
        {"cats": idf(2), "trucks": idf(2)},
        {"trucks": idf(2)},
    ]

    def sim(a, b):
        return 0 if "v.a.2" in (a, b) else wordnet.relatedness([a, b], [0], [1], measure)[0]

    assert sim("dogs", "wolves") > 0
    weights = [
        {i: own[i] + sum(own[j] * sim(i, j) for j in own if j != i) for i in own} for own in plain
    ]
    assert_method(fit(f"related-{measure}", analyse(texts))[1], weights)


def test_related_path_by_hand():
    # dog.n.01 and cat.n.01 are 4 links apart, which is as near as the two words come.
    w = idf(1, 1)
    embedding = fit("related-path", analyse(["dog dog cat"]))[1]
    assert_method(embedding, [{"dog": 2 * w + w / 5, "cat": w + 2 * w / 5}])


@pytest.fixture(scope="module")
def analysis(tickets):
    return analyse([*tickets[:60], "the of and"]).with_roles()


@pytest.mark.parametrize("method", PUBLISHED)
def test_a_document_is_placed_alike_alone_and_in_any_batch(method, analysis):
    space, fitted = fit(method, analysis.take(np.arange(40)))
    together = space.embed(analysis)
    assert np.array_equal(together.vectors[:40], fitted.vectors)
    for at in (3, 45, 60):
        alone = space.embed(analysis.take(np.array([at])))
        assert np.array_equal(alone.vectors[0], together.vectors[at])
        assert np.array_equal(alone.weights.data, together.weights[[at]].data)


@pytest.mark.parametrize("method", ["tfidf", "concepts", "hypernyms"])
def test_vectors_follow_the_similarities_and_their_products_are_explained(method, analysis):
    space, embedding = fit(method, analysis)
    similarities, vectors = embedding.similarities(slice(None)), embedding.vectors
    assert similarities.diagonal().tolist() == [1] * len(analysis)
    assert similarities == pytest.approx(similarities.T, abs=1e-6)
    assert (vectors @ vectors.T)[:60, :60] == pytest.approx(similarities[:60, :60], abs=0.01)

    other = np.argsort(similarities[0])[-2]
    credit = space.credit(embedding, 0, vectors[other])
    assert credit.concepts.sum() == pytest.approx(vectors[0] @ vectors[other], abs=1e-5)
    assert credit.views == {"concepts": pytest.approx(credit.concepts.sum(), abs=1e-5)}
    assert wording(embedding, credit.concepts.argmax()).lower() in by_name(embedding)[other]
    assert not space.credit(embedding, 60, vectors[other]).concepts.any()


def test_no_published_method_needs_the_encoder(tickets):
    for method in ("tfidf", "concepts", "synonyms", "merged-synonyms", "related-wup"):
        assert (
            len(purport.cluster(tickets[:20], 2, method=method, encoder="/no/such").clusters) == 2
        )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "related-wupp"}, "Did you mean 'related-wup'.*tfidf"),
        ({"method": ["tfidf"]}, "no method"),
        ({"match": "fuzzy"}, "exact, partial"),
        ({"method": "tfidf", "top_terms": 0.5}, "keeps every term"),
        *(
            ({"method": "synonyms", "top_terms": share}, "above 0 and at most 1")
            for share in (0, 50, float("nan"), "half", True)
        ),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(purport.InputError, match=message):
        check(Settings(**options))
