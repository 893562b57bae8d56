import numpy as np
import pytest

import purport
from purport import CollectionError, InputError, files
from purport.settings import DEFAULT_ENCODER
from purport.vectors import embedder

# Model-written.
SKY = [
    "Which telescope is best for seeing the rings of Saturn?",
    "The moon was so bright that I could not see any stars.",
    "Jupiter and its moons are clear through my telescope tonight.",
    "How far away is the nearest galaxy from our planet?",
    "A comet will pass close to the sun and the planets next year.",
    "Astronomers found a planet that orbits two stars.",
    "The telescope shows craters on the moon.",
    "Mars is the red planet in the night sky.",
    "Stars in a distant galaxy collapse into a black hole.",
    "During the eclipse the moon covers the sun in the sky.",
]
SECRET = "Quillfeather Zymurgy"


def test_assign_changes_nothing_and_knows_its_own(collection, path, tickets):
    before = path.read_bytes()
    assert collection.assign([*tickets, None, " "]).tolist() == [*collection.labels, -1, -1]
    assert collection.assign([]).tolist() == []
    assert path.read_bytes() == before


def test_assign_is_the_same_together_and_alone(collection, tickets, monkeypatch):
    texts = [f"{text} Please help." for text in tickets[:40]]
    together = collection.assign(texts).tolist()
    assert [collection.assign([text])[0] for text in texts[:8]] == together[:8]
    assert (together == collection.labels[:40]).mean() >= 0.95
    monkeypatch.setattr(embedder, "BATCH_DOCUMENTS", 7)
    assert collection.assign(texts).tolist() == together
    assert collection.add(texts).labels.tolist() == together


def test_a_new_theme_becomes_a_named_cluster(tickets, garden):
    collection = purport.cluster(tickets[:240], encoder=None)
    labels, clusters = collection.labels.tolist(), collection.clusters
    added = collection.add(tickets[240:] + garden)
    (new,) = added.new_clusters
    assert new.id not in {each.id for each in [*clusters, *collection.themes]}
    assert any(word in new.name for word in ("plant", "garden", "seedling", "tomato", "soil"))
    assert (added.labels[-len(garden) :] == new.id).mean() >= 0.9
    assert (added.labels[: -len(garden)] == new.id).sum() <= 3
    assert collection.labels.tolist() == labels + added.labels.tolist()
    assert [each.name for each in collection.clusters[:-1]] == [each.name for each in clusters]
    assert collection.assign(["Do tomato plants need compost?"]).tolist() == [new.id]


@pytest.mark.parametrize("encoder", [None, DEFAULT_ENCODER])
def test_two_new_themes_and_nothing_else_become_two_clusters(tickets, garden, encoder):
    added = purport.cluster(tickets, encoder=encoder).add(garden + SKY)
    assert len(added.new_clusters) == 2
    halves = np.split(added.labels, [len(garden)])
    assert {np.bincount(half).argmax() for half in halves} == {c.id for c in added.new_clusters}


@pytest.mark.parametrize("size", [1, 2, 20])
def test_a_tiny_collection_can_grow(tickets, size):
    collection = purport.cluster(tickets[:size], encoder=None)
    assert (collection.add(tickets[size:]).labels >= 0).all()
    assert sum(each.size for each in collection.clusters) == len(tickets)


def test_more_of_the_same_or_a_few_strays_make_no_cluster(tickets, garden):
    collection = purport.cluster(tickets[:200], encoder=None)
    assert collection.add(tickets[200:] + garden[:3]).new_clusters == []
    rush = [
        f"{text} Thanks, {name}" for text in collection.clusters[0].examples for name in "ABCDE"
    ]
    assert collection.add(rush).new_clusters == []


def test_adding_updates_df_and_search(collection):
    def df():
        return {each.concept: each.df for each in collection.marks("1001").concepts}["screen"]

    before = df()
    (id,) = collection.add(["The screen shows error ZX-9917."]).ids
    assert df() == before + 1
    assert collection.search("ZX-9917", 1)[0].id == id
    collection.remove(id)
    assert df() == before
    assert id not in [hit.id for hit in collection.search("ZX-9917")]


def test_columns_may_come_later(tickets):
    collection = purport.cluster(tickets[:10], table={"month": [1] * 10}, encoder=None)
    assert collection.add(tickets[:10], table={"Month": ["1"] * 10}).added == 0
    assert collection.add(tickets[10:12], table={"month": [2] * 2, "new": ["x"] * 2}).added == 2
    assert collection.to_table().columns["new"] == [None] * 10 + ["x"] * 2


def test_an_addition_is_undone_and_redone(collection, path, state, garden):
    collection.rename(0, "Mine")
    before = state(collection)
    added = collection.add([*garden, None, f"{SECRET} called"], table={"note": ["x"] * 16})
    after = state(collection)
    assert added.new_clusters
    assert collection.undo().summary == "Added 16 documents"
    assert (state(collection), collection.matches("tomato")) == (before, [])
    collection.redo()
    assert state(collection) == after
    assert collection.search(SECRET, 1)[0].id == added.ids[-1]
    collection.undo()
    collection.rename(1, "Next")
    assert SECRET.encode() not in path.read_bytes()


def test_the_id_column_is_remembered(collection, tickets_file):
    assert collection.add(files.read([tickets_file])).ids == collection.ids


def test_an_id_with_other_text_needs_replace(collection, state, path):
    before = state(collection)
    with pytest.raises(InputError, match=r"'1002'.*`replace="):
        collection.add(["Brand new", "I forgot my password"], ["new", "1002"])
    assert state(collection) == before

    old = collection.document("1002").text
    added = collection.add(["Brand new", "I forgot my password"], ["new", "1002"], replace=True)
    assert (added.added, added.replaced) == (1, 1)
    assert collection.ids == [*before[0], "new"]
    assert collection.document("1002").text == "I forgot my password"
    assert sum(each.size for each in collection.clusters) == len(collection)
    assert old.encode() not in path.read_bytes()


def test_serial_ids_are_never_used_again(tickets):
    collection = purport.cluster(tickets[:5], encoder=None)
    assert collection.ids == [0, 1, 2, 3, 4]
    collection.remove([3, 4])
    assert collection.add([tickets[4]]).ids == [5]
    collection.add([tickets[6]], ["6"])
    assert collection.add([tickets[7]]).ids == [7]


def test_remove_leaves_no_trace(tickets, tmp_path):
    secrets = [f"{SECRET} {text}" for text in ("leaked", "was sued", "resigned", "lied " * 3000)]
    path = tmp_path / "x.purport"
    texts = secrets + tickets[:60]
    purport.cluster(texts, 12, table={"note": ["xylograph"] * 4 + [""] * 60}, encoder=None).save(
        path
    )
    collection = purport.open(path)
    home = int(collection.labels[0])
    assert "quillfeather" in collection.cluster(home).name.lower()
    collection.move([10, 11], home)
    collection.rename((home + 1) % 12, "Mine")
    for at in range(60, 64):
        collection.add([tickets[at] * 30])

    assert collection.remove([0, 1, 2, 3, 3]) == 4
    data = path.read_bytes().lower()
    assert not [word for word in (b"quillfeather", b"zymurgy", b"xylograph") if word in data]
    assert list(tmp_path.iterdir()) == [path]
    assert collection.document(10).cluster == home
    assert collection.cluster((home + 1) % 12).name == "Mine"
    assert not collection.matches(SECRET)
    with pytest.raises(InputError, match="no edit to undo"):
        collection.undo()


def test_a_removed_name_is_not_kept_for_standing_inside_another_word(tmp_path):
    texts = ["Ann is rude", "Ann was rude to me", "Ann is so rude", "The driver was rude"]
    texts += ["I cannot log in", "Cannot reset my password", "My password is wrong"]
    purport.cluster(texts, 2).save(path := tmp_path / "x.purport")
    collection = purport.open(path)
    assert "Ann" in str(collection.clusters[0].concepts)
    collection.remove([0, 1, 2])
    assert b"Ann" not in path.read_bytes()


def test_a_copy_of_a_removed_document_stays(tickets):
    collection = purport.cluster([tickets[0], *tickets[:9]], encoder=None)
    assert collection.similar(0, 1)[0].id == 1
    collection.remove(0)
    assert collection.search(tickets[0], 1)[0].id == 1


def test_an_unknown_id_removes_nothing(collection, state):
    before = state(collection)
    with pytest.raises(InputError, match="no document with the id 'nope'"):
        collection.remove(["1001", "nope"])
    assert state(collection) == before


def test_everything_can_be_removed(collection):
    collection.rename(3, "Mine")
    collection.remove(collection.ids)
    assert [(each.id, each.name, each.size) for each in collection.clusters] == [(3, "Mine", 0)]
    assert (len(collection), collection.search("card"), collection.matches("card")) == (0, [], [])
    with pytest.raises(CollectionError, match="Cluster them anew"):
        collection.add(["card"])


def test_a_file_read_from_another_folder_is_not_added_twice(tickets, tmp_path):
    inner = tmp_path / "mail" / "march"
    inner.mkdir(parents=True)
    for at, text in enumerate(tickets[:6]):
        (inner / f"{at}.txt").write_text(text, encoding="utf-8")
    collection = purport.cluster(purport.files.read([inner.parent]), encoder=None)
    (inner / "copy.txt").write_text(tickets[0], encoding="utf-8")
    added = collection.add(purport.files.read([inner]))
    assert (added.added, added.skipped) == (1, 6)
    assert collection.ids == [*(f"march/{at}.txt" for at in range(6)), "copy.txt"]
    assert collection.add(purport.files.read([tmp_path])).added == 0
