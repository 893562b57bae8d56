"""Ids lead back to the user's rows, and those that Purport makes up meet none of theirs."""

import pandas as pd
import pytest

import purport
from purport import InputError, files


def made(texts, **options):
    return purport.cluster(texts, 2, encoder=None, **options)


def read(path, ids=None, **columns):
    files.write(files.Table(columns), path)
    return files.read([path], id=ids)


@pytest.fixture
def january(tickets, tmp_path):
    return made(read(tmp_path / "a.csv", "id", id=[1, 2, 3, 4], text=tickets[:4]))


@pytest.mark.parametrize("from_file", [True, False])
def test_rows_without_ids_leave_the_users_column_empty(january, tickets, tmp_path, from_file):
    collection = january if from_file else made(tickets[:4], ids=range(4))
    made_up = collection.add(tickets[4:6]).ids
    assert collection.to_table().columns["id"][4:] == [None, None]
    real = read(tmp_path / "b.csv", id=[5, 6, 7], text=tickets[6:9])
    assert collection.add(real).ids == ["5", "6", "7"]
    assert [collection.document(id).text for id in made_up] == tickets[4:6]


def test_a_table_with_some_ids_missing_goes_in_once(january, tickets, tmp_path):
    source = read(tmp_path / "b.csv", id=[4, None, 9, None, None], text=tickets[3:8])
    assert january.add(source).added == 4
    assert january.to_table().columns["id"][4:] == ["", "9", "", ""]
    files.write(january.to_table(), tmp_path / "out.csv")
    assert january.add(files.read([tmp_path / "out.csv"])).skipped == 8


def test_ids_that_start_again_go_in_as_new(january, tickets, tmp_path):
    february = read(tmp_path / "b.csv", id=[1, 2, 3, 4, 5], text=[tickets[0], *tickets[4:8]])
    with pytest.raises(InputError, match='repeats="keep"'):
        january.add(february)
    assert january.add(february, repeats="keep").ids == ["1#2", "2#2", "3#2", "4#2", "5"]
    assert january.add(february, repeats="skip").added == 0
    march = read(tmp_path / "c.csv", "id", id=[1, 2], text=tickets[8:10])
    with pytest.raises(InputError, match="started again"):
        january.add(march, replace=True)
    assert january.add(march).ids == ["1#3", "2#3"]
    assert january.to_table().columns["id"] == list("12341234512")
    assert january.document(2).text == tickets[1]

    amended = read(tmp_path / "d.csv", "document_id", document_id=["2#2"], text=[tickets[20]])
    assert january.add(amended, replace=True).replaced == 1
    assert january.document("2#2").columns | {"document_id": None} == {
        "id": "2",
        "text": tickets[20],
        "document_id": None,
    }


@pytest.mark.parametrize("labels", [range(100, 140), [f"T-{at}" for at in range(40)]])
def test_a_hit_is_the_frames_own_row(tickets, labels):
    frame = pd.DataFrame({"text": tickets[:40]}, index=labels).sample(25, random_state=0)
    collection = made(frame["text"])
    for text in frame["text"][:5]:
        assert frame.loc[collection.search(text, 1)[0].id, "text"] == text
    assert collection.ids == list(frame.index) == list(collection.to_frame().index)


@pytest.mark.parametrize("step", [1, 3])
def test_next_months_frame_goes_in_though_its_index_starts_again(tickets, step):
    collection = made(pd.Series(tickets[:20])[::2])
    later = pd.Series(tickets[20:50])[::step]
    added = collection.add(later)
    assert added.added == len(later)
    assert added.ids == [f"{at}#2" if at < 20 and at % 2 == 0 else at for at in later.index]
    assert list(collection.to_frame().index) == [*range(0, 20, 2), *later.index]
    assert collection.add(later).added == 0


@pytest.mark.parametrize("labels", [[5, 5, 6, 7], pd.date_range("2025-01-01", periods=4)])
def test_labels_that_cannot_be_ids_are_found_by_to_frame(tickets, labels):
    coded = made(pd.Series(tickets[:4], index=labels)).to_frame()
    assert (list(coded["id"]), list(coded.index)) == ([0, 1, 2, 3], list(labels))


def test_an_amended_text_keeps_its_move(collection):
    document = collection.document("1002")
    target = next(each.id for each in collection.clusters if each.id != document.cluster)
    collection.move("1002", target)
    added = collection.add([f"{document.text} Thanks."], ["1002"], replace=True)
    amended = collection.document("1002")
    assert (added.labels[0], amended.cluster, amended.moved) == (target, target, True)
    beside = collection.documents(target, n=1)[0].id
    collection.recluster(9)
    assert collection.document("1002").cluster == collection.document(beside).cluster


def test_an_amended_passage_keeps_its_move(tickets):
    text = "My parcel has not arrived yet.\n\nI cannot reset my password."
    collection = purport.cluster([text, *tickets[:60]], 6, unit="paragraph", encoder=None)
    own = collection.new_cluster("Mine", 0, at=len(text) - 3)
    amended = "My parcel has still not arrived.\n\nI still cannot reset my password."
    collection.add([amended], [0], replace=True)
    assert [each.cluster == own for each in collection.memberships(0)] == [False, True]


@pytest.fixture
def papers(tickets, tmp_path):
    """A saved collection of files, each of several lines, from a folder that also holds a table."""
    (folder := tmp_path / "papers").mkdir()
    for at in range(4):
        (folder / f"{at}.txt").write_text("\n".join(tickets[5 * at : 5 * at + 5]), encoding="utf-8")
    (folder / "list.csv").write_text("text\nNot a paper\nNor this\n", encoding="utf-8")
    made(files.read([folder])).save(tmp_path / "x.purport")
    (tmp_path / "new.txt").write_text("\n".join(tickets[30:37]), encoding="utf-8")
    return tmp_path


def test_a_text_file_joins_files_as_one_document(papers, run):
    with purport.open(papers / "x.purport") as collection:
        assert collection.add(files.read([papers / "new.txt"])).ids == ["new.txt"]
        collection.undo()
        assert collection.add(files.read([papers / "new.txt"], lines=True)).added == 7
        collection.undo()
    assert "Added 1 document." in run("add", "x.purport", "new.txt").stdout


def test_a_folders_table_is_left_out_of_an_addition_too(papers, run):
    (papers / "new.txt").rename(papers / "papers" / "new.txt")
    done = run("add", "x.purport", "papers")
    assert "Added 1 document." in done.stdout and "list.csv" in done.stderr
