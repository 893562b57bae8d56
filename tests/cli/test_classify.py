import csv
import json

import pytest

NEW = "key,body,score\na,My parcel never arrived.,1\nb,,2\nc,I forgot my password.,3\n"
OLD = "note,team\nThe courier lost my parcel.,post\nI cannot reset my password.,accounts\nHello,\n"


@pytest.fixture(autouse=True)
def tables(tmp_path):
    (tmp_path / "new.csv").write_text(NEW)
    (tmp_path / "old.csv").write_text(OLD)


def test_from_names_the_rows_come_back_with_their_classes(run, tmp_path):
    run("classify", "new.csv", "--text", "body", "--labels", "delivery, login", "-o", "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    assert header == ["key", "body", "score", "predicted", "score_2"]
    assert [row[2:4] for row in rows] == [["1", "delivery"], ["2", ""], ["3", "login"]]
    assert 0.5 < float(rows[0][4]) <= 1


def test_from_examples_whose_text_is_in_another_column(run):
    options = ["--text", "body", "--id", "key", "--train", "old.csv", "--label", "team", "--json"]
    rows = json.loads(run("classify", "new.csv", *options).stdout)["documents"]
    assert {row["id"]: row["predicted"] for row in rows} == {
        "a": "post",
        "b": None,
        "c": "accounts",
    }


def test_lines_on_standard_input(run):
    result = run("classify", "-", "--train", "old.csv", "--label", "team", stdin="Lost parcel\n")
    assert "1 | post | " in result.stdout


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "--labels"),
        (["--train", "old.csv"], "--label COL"),
        (["--train", "old.csv", "--label", "teams"], "'team'"),
        (["--train", "old.csv", "--label", "team", "-o", "old.csv"], "input"),
    ],
)
def test_bad_options_are_named(run, tmp_path, options, cause):
    assert cause in run("classify", "new.csv", *options, code=2).stderr
    assert (tmp_path / "old.csv").read_text() == OLD
