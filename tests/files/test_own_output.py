import io

import openpyxl
import pytest

from purport import files
from purport.errors import InputError
from purport.files import Table

TEXTS = [
    "=1+1 is what it shows",
    "'=1+1 is what I typed",
    "'tis late",
    "@shop it broke",
    "- a list",
]


def clustered(table, name="Late parcels"):
    count = len(table)
    new = {"cluster": [0] * count, "cluster_name": [name] * count, "score": [0.5] * count}
    return table.with_results(new)


@pytest.mark.parametrize("format", files.OUTPUT_FORMATS)
def test_output_reads_back_and_its_results_are_replaced(tmp_path, format):
    own = {"text": TEXTS, "cluster": list("abcde"), "score": list("12345")}
    path = tmp_path / f"out.{format}"
    files.write(clustered(Table(own)), path)
    source = files.read([path])
    assert source.texts == TEXTS
    assert source.column("cluster_name") == ["Late parcels"] * 5
    again = clustered(source.table, "Other")
    assert again.columns == clustered(Table(own), "Other").columns
    assert list(again.columns) == [*own, "cluster_2", "cluster_name", "score_2"]


def test_an_apostrophe_in_the_users_own_file_stays(save):
    assert files.read([save("a.csv", "text\n'=1+1\n'@shop\n")]).texts == ["'=1+1", "'@shop"]


def test_each_kind_of_run_replaces_only_its_own_results():
    new = {"predicted": ["a"], "score": [0.9]}
    table = clustered(clustered(Table({"text": ["x"]})).with_results(new)).with_results(new)
    assert list(table.columns) == [
        "text", "cluster", "cluster_name", "score", "predicted", "score_2"
    ]  # fmt: skip
    theirs = Table({"text": ["x"], "predicted": ["b"], "score": [0.91234]})
    assert theirs.with_results(new).row(0).items() >= theirs.row(0).items()


def test_a_folders_table_is_left_out_only_if_it_repeats_the_others(save, tmp_path):
    theirs = save("a.csv", "text,predicted,score\none,x,0.5\n")
    save("b.csv", "text\ntwo\n")
    save("b-out.csv", "text,predicted,score\ntwo,x,0.5\n")
    save("c.csv", "text,cluster,cluster_name,score\nthree,0,A,1\n")
    save("d.csv", "id,text\n1,four\n2,late, again\n")
    source = files.read([tmp_path])
    assert source.texts == ["one", "two", "three"]
    own, ragged = source.skipped
    assert (own.path.name, ragged.path.name) == ("b-out.csv", "d.csv")
    assert "Purport's results" in own.reason and "Line 3" in ragged.reason
    with pytest.raises(InputError, match="one of the inputs"):
        files.check_output(theirs, [tmp_path])


def test_later_rows_need_no_text(save):
    path = save("a.csv", "id,Note,reply\n1,,we sent it again today\n2,,we gave the money back\n")
    source = files.read_like(["note"], [path])
    assert (source.texts, source.text_columns) == ([None, None], ("Note",))


def test_a_workbook_says_where_a_text_was_cut_and_holds_the_rest(tmp_path):
    texts = ["word " * 20_000 + "end", "short", "a" + "😀" * 20_000, "b" * 32_767]
    files.write(Table({"id": [1, 2, 3, 4], "text": texts}), tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(io.BytesIO((tmp_path / "a.xlsx").read_bytes()))
    cells = [cell.value for cell in book.active["B"][1:]]
    assert [" [Cut here" in cell for cell in cells] == [True, False, True, False]
    rest = [cell.value for cell in book["Cut texts"]["B"]]
    assert max(len(cell.encode("utf-16-le")) // 2 for cell in cells + rest) == 32_767
    source = files.read([tmp_path / "a.xlsx"])
    assert (source.texts, source.notes) == (texts, [])


def test_mail_reads_back_with_its_subject(save, tmp_path):
    source = files.read([save("a.eml", "Subject: Late\n\nIt never came.")])
    files.write(clustered(source.table), tmp_path / "out.csv")
    assert files.read([tmp_path / "out.csv"]).texts == source.texts == ["Late\n\nIt never came."]


def test_an_error_keeps_its_argument_apart_from_its_cause(save):
    with pytest.raises(InputError, match="`text=") as caught:
        files.read([save("a.csv", "id,city\n1,Rome\n2,Oslo\n")])
    assert caught.value.option == "text"
    assert "a.csv" in caught.value.problem and "`" not in caught.value.problem.split("a.csv")[1]
