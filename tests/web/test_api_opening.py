"""A saved collection as an upload, and errors in the app's own words."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import purport
from purport._runtime.progress import silent
from purport.errors import CollectionError, ModelError
from purport.web import received, wording

RELEASED = Path(__file__).parents[1] / "collection" / "released"
CODE = re.compile(r"--[a-z]|`|Python|\w=|https?:")


def opened(client, files):
    id = client.upload(files)
    job = client.finished(client.ok("POST", f"/api/uploads/{id}/open"))
    assert client.get(f"/api/uploads/{id}").status_code == 404
    return job


@pytest.fixture
def sent(saved, tmp_path):
    return Path(shutil.copy(saved, tmp_path / "sent.purport"))


def alter(path, sql, *values):
    with closing(sqlite3.connect(path)) as connection, connection:
        assert connection.execute(sql, values).rowcount


def copied(path, encoder=None):
    return received.copy(path, path.with_name("copy.purport"), encoder, silent)


def test_a_file_is_kept_beside_one_of_its_name(client, folder, sent):
    before = (folder / "tickets.purport").read_bytes()
    with purport.open(sent) as collection:
        collection.rename(0, "Mine")
        table = collection.to_table()
    assert opened(client, {"tickets.purport": sent.read_bytes()})["collection"] == "tickets 2"
    assert (folder / "tickets.purport").read_bytes() == before
    with purport.open(folder / "tickets 2.purport") as copy:
        assert (copy.to_table(), copy.undo().kind) == (table, "rename")


def test_a_refused_file_leaves_nothing(client, folder, sent):
    data = sent.read_bytes()
    for files, words in [
        ({"a.purport": data[: len(data) // 2]}, "a.purport is damaged"),
        ({"a.purport": data, "a.purport-journal": b"x"}, "is one file"),
    ]:
        job = opened(client, files)
        assert (job["state"], words in job["message"]) == ("failed", True), job
        assert [path.name for path in folder.iterdir()] == ["tickets.purport"]


@pytest.mark.parametrize("name", ["format_1_edited", "format_1_encoder"])
def test_the_first_format_is_taken(name, tmp_path):
    copied(Path(shutil.copy(RELEASED / f"{name}.purport", tmp_path)))
    with purport.open(tmp_path / "copy.purport") as copy:
        assert copy.search("parcel", 1)
        if name == "format_1_edited":
            states = json.loads((RELEASED / f"{name}.json").read_text())
            assert copy.labels.tolist() == states[0]["labels"]


@pytest.mark.parametrize(
    ("sql", "words"),
    [
        ("PRAGMA user_version = 99", "saved by a newer Purport"),
        ("PRAGMA application_id = 7", "not a Purport collection"),
        ("UPDATE documents SET fields = '{'", "is damaged"),
        ("UPDATE meta SET value = '3' WHERE name = 'layout'", "is damaged"),
        ("UPDATE meta SET value = '[]' WHERE name = 'settings'", "is damaged"),
    ],
)
def test_an_unsound_file_is_explained(sent, sql, words):
    alter(sent, sql)
    with pytest.raises(CollectionError, match=words) as caught:
        copied(sent)
    assert not CODE.search(wording.of_error(caught.value))


@pytest.mark.parametrize("place", ["settings", "history", "space"])
def test_a_file_cannot_choose_a_model(sent, tmp_path, place):
    model = str(tmp_path / "a model")
    if place == "settings":
        sql = "UPDATE meta SET value = json_set(value, '$.encoder', ?) WHERE name = 'settings'"
        alter(sent, sql, model)
    elif place == "history":
        with purport.open(sent) as collection:
            collection.rename(0, "Mine")
        alter(sent, "UPDATE edits SET state = json_set(state, '$.meta.settings.encoder', ?)", model)
    else:
        model = "/x"  # With its quotes it is as long as null, so the rest stays in place.
        sql = "UPDATE space SET data = CAST(replace(data, ?, ?) AS BLOB)"
        alter(sent, sql, '"encoder": null', f'"encoder": "{model}"')
    with pytest.raises(CollectionError, match=f"made with the encoder '{model}'"):
        copied(sent, "auto")
    assert not (tmp_path / "copy.purport").exists()


def test_a_model_is_taken_only_if_an_upload_could_get_it(sent):
    sql = "UPDATE meta SET value = json_set(value, '$.encoder', ?) WHERE name = 'settings'"
    alter(sent, sql, "multilingual")
    with pytest.raises(CollectionError, match="made with the encoder 'multilingual'"):
        copied(sent)
    assert copied(sent, "auto").startswith("291 documents")


def test_a_file_made_with_the_servers_own_model_is_taken(tmp_path):
    model = str(Path(purport.__file__).parent / "data" / "encoder")
    purport.cluster(["Cats purr.", "Dogs bark."], 2, encoder=model).save(tmp_path / "a.purport")
    with pytest.raises(CollectionError, match="made with the encoder"):
        copied(tmp_path / "a.purport", "auto")
    assert copied(tmp_path / "a.purport", model) == "2 documents in 2 clusters"


def test_a_missing_model_names_the_tick_that_does_without(serve, tmp_path):
    client = serve(encoder=str(tmp_path / "no model"))
    body = {"upload": client.upload({"a.csv": "text\nCats purr loudly.\nDogs bark at night.\n"})}
    job = client.finished(client.ok("POST", "/api/collections", json=body))
    assert "tick “Use no model”" in job["message"]
    assert not CODE.search(job["message"])
    job = client.finished(client.ok("POST", "/api/collections", json=body | {"no_model": True}))
    assert job["state"] == "done"


@pytest.mark.parametrize(
    ("options", "control"),
    [
        ({"k": 9}, "Number of clusters"),
        ({"k": 1, "seeds": ["cats", "dogs"]}, "Number of clusters"),
        ({"k": 2, "algorithm": "single-pass"}, "Algorithm"),
        ({"seeds": ["cats"], "algorithm": "ward"}, "Subjects that you expect"),
    ],
)
def test_options_that_cannot_work_are_named_as_the_form_names_them(options, control):
    with pytest.raises(purport.InputError) as caught:
        purport.cluster(["Cats purr.", "Dogs bark."], encoder=None, **options)
    message = wording.of_error(caught.value)
    assert f"“{control}”" in message
    assert not re.search(rf"{CODE.pattern}|\b(k|seeds|threshold)\b", message)


def test_advice_that_the_app_cannot_follow_is_left_out():
    error = ModelError("“a --b” failed. It is late.", "Try `x=`. Use `y`. Set it with `sheet=`.")
    assert wording.of_error(error) == "“a --b” failed. It is late. Set it with “Sheet”."


def test_an_old_file_is_updated_by_the_first_edit_which_says_so(client, folder):
    released = Path(__file__).parents[1] / "collection" / "released" / "format_1.purport"
    path, address = shutil.copyfile(released, folder / "old.purport"), "/api/collections/old"
    assert client.ok("GET", address)["outdated"]
    assert client.ok("GET", f"{address}/search", params={"q": "zeppelin"})
    assert path.read_bytes() == released.read_bytes()
    for name, notes in (("First", [wording.UPDATED]), ("Second", [])):
        done = client.ok("POST", f"{address}/rename", json={"cluster": 1, "name": name})
        assert done["notes"] == notes
    assert not client.ok("GET", address)["outdated"]
