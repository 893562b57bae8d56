import pytest
import python_calamine as calamine

from purport import files
from purport.files import Table

TEXTS = [f"This is the text of document number {number} here." for number in range(5)]
SCORES = [0.5, 0.9, 0.7, 0.6, None]
NAMES = ["=1+1", "=1+1", "late; lost", "=1+1", None]
CLUSTERED = {"text": TEXTS, "cluster": [0, 0, 1, 0, None], "cluster_name": NAMES, "score": SCORES}


def sheets(table, path):
    files.write(Table(table), path)
    book = calamine.load_workbook(path)
    every = (book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names)
    return {sheet.name: sheet.to_python() for sheet in every}


def test_the_summary_follows_the_rows_and_counts_them(tmp_path):
    _, summary = sheets(CLUSTERED, tmp_path / "a.xlsx").values()
    assert summary[4:] == [["=1+1", 3, 0.75, TEXTS[1]], ["late; lost", 1, 0.25, TEXTS[2]]]
    assert summary[1][0] == "Shares are out of the 4 rows that have a result, of 5."


@pytest.mark.parametrize(
    "table",
    [
        CLUSTERED | {"clusters": ["=1+1; late; lost", "=1+1", "late; lost", "=1+1; box", None]},
        {"text": TEXTS, "predicted": ["a; b", "a", "b", "a; c", None], "score": SCORES},
    ],
)
def test_a_row_counts_in_each_of_its_clusters_or_classes(table, tmp_path):
    summary = sheets(table, tmp_path / "a.xlsx")["Summary"]
    assert [row[1:3] for row in summary[4:]] == [[3, 0.75], [2, 0.5], [1, 0.25]]
    assert "more than 100%" in summary[1][0]


def test_it_is_passed_over_when_the_workbook_is_read(tmp_path):
    table = CLUSTERED | {"text": ["Long text. " * 4000, *TEXTS[1:]]}
    assert list(sheets(table, tmp_path / "a.xlsx"))[1:] == ["Summary", "Cut texts"]
    source = files.read([tmp_path / "a.xlsx"])
    assert source.table.columns == table
    assert not source.notes


def test_a_table_with_no_results_has_none(tmp_path):
    assert len(sheets({"text": TEXTS}, tmp_path / "a.xlsx")) == 1
