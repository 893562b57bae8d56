"""Every reading command takes a filter and a level, and gives what Python's `select` does."""

import json

import pytest

import purport
from purport import files

FILTER = ["--where", "product=APP", "--since", "2025-02", "--detail", "fine"]


@pytest.fixture(scope="module")
def saved(tmp_path_factory, tickets_file):
    path = tmp_path_factory.mktemp("filter") / "x.purport"
    purport.cluster(files.read([tickets_file]), encoder=None).save(path)
    return path


@pytest.mark.parametrize(
    ("command", "result"),
    [
        (["show"], lambda part: part.clusters),
        (["statements"], lambda part: part.statements()),
        (["trends"], lambda part: part.trends()),
        (["breakdown"], lambda part: part.differences()),
        (["duplicates"], lambda part: part.duplicates()),
        (["search", "it crashes"], lambda part: part.search("it crashes")),
    ],
)
def test_a_command_reads_the_selection(run, saved, command, result):
    done = run(command[0], saved, *command[1:], *FILTER, "--json")
    with purport.open(saved) as whole:
        part = whole.select("product=app", since="2025-02", detail="fine")
        assert result(part).to_dict().items() <= json.loads(done.stdout).items()
        assert "where product is app" in done.stderr
        assert f"{len(part)} of {whole.with_text}." in done.stderr
        assert (whole.history, whole.detail) == ([], "normal")


def test_an_export_holds_the_rows_of_one_tone(run, saved, tmp_path):
    run("export", saved, "--tone", "negative", "-o", "out.csv", "--report", "out.html")
    with purport.open(saved) as whole:
        expected = files.to_bytes(whole.select(tone="negative").to_table(), "csv")
    assert (tmp_path / "out.csv").read_bytes() == expected
    assert "where the tone is negative" in (tmp_path / "out.html").read_text("utf-8")


def test_few_large_clusters_are_printed_with_their_subclusters(run, tickets_file, tmp_path):
    made = run("cluster", tickets_file, "-k", 2, "--encoder", "none", "--save", "x.purport").stdout
    with purport.open(tmp_path / "x.purport") as whole:
        largest = max(whole.subclusters, key=lambda each: each.size)
    line = f"- {largest.id}. {largest.name} ({largest.size})"
    assert line in made and line in run("show", "x.purport").stdout


def test_the_order_of_dates_is_asked_for_in_flags_and_can_be_stored(run, tmp_path):
    table = {"when": ["01/02/2025", "01/06/2025"]}
    purport.cluster(["Cats purr."] * 2, encoder=None, table=table).save(tmp_path / "x.purport")
    asked = ["export", "x.purport", "--since", "2025-06"]
    assert "with --day-first or --month-first." in run(*asked, code=2).stderr
    run("edit", "x.purport", "column", "when", "--day-first")
    assert [row["when"] for row in json.loads(run(*asked, "--json").stdout)] == ["01/06/2025"]
