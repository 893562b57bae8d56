"""Levels of detail: through every interface, and between them in a saved collection."""

import pytest
from sklearn.metrics import adjusted_rand_score

import purport

LEVELS = ("broad", "normal", "fine")


@pytest.fixture(scope="module")
def made(source):
    return {level: purport.cluster(source, detail=level, encoder=None) for level in LEVELS}


def test_each_level_has_more_clusters_than_the_last(made):
    broad, normal, fine = (len(made[level].clusters) for level in LEVELS)
    assert 2 <= broad < normal < fine
    assert [each.detail for each in made.values()] == list(LEVELS)


def test_a_saved_collection_moves_to_the_level_that_cluster_gives(collection, made):
    assert collection.detail is None
    for level in ("fine", "broad", "normal", "fine"):
        collection.recluster(detail=level)
        assert collection.detail == level
        assert adjusted_rand_score(collection.labels, made[level].labels) == 1
    collection.undo()
    assert collection.detail == "normal"
    collection.recluster(3)
    assert collection.detail is None


def test_edits_last_through_every_level(collection):
    collection.recluster()
    first, second, third, fourth = (each.id for each in collection.clusters[:4])
    moved, host = (collection.documents(id)[0].id for id in (third, fourth))
    collection.move(moved, fourth)
    merged = [each.id for each in collection.documents(collection.merge([first, second], "Mine"))]
    for level in ("fine", "broad", "normal"):
        collection.recluster(detail=level, force=True)
        assert len({collection.document(id).cluster for id in merged}) == 1
    assert collection.document(moved).cluster == collection.document(host).cluster
    assert collection.cluster("Mine").id == collection.document(merged[0]).cluster


def test_a_level_that_was_seen_follows_later_changes(collection, garden, tmp_path):
    collection.recluster(detail="fine")
    collection.add(garden)
    collection.save(tmp_path / "copy.purport")
    with purport.open(tmp_path / "copy.purport") as anew:
        for each in (collection, anew):
            each.recluster(detail="fine")
        assert collection.clusters == anew.clusters


def test_no_name_is_lost_on_the_way_to_a_finer_level(collection):
    names = {f"Mine {id}" for id in collection.recluster()}
    for each in collection.clusters:
        collection.rename(each.id, f"Mine {each.id}")
    collection.recluster(detail="fine")
    shown = [each.name for each in collection.clusters + collection.themes]
    assert names <= {part for name in shown for part in name.split(" & ")}


def test_the_estimator_takes_a_level(source, made):
    fitted = purport.ConceptClusterer(detail="fine", encoder=None).fit(source.texts)
    assert fitted.labels_.tolist() == made["fine"].labels.tolist()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k": 2, "detail": "fine"}, "only one"),
        ({"detail": "finest"}, "broad, normal"),
        ({"detail": "fine", "algorithm": "knn"}, "Leave detail out"),
    ],
)
def test_a_level_that_cannot_be_met_is_refused(garden, options, message):
    with pytest.raises(purport.InputError, match=message):
        purport.cluster(garden, **options)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("count", [1, 2, 3, 7])
def test_a_few_texts_have_every_level(garden, level, count):
    assert purport.cluster(garden[:count], detail=level, encoder=None).labels.min() == 0


def test_stock_answers_get_a_cluster_each():
    answers = ["Too expensive", "Friendly staff", "Slow delivery", "Easy to use", "Great taste"]
    found = purport.cluster([*answers * 20, *["n/a"] * 9])
    assert sorted(each.size for each in found.clusters) == [9, 20, 20, 20, 20, 20]


@pytest.mark.parametrize("k", [2, None])
def test_a_stock_answer_does_not_cut_the_only_subject_in_two(k):
    texts = [f"My laptop was stolen from room {number} of the hotel." for number in range(12)]
    found = purport.cluster([*texts, *["Win a free cruise today."] * 30], k)
    assert found.labels.tolist() == [1] * 12 + [0] * 30


def test_a_repeated_answer_that_fits_nothing_is_counted_in_no_subject(tickets):
    found = purport.cluster([*["Lovely weather"] * 6, *tickets])
    assert found.cluster(int(found.labels[0])).size == 6


def test_few_clusters_have_themes_too(source):
    found = purport.cluster(source, 5, encoder=None)
    assert {each.parent for each in found.clusters} - {None} == {each.id for each in found.themes}
    assert found.themes
