"""A method has one similarity, wherever it is shown or used."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

import purport
from purport.vectors.methods import METHODS

# Model-written. The first two have the same words in other structures.
TEXTS = [
    "The courier lost the parcel.",
    "Courier lost. Parcel.",
    "The courier said that the late parcel was lost in the depot.",
    "My late parcel arrived, but the box was damaged.",
    "The bank declined my credit card. I called the bank twice.",
    "A credit card fee appeared on my bank statement.",
    "The driver parked the car behind the bank.",
    "An automobile hit the courier's van.",
    "I forgot my password.",
    "Of the",
]
LATER = ["The courier damaged my credit card.", "The depot lost a second late parcel and a box."]


def scores(found):
    return {each.id: each.score for each in found}


def assert_one_figure(collection, id, text, others, expected=None):
    """Gives what `explain` finds for each of the others."""
    found = {}
    for other in others:
        why = collection.explain(id, other)
        listed = sum(each.credit for each in why.concepts)
        assert listed + why.other_words + why.encoder == pytest.approx(why.score)
        assert sum(why.views.values()) == pytest.approx(why.score)
        if collection.settings.method != "meaning" and len(why.concepts) < 8:
            assert listed == pytest.approx(why.score, abs=1e-5)
        found[other] = why.score
    if expected is not None:
        assert list(found.values()) == pytest.approx(list(expected), abs=1e-5)
    if collection.settings.method != "meaning":
        similar, matches = collection.similar(id, 99), collection.matches(text)
        sharing = pytest.approx({other: score for other, score in found.items() if score}, abs=1e-5)
        for listing in (similar, matches):
            assert {at: score for at, score in scores(listing).items() if at in found} == sharing
            assert list(scores(listing).values()) == sorted(scores(listing).values(), reverse=True)
        assert collection.similar(id, 2) == similar[:2]
        assert collection.matches(text, 2) == matches[:2]
    return found


@pytest.mark.parametrize("method", METHODS)
def test_every_interface_gives_the_methods_own_figure(method, tmp_path):
    options = {"method": method, "encoder": None}
    matrix = purport.similarities(TEXTS, **options)
    collection = purport.cluster(TEXTS, 3, algorithm="ward", **options)
    merges = linkage(squareform(np.sqrt((2 - 2 * matrix).clip(0))), "ward")
    pairs = set(zip(fcluster(merges, 3, "maxclust"), collection.labels, strict=True))
    assert len(pairs) == 3
    assert_one_figure(collection, 0, TEXTS[0], range(1, len(TEXTS)), matrix[0, 1:])

    collection.save(tmp_path / "x.purport")
    with purport.open(tmp_path / "x.purport") as saved:
        new, other = saved.add(LATER).ids
        assert_one_figure(saved, 2, TEXTS[2], [0, 3], matrix[2, [0, 3]])
        assert all(assert_one_figure(saved, new, LATER[0], [0, 4]).values())
        saved.refresh()
        matrix = purport.similarities(TEXTS + LATER, **options)
        assert_one_figure(saved, other, LATER[1], [2, new], matrix[-1, [2, -2]])

    documents = [TEXTS[0], "\n\n".join(TEXTS[4:1:-1]), "\n\n".join(TEXTS[5:9])]
    cut = purport.cluster(documents, 2, unit="paragraph", **options)
    passages = [
        (id, text[each.start : each.end])
        for id, text in enumerate(documents)
        for each in cut.memberships(id)
    ]
    assert len(passages) > 5
    row = purport.similarities([text for _, text in passages], **options)[0]
    holder = np.array([id for id, _ in passages])
    assert_one_figure(cut, 0, TEXTS[0], [1, 2], [row[holder == id].max() for id in (1, 2)])


@pytest.mark.parametrize("algorithm", ["knn", "single-pass"])
@pytest.mark.parametrize("method", ["meaning", "tfidf", "concepts"])
def test_a_threshold_is_met_by_the_same_figure(method, algorithm):
    texts, options = TEXTS[2:5], {"method": method, "encoder": None}
    figure = float(purport.similarities(texts, **options)[0, 1])
    for step, joined in ((-1e-4, True), (1e-4, False)):
        threshold = max(figure + step, 0)
        labels = purport.cluster(texts, algorithm=algorithm, threshold=threshold, **options).labels
        assert (labels[0] == labels[1]) == (joined and figure >= 0)


@pytest.mark.parametrize("method", ["tfidf", "concepts-tf", "hypernyms"])
def test_the_most_similar_are_the_highest_of_the_matrixs_row(method, tickets):
    """Here the vectors, which have fewer dimensions than there are texts, give other figures."""
    texts = [*tickets, tickets[0]]
    matrix, collection = purport.similarities(texts, method), purport.cluster(texts, method=method)
    for id in range(0, len(texts), 50):
        hits = collection.similar(id, 5)
        highest = np.sort(np.delete(matrix[id], id))[::-1][:5]
        assert [hit.score for hit in hits] == pytest.approx(highest, abs=1e-5)
        assert matrix[id, [hit.id for hit in hits]] == pytest.approx(highest, abs=1e-5)
        assert collection.explain(id, hits[-1].id).score == pytest.approx(highest[-1], abs=1e-5)


def test_scores_stay_exact_where_only_some_texts_are_read_again(tickets, monkeypatch):
    monkeypatch.setattr("purport.collection.similarity.MOST_READ", 3)
    texts = tickets[:80]
    row = purport.similarities(texts, "concepts")[0]
    collection = purport.cluster(texts, method="concepts")
    few, every = collection.similar(0, 4), collection.matches(texts[0])
    assert (len(few), len(every)) == (4, np.count_nonzero(row))
    for found in map(scores, (few, every)):
        assert list(found.values()) == pytest.approx(row[list(found)], abs=1e-5)


def test_the_length_factor_can_put_another_text_above_a_copy():
    collection = purport.cluster([*TEXTS, TEXTS[0]], 2, method="concepts-tf")
    other, copy = collection.similar(0, 2)
    assert (other.id, copy.id) == (1, len(TEXTS))
    assert other.score > copy.score == 1 == collection.explain(0, copy.id).score


@pytest.mark.parametrize("method", ["meaning", "tfidf", "concepts"])
def test_the_matrix_keeps_the_order_with_copies_and_empty_texts(method):
    plain = purport.similarities(TEXTS, method)
    order = np.random.default_rng(0).permutation([*range(len(TEXTS)), 0, 0, 4])
    found = purport.similarities(iter([None, " ", *(TEXTS[at] for at in order)]), method)
    assert np.array_equal(found[2:, 2:], plain[np.ix_(order, order)])
    assert np.array_equal(found[:2], np.eye(2, len(found)))
    assert np.array_equal(found, found.T)
    assert found.diagonal().tolist() == [1] * len(found)


def test_nothing_to_compare():
    assert purport.similarities([], "tfidf").shape == (0, 0)
    assert purport.similarities(["", None], "tfidf").tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize(
    "options",
    [
        {"method": "tfidf", "stop_words": ["courier"]},
        {"method": "concepts", "match": "exact"},
        {"method": "synonyms", "top_terms": 1},
        {"embeddings": np.random.default_rng(0).normal(size=(len(TEXTS), 8))},
    ],
)
def test_options_mean_what_they_do_in_cluster(options):
    matrix, collection = purport.similarities(TEXTS, **options), purport.cluster(TEXTS, **options)
    found = [collection.explain(2, other).score for other in (0, 3)]
    assert found == pytest.approx(matrix[2, [0, 3]], abs=1e-5)
    assert not np.allclose(matrix, purport.similarities(TEXTS, options.get("method", "meaning")))


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"texts": ["a"] * 20_001}, purport.LimitError, "at most 20,000 texts, not 20,001"),
        ({"texts": ["a" * 35_000_001]}, purport.LimitError, "35,000,000 characters"),
        ({"texts": "one"}, purport.InputError, "several texts"),
        ({"method": "concept"}, purport.InputError, "Did you mean 'concepts'"),
        ({"method": "tfidf", "top_terms": 0.5}, purport.InputError, "keeps every term"),
    ],
)
def test_what_cannot_work_is_refused(options, error, message):
    with pytest.raises(error, match=message):
        purport.similarities(**{"texts": TEXTS} | options)
