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


def test_a_code_book_is_applied_and_new_codes_are_suggested(run, tmp_path):
    (tmp_path / "book.csv").write_text(
        "code,description,example\n01,late delivery,My parcel is late.\n"
        "login,,I cannot reset my password.\nprice,,\n"
    )
    soups = [f"The soup was {how}." for how in ("cold", "salty", "thin", "bland")]
    texts = ["My parcel never arrived. I forgot my password.", "n/a", *soups]
    (tmp_path / "may.csv").write_text("\n".join(["text", *texts]))
    options = ["--codebook", "book.csv", "--multi", "--wide"]
    said = run("classify", "may.csv", *options, "-o", "out.csv").stdout
    assert "soup" in said.partition("Suggested new codes")[2]
    found = json.loads(run("classify", "out.csv", *options, "-o", "again.csv", "--json").stdout)
    predicted = [row["predicted"] for row in found["documents"]]
    assert predicted == [["01", "login"], None, *[["other"]] * 4]
    assert [each["size"] for each in found["suggested"]] == [4]
    out, again = ((tmp_path / name).read_text("utf-8-sig") for name in ("out.csv", "again.csv"))
    assert out.startswith("text,predicted,score,01,login,price,other\n")
    assert again == out


def test_a_rerun_replaces_its_own_columns_and_keeps_the_users(run, tmp_path):
    (tmp_path / "in.csv").write_text(
        "text,cluster,cluster_name,score,clusters,post,keys,unused,paid\n"
        "My parcel is late.,0,post,0.5,post; keys,1,1,0,1\n"
        "My password is wrong.,1,keys,0.5,keys,0,1,0,0\n"
    )
    run("cluster", "in.csv", "-k", 2, "-o", "out.csv")
    header = (tmp_path / "out.csv").read_text("utf-8-sig").partition("\n")[0]
    assert header == "text,paid,cluster,cluster_name,score"
