"""`embeddings`, `encoder` and `namer`."""

import pickle
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import purport
from purport import encoder
from purport.errors import InputError, ModelError
from purport.pipeline import batching

NEW = ["The courier lost my box of lamps", "Please unlock the account of my aunt"]


@pytest.fixture(scope="module")
def texts(tickets):
    return list(dict.fromkeys(filter(None, tickets)))[:80]


@pytest.fixture
def saved(texts, hashing, tmp_path):
    path = tmp_path / "own.purport"
    purport.cluster(texts, 4, embeddings=hashing().encode(texts)).save(path)
    return path


def test_the_embeddings_decide_where_the_words_do_not(texts):
    groups = np.arange(len(texts)) % 2
    noise = np.random.default_rng(0).normal(size=(len(texts), 2)) / 20
    labels = purport.cluster(texts, 2, embeddings=np.eye(2)[groups] + noise).labels
    assert len(set(zip(labels, groups, strict=True))) == 2


@pytest.mark.parametrize("sample", [50_000, 40])
def test_an_object_gives_what_its_matrix_gives(texts, hashing, sample, monkeypatch):
    monkeypatch.setattr(batching, "SAMPLE_DOCUMENTS", sample)
    given = [*texts, "n/a", "", texts[0]]
    matrix = hashing().encode(given)
    matrix[-2] = np.nan
    first = purport.cluster(given, 4, embeddings=matrix)
    second = purport.cluster(given, 4, encoder=hashing())
    assert first.labels[-2] == -1
    np.testing.assert_array_equal(first.points().vectors, second.points().vectors)


def test_a_loaded_encoder_is_the_same_as_its_name(texts):
    loaded = purport.cluster(texts, 4, encoder=encoder.load("purport-small"))
    assert loaded.settings == purport.cluster(texts, 4).settings


def test_copies_get_the_mean_of_their_rows(texts, hashing):
    matrix = hashing().encode([*texts, "other words"])
    copied = purport.cluster([*texts, texts[0]], 4, embeddings=matrix)
    matrix[[0, -1]] = matrix[[-1, 0]]
    swapped = purport.cluster([*texts, texts[0]], 4, embeddings=matrix)
    np.testing.assert_array_equal(copied.points().vectors, swapped.points().vectors)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"embeddings": np.ones((2, 3))}, r"shape \(2, 3\), for 3 texts"),
        ({"embeddings": np.ones(3)}, "a row for each text"),
        ({"embeddings": [[1], [1, 2], [3]]}, "rows of one length"),
        ({"embeddings": [[1], [np.nan], [3]]}, "Row 1 .* NaN"),
        ({"embeddings": np.eye(3), "unit": "sentence"}, "as `encoder`"),
        ({"embeddings": np.eye(3), "method": "tfidf"}, "by words alone"),
        ({"encoder": np.eye(3)}, "a matrix as `embeddings`"),
        ({"namer": "short"}, "must be a function"),
        ({"namer": lambda cluster: 3}, "a string or None"),
    ],
)
def test_what_cannot_be_used_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        purport.cluster(["My parcel is late", "The parcel never came", "Reset it"], 2, **options)


def test_without_the_model_a_collection_is_still_read_and_edited(saved, texts):
    with purport.open(saved) as c:
        assert c.search(texts[5], 1)[0].id == 5
        assert c.explain(5).score == pytest.approx(c.scores[5], abs=0.01)
        assert c.marks(5).concepts and c.matches(NEW[0])
        assert len(c.split(0, 2)) == 2
        assert c.assign(texts[:3]).tolist() == c.labels[:3].tolist()
        for place in (c.assign, c.add):
            with pytest.raises(ModelError, match=r"`embeddings=`.*encoder=model"):
                place(NEW)
        with pytest.raises(InputError, match="3 dimensions, but the earlier embeddings have 24"):
            c.add(NEW, embeddings=np.ones((2, 3)))


def test_new_texts_come_with_a_matrix_or_with_the_model(saved, hashing):
    matrix = hashing().encode(NEW)
    with purport.open(saved, encoder=hashing()) as c:
        placed, hits = c.place(NEW), c.search(NEW[0])
    with purport.open(saved) as c:
        np.testing.assert_array_equal(c.place(NEW, embeddings=matrix), placed)
        assert c.search(NEW[0]) != hits
        assert c.add(NEW, embeddings=matrix).labels.tolist() == placed[0].tolist()
        before = c.points().vectors
        c.undo()
        c.redo()
        np.testing.assert_array_equal(c.points().vectors, before)
    with pytest.raises(InputError, match="5 dimensions"):
        purport.open(saved, encoder=hashing(5))


def test_a_rebuild_keeps_the_embeddings_and_a_removal_does_not(saved, texts):
    with purport.open(saved) as c:
        before = c.points().vectors
    with closing(sqlite3.connect(saved)) as db, db:
        db.execute("UPDATE meta SET value = '0' WHERE name = 'analysis'")
    with purport.open(saved) as c:
        np.testing.assert_array_equal(c.points().vectors, before)
        c.remove([0, 1])
    with closing(sqlite3.connect(saved)) as db:
        assert db.execute("SELECT count(*) FROM embeddings").fetchone() == (len(texts) - 2,)


def test_refresh_changes_between_models(saved, hashing):
    with purport.open(saved) as c:
        c.refresh(hashing(7))
        assert c.assign(NEW).tolist() == c.assign(NEW, embeddings=hashing(7).encode(NEW)).tolist()
        c.refresh("purport-small")
        with pytest.raises(InputError, match="Leave `embeddings` out"):
            c.assign(NEW, embeddings=np.eye(2))


def test_a_namer_s_names_are_the_user_s_own(texts):
    seen = []

    def namer(cluster):
        seen.append(cluster.id)
        return None if cluster.id == 3 else " Same\nname "

    c = purport.cluster([*texts, "n/a"], 4, namer=namer)
    plain = purport.cluster([*texts, "n/a"], 4).clusters[3].name
    assert seen == [0, 1, 2, 3]
    names = ["Same name", "Same name 2", "Same name 3", plain, "no answer"]
    assert [each.name for each in c.clusters] == names
    c.recluster(4)
    assert set(names[:3]) < {each.name for each in c.clusters}


def test_the_estimator_takes_them_all(texts, hashing):
    model = purport.ConceptClusterer(4, encoder=hashing(), namer=lambda each: f"c{each.id}")
    cosines = clone(model).fit_transform([*texts, None])
    model.fit(texts)
    assert model.get_feature_names_out().tolist() == ["c0", "c1", "c2", "c3"]
    assert cosines[np.arange(len(texts)), model.labels_].mean() == pytest.approx(model.score(texts))
    assert not cosines[-1].any()
    given = purport.ConceptClusterer(4).fit(texts, embeddings=hashing().encode(texts))
    given = pickle.loads(pickle.dumps(given))
    found = given.transform(NEW, embeddings=hashing().encode(NEW))
    np.testing.assert_array_equal(found, model.transform(NEW))
    with pytest.raises(ModelError, match="`embeddings=`"):
        given.predict(NEW)


def test_the_docs_examples_that_need_pytorch(tickets_file, tmp_path, monkeypatch):
    pytest.importorskip("sentence_transformers")
    page = (Path(__file__).parents[2] / "docs" / "knowledge.md").read_text(encoding="utf-8")
    shutil.copy(tickets_file, tmp_path)
    monkeypatch.chdir(tmp_path)
    names = {"purport": purport, "pd": pd}
    for block in re.findall(r"^```py\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        exec(block, names)
    plain = purport.cluster(names["texts"], 10).clusters
    assert len({each.name for each in names["c"].clusters} - {each.name for each in plain}) > 5
