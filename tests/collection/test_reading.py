import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

import purport
from purport import InputError
from purport.concepts.analysis import analyse
from purport.store import spaces

MEALS = [
    "The chef cooked beef for dinner. It was cold outside.",
    "The chef roasted lamb for dinner.",
    "A cook served soup at lunch.",
    "The train left the station late.",
    "My train to the city was cancelled.",
    "Buses replace the train at this station.",
]


@pytest.fixture(scope="module")
def meals():
    return purport.cluster(MEALS, 2)


def test_pages_list_a_cluster_typical_first(collection):
    whole = collection.documents(2)
    assert [each.score for each in whole] == sorted((each.score for each in whole), reverse=True)
    assert {each.id for each in whole} == set(np.array(collection.ids)[collection.labels == 2])
    assert collection.documents(2, 0, 4) + collection.documents(2, 4, 4) == whole[:8]
    assert tuple(each.text for each in whole[:3]) == collection.cluster(2).examples
    assert collection.documents(2, 10**30) == []
    with pytest.raises(InputError, match="whole number"):
        collection.documents(2, -1)


def test_a_document_has_its_row(collection, source):
    assert collection.document("1003").columns == source.table.row(2)


@pytest.mark.parametrize("column", ["product", "text"])
def test_breakdown_counts_a_column(collection, source, column):
    values = np.array(source.column(column))
    assert collection.breakdown(column.upper(), 1) == Counter(values[collection.labels == 1])
    assert collection.breakdown(column) == Counter(values)


def test_concept_counts_are_of_documents(meals):
    counts = {each.concept: each for each in meals.concepts(int(meals.labels[3]))}
    assert (counts["train"].documents, counts["train"].everywhere) == (3, 3)


def test_points_can_be_sampled(collection):
    every, some = collection.points(), collection.points(50)
    rows = [every.ids.index(id) for id in some.ids]
    assert len(set(rows)) == 50
    np.testing.assert_array_equal(some.vectors, every.vectors[rows])
    np.testing.assert_array_equal(some.labels, collection.labels[rows])


def test_search_keeps_to_a_cluster_or_theme(collection):
    assert {hit.cluster for hit in collection.search("my order", 5, cluster=3)} == {3}
    theme = collection.themes[0]
    children = {each.id for each in collection.clusters if each.parent == theme.id}
    assert {
        hit.cluster for hit in collection.search(" ".join(theme.concepts), 300, theme)
    } == children


def test_the_match_list_equals_a_scan(collection, tickets):
    query = "The courier lost my parcel and I want a refund"
    collection.add(["No courier came."], ["later"])
    with collection._reading() as db:
        embedding = spaces.space(db).embed(analyse([query, *tickets, "No courier came."]))
    shared = embedding.concepts.tf.sign() @ embedding.concepts.tf[[0]].sign().T
    scores = (embedding.weights @ embedding.weights[[0]].T).toarray()[1:, 0]
    expected = dict(
        zip(collection.ids, zip(shared.toarray()[1:, 0], scores, strict=True), strict=True)
    )
    found = collection.matches(query)
    assert {each.id for each in found} == {id for id, (count, _) in expected.items() if count}
    for each in found:
        assert (len(each.concepts), each.score) == pytest.approx(expected[each.id], abs=2e-3)
    assert [each.score for each in found] == sorted((each.score for each in found), reverse=True)
    assert collection.matches(query, 3) == found[:3]
    assert [(each.concepts, each.tf) for each in found if each.id == "later"] == [
        (("courier",), (1,))
    ]
    assert collection.matches("") == collection.matches("of the") == []


def test_an_explanation_adds_up_to_the_real_score(meals):
    why = meals.explain(3)
    assert why.score == pytest.approx(meals.scores[3], abs=1e-4)
    parts = sum(each.credit for each in why.concepts) + why.other_words + why.encoder
    assert parts == pytest.approx(why.score) == sum(why.views.values())
    assert 0 < why.encoder < why.score
    assert why.runner_up.id == 1 - why.cluster
    assert why.runner_up.score < why.score
    train = next(each for each in why.concepts if each.concept == "train")
    assert (train.tf, train.ctf, train.df, train.sentence) == (1, 1, 3, MEALS[3])
    assert train.roles == ("ARG0 of left",)


def test_two_documents_share_concepts(meals):
    shared, vectors = meals.explain(0, 1), meals.points().vectors
    assert shared.score == pytest.approx(vectors[0] @ vectors[1])
    assert {each.concept for each in shared.concepts} == {"chef", "dinner"}
    assert shared.concepts[0].sentence == "The chef cooked beef for dinner."
    assert shared.concepts[0].other.sentence == MEALS[1]


def test_marks_point_into_the_text(meals):
    marks = meals.marks(0)
    first, second = marks.sentences
    assert marks.text[second.start : second.end] == "It was cold outside."
    spans = {span.role: marks.text[span.start : span.end] for span in first.frames[0]}
    assert (spans["ARG0"], spans["V"]) == ("The chef", "cooked")
    assert all(marks.text[a:b] == each.concept for each in marks.concepts for a, b in each.spans)


def test_texts_without_words_can_be_explained():
    collection = purport.cluster(["?!", "of the", None], encoder=None)
    assert collection.explain(0).concepts == collection.explain(0, 1).concepts == ()
    assert collection.marks(0).concepts == ()
    assert collection.add(["...", "to a"]).labels.tolist() == [1, 0]
    with pytest.raises(InputError, match="has no text"):
        collection.explain(2)


def test_reading_imports_no_scipy(path):
    code = (
        "import sys, purport; c = purport.open(sys.argv[1]); "
        "c.clusters, c.documents(0), c.to_table(); sys.exit('scipy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code, path], check=False).returncode == 0
