"""Levels of detail: through every interface, and between them in a saved collection."""

import random
import shutil
from contextlib import suppress
from itertools import combinations, pairwise

import numpy as np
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


def test_the_first_level_is_numbered_from_0_by_size(made):
    for each in made.values():
        sizes = [cluster.size for cluster in each.clusters]
        assert [cluster.id for cluster in each.clusters] == list(range(len(sizes)))
        assert sizes == sorted(sizes, reverse=True) == np.bincount(each.labels).tolist()


def test_a_saved_collection_moves_to_the_level_that_cluster_gives(source, made):
    collection = purport.cluster(source, encoder=None)
    for level in ("fine", "broad", "normal", "fine"):
        collection.recluster(detail=level)
        assert collection.detail == level
        assert adjusted_rand_score(collection.labels, made[level].labels) == 1
        assert {c.name for c in collection.clusters} == {c.name for c in made[level].clusters}
        assert collection.assign(source.texts).tolist() == collection.labels.tolist()
    collection.undo()
    assert collection.detail == "normal"
    collection.recluster(3)
    assert collection.detail is None


def levels(collection):
    """Each level's labels, scores and nodes, which are checked to be one tree."""
    found = {level: collection.select(detail=level) for level in LEVELS}
    parents = {
        each.id: each.parent for each in (*found["normal"].clusters, *collection.subclusters)
    }
    for coarser, finer in pairwise(found.values()):
        for up, down in zip(coarser.labels.tolist(), finer.labels.tolist(), strict=True):
            assert up == down or up == parents[down]
    for each in found.values():
        rows = each.to_table(wide=True).columns
        assert [c.size for c in each.clusters] == [sum(rows[c.name]) for c in each.clusters]
        assert len({c.name.casefold() for c in each.clusters}) == len(each.clusters)
        assert all(c.name for c in each.clusters)
    return [(s.labels.tolist(), s.scores.round(4).tolist(), s.clusters) for s in found.values()]


def edit(collection, draw, spare):
    nodes = [each for each in collection.select(detail=draw.choice(LEVELS)).clusters if each.size]
    one, other, id = draw.choice(nodes), draw.choice(nodes), draw.choice(collection.ids)
    text = collection.document(id).text
    edits = {
        "rename": lambda: collection.rename(one, f"Name {draw.randrange(10**6)}"),
        "merge": lambda: collection.merge(one, other),
        "split": lambda: collection.split(one, 2, force=True),
        "move": lambda: collection.move([d.id for d in collection.documents(one, n=9)], other),
        "new": lambda: collection.new_cluster(f"Name {draw.randrange(10**6)}", id),
        "add": lambda: collection.add([spare.pop() for _ in range(4)]),
        "replace": lambda: collection.add([f"{text} Thanks."], [id], replace=True),
        "remove": lambda: collection.remove(id),
        "recluster": lambda: collection.recluster(draw.randint(3, 9), force=True),
        "undo": collection.undo,
        "redo": collection.redo,
    }
    kind = draw.choice([*edits, "merge", "split", "move", "rename", "undo"])
    with suppress(purport.InputError):
        edits[kind]()
        return kind


@pytest.mark.parametrize("seed", range(4))
def test_any_tour_of_the_levels_after_any_edits_comes_back(tickets, seed):
    draw, spare, unit = random.Random(seed), tickets[120:], ["document", "sentence"][seed % 2]
    collection = purport.cluster(tickets[:120], 7, unit=unit, encoder=None)
    past = [levels(collection)]
    for _ in range(16):
        kind, now = edit(collection, draw, spare), levels(collection)
        if kind == "undo":
            assert now in past
        past.append(now)
        tour = draw.choices(LEVELS, k=3)
        for level in tour:
            collection.recluster(detail=level)
            assert collection.labels.tolist() == now[LEVELS.index(level)][0]
            assert collection.clusters == now[LEVELS.index(level)][2]
        for _ in tour:
            collection.undo()
        assert levels(collection) == now


@pytest.mark.parametrize("steps", ["", "recluster", "recluster undo", "recluster undo redo"])
def test_looking_earlier_changes_nothing(master, tmp_path, garden, steps):
    found = []
    for looks in (False, True):
        collection = purport.open(shutil.copyfile(master, tmp_path / f"{looks}.purport"))
        if looks:
            revision = collection.revision
            assert collection.subclusters
            assert (collection.revision, collection.history) == (revision, [])
        for step in steps.split():
            getattr(collection, step)(*[6] * (step == "recluster"))
            assert not looks or collection.subclusters
        collection.add(garden)
        collection.merge(collection.clusters[:2])
        found.append(levels(collection))
    assert found[0] == found[1]


def test_subclusters_are_read_while_the_file_cannot_keep_them(collection, path):
    with purport.open(path) as other, other.unchanged():
        waiting = collection.select(detail="fine").clusters
    collection.rename(0, "Mine")
    assert [c for c in collection.select(detail="fine").clusters if c.id] == [
        c for c in waiting if c.id
    ]


def test_a_merge_keeps_the_first_parent_and_all_the_children(collection):
    children = collection.subclusters
    one, other = next(
        (a, b)
        for a, b in combinations(map(collection.cluster, {each.parent for each in children}), 2)
        if a.parent != b.parent
    )
    collection.merge(one, other)
    assert collection.cluster(one).parent == one.parent
    own = [each.id for each in children if each.parent in (one.id, other.id)]
    assert [each.id for each in collection.subclusters if each.parent == one.id] == own
    with pytest.raises(purport.InputError, match="is a subcluster"):
        collection.merge(one, own[0])


def test_a_split_says_first_which_named_subclusters_would_go(collection):
    child = max(collection.subclusters, key=lambda each: each.size)
    collection.rename(child, "Mine")
    before, count = levels(collection), collection.cluster(child.parent).size // 2
    with collection.transaction(), pytest.raises(purport.LossError, match="“Mine”"):
        collection.split(child.parent, count)
    assert levels(collection) == before
    collection.split(child.parent, count, force=True)
    assert "Mine" not in [each.name for each in levels(collection)[2][2]]


def test_a_name_of_two_depths_asks_for_the_id(collection):
    child = collection.subclusters[0]
    collection.rename(child.parent, "Mine")
    collection.rename(child, "Mine")
    with pytest.raises(purport.InputError, match=f"the subcluster {child.id}. Give the id"):
        collection.cluster("Mine")


def test_a_named_subcluster_survives_being_emptied(collection):
    child = collection.subclusters[0]
    collection.rename(child, "Mine")
    elsewhere = next(each for each in collection.clusters if each.id != child.parent)
    collection.move([each.id for each in collection.documents(child)], elsewhere)
    assert (collection.cluster("Mine").size, collection.cluster("Mine").parent) == (0, child.parent)


def test_after_reclustering_an_old_id_is_the_same_cluster_or_none(collection):
    old = {c.id: {d.id for d in collection.documents(c)} for c in collection.clusters}
    collection.recluster(5)
    for each in (each for each in collection.clusters if each.id in old):
        now = {document.id for document in collection.documents(each)}
        assert len(now & old[each.id]) >= 2 / 3 * max(len(now), len(old[each.id]))
    with pytest.raises(purport.InputError, match="no cluster"):
        collection.merge(list(old))


def test_a_namer_names_the_level_that_was_asked_for(source):
    made = purport.cluster(source, detail="fine", encoder=None, namer=lambda c: f"No. {c.id}")
    assert [each.name for each in made.clusters] == [f"No. {c.id}" for c in made.clusters]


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
