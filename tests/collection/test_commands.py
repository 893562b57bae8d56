import csv
import json
import sys
from types import SimpleNamespace

import pytest

import purport
from purport import files
from purport.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """As the shared fixture, but in this process, since there are many commands to run."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, code=0):
        monkeypatch.setattr(sys, "argv", ["purport", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        stdout, stderr = capsys.readouterr()
        assert stopped.value.code == code, stderr
        return SimpleNamespace(stdout=stdout, stderr=stderr)

    return run


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_month_later(run, tmp_path, tickets, garden):
    def write(name, texts, first):
        with (tmp_path / name).open("w", encoding="utf-8", newline="") as file:
            lines = [
                (f"T{n}", f"Agent notes on the call, number {n}", text)
                for n, text in enumerate(texts, first)
            ]
            csv.writer(file).writerows([("ref", "notes", "body"), *lines])

    write("jan.csv", tickets[:240], 0)
    write("feb.csv", tickets[240:] + garden, 240)
    options = ["--text", "body", "--id", "ref", "--encoder", "none", "--save", "x.purport"]
    summary = run("cluster", "jan.csv", *options, "-o", "first.csv").stdout
    assert summary.startswith("240 documents in")
    assert 'from the column "body"' in summary
    assert "--force" in run("cluster", "jan.csv", *options, code=2).stderr

    placed = json.loads(run("assign", "x.purport", "feb.csv", "--json", "-o", "placed.csv").stdout)
    assert placed["documents"][0]["id"] == "T240"
    assert [row["cluster"] for row in rows(tmp_path / "placed.csv")] == [
        str(each["cluster"]) for each in placed["documents"]
    ]
    assert "1 new cluster:" in run("add", "x.purport", "feb.csv").stdout
    assert json.loads(run("add", "x.purport", "feb.csv", "--json").stdout)["added"] == 0
    assert run("remove", "x.purport", "T250", "T251").stdout == "Removed 2 documents.\n"
    run("export", "x.purport", "-o", "all.csv")
    assert rows(tmp_path / "all.csv")[:240] == rows(tmp_path / "first.csv")
    assert len(rows(tmp_path / "all.csv")) == 291 + len(garden) - 2


def test_edits(run, path, collection):
    run("edit", path, "rename", "0", "Red \x1b[31m")
    run("edit", path, "merge", "1", "2", "--name", "Both")
    parts = json.loads(run("edit", path, "split", "both", "-k", "3", "--json").stdout)["clusters"]
    run("edit", path, "move", "1001", "1002", "12")
    assert len(parts) == 3
    assert [edit.kind for edit in collection.history] == ["rename", "merge", "split", "move"]
    assert run("edit", path, "undo").stdout.startswith("Undone: Moved")

    tree = run("show", path).stdout
    assert "\x1b" not in tree
    assert all(f"\nTheme {theme.id}. {theme.name}" in tree for theme in collection.themes)
    children = [each for each in collection.clusters if each.parent is not None]
    assert all(f"\n    {each.id}. " in tree for each in children)


def test_show_explain_and_export_print_what_the_library_gives(run, path, collection):
    shown = json.loads(run("show", path, "3", "--json").stdout)["documents"]
    assert [each["id"] for each in shown] == [each.id for each in collection.documents(3)]
    assert run("explain", path, "1001").stdout == f"{collection.explain('1001')}\n"
    exported = json.loads(run("export", path, "--json", "--ids").stdout)
    assert exported == list(collection.to_table(ids=True).rows())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["show", "in.csv"], "not a Purport collection"),
        (["cluster", "in.csv", "--save", "in.csv", "--force"], "one of the inputs"),
        (["cluster", "in.csv", "--save", "a.csv", "-o", "a.csv"], "same name"),
    ],
)
def test_files_are_kept_from_harm(run, tmp_path, arguments, message):
    (tmp_path / "in.csv").write_text("text\nhello there\n")
    assert message in run(*arguments, code=2).stderr
    assert [each.read_text() for each in tmp_path.iterdir()] == ["text\nhello there\n"]


def test_rows_of_a_file_count_from_one(tickets_file):
    source = files.read([tickets_file])
    assert purport.cluster(source, 2, encoder=None).ids[:2] == [1, 2]
