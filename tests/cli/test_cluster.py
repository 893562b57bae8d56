import csv
import gzip
import json
import os
import pty
import subprocess
import sys

import pytest

import purport


@pytest.fixture(scope="module")
def some(tickets):
    return tickets[:40]


@pytest.fixture(scope="module")
def expected(some):
    return purport.cluster(some, 4)


def write_csv(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def test_it_prints_each_cluster_and_gives_every_row_back(run, tmp_path, some, expected):
    rows = [[f"{at:03}", text, "old"] for at, text in enumerate([*some, ""])]
    write_csv(tmp_path / "in.csv", [["ref", "message", "cluster"], *rows])
    result = run("cluster", "in.csv", "-k", 4, "-o", "out.csv")
    assert "message" in result.stdout.splitlines()[0]
    for cluster in expected.clusters:
        assert f"{cluster.name} ({cluster.size} documents)" in result.stdout
        assert cluster.concepts[0] in result.stdout
        assert cluster.examples[0][:30] in result.stdout
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *written = csv.reader(file)
    assert header == ["ref", "message", "cluster", "cluster_2", "cluster_name", "score"]
    assert [row[:3] for row in written] == rows
    assert [row[3] for row in written] == [*map(str, expected.labels), ""]
    assert all(0 <= float(row[5]) <= 1 for row in written[:-1])


def test_a_summary_that_is_all_the_output_has_statements(run, some, expected):
    printed = run("cluster", "-", "-k", 4, "--lines", stdin="\n".join(some)).stdout
    shared = [each for each in expected.statements() if each.size > 1]
    assert shared and all(each.text in printed for each in shared[:3])


@pytest.mark.parametrize("given", ["in.jsonl.gz", "folder", "-"])
def test_every_kind_of_input_gives_the_same_clusters(given, run, tmp_path, some, expected):
    lines = "".join(json.dumps({"text": text}) + "\n" for text in some)
    (tmp_path / "in.jsonl.gz").write_bytes(gzip.compress(lines.encode()))
    (tmp_path / "folder").mkdir()
    for at, text in enumerate(some):
        (tmp_path / "folder" / f"{at:02}.txt").write_text(text, encoding="utf-8")
    result = run("cluster", given, "-k", 4, "-o", "out.jsonl", "--json", stdin="\n".join(some))
    assert [row["cluster"] for row in read_lines(tmp_path / "out.jsonl")] == list(expected.labels)
    shown = json.loads(result.stdout)["clusters"]
    assert [each["name"] for each in shown] == [each.name for each in expected.clusters]


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["absent.csv"], "absent.csv"),
        (["in.csv", "--text", "body"], "text"),
        (["blank.csv"], "text"),
        (["in.csv", "-k", 3], "distinct texts is 2"),
        (["in.csv", "-k", 0], "from 1 up"),
        (["in.csv", "--method", "meanign"], "Did you mean 'meaning'"),
        (["in.csv", "--seed", -1], "seed"),
        (["in.csv", "--stop-words", "absent.txt"], "absent.txt"),
    ],
)
def test_bad_input_exits_2_and_writes_nothing(arguments, told, run, tmp_path):
    write_csv(tmp_path / "in.csv", [["id", "text"], [1, "My card is lost."], [2, "It is late."]])
    write_csv(tmp_path / "blank.csv", [["id", "text"], [1, ""], [2, " "]])
    result = run("cluster", *arguments, "-o", "out.csv", code=2)
    assert told in result.stderr
    assert result.stdout == ""
    assert sorted(path.name for path in tmp_path.iterdir()) == ["blank.csv", "in.csv"]


def test_an_input_is_never_overwritten(run, tmp_path):
    write_csv(tmp_path / "in.csv", [["text"], ["My card is lost."]])
    before = (tmp_path / "in.csv").read_bytes()
    run("cluster", "in.csv", "-o", "./in.csv", code=2)
    assert (tmp_path / "in.csv").read_bytes() == before


def test_a_document_cannot_steer_the_terminal(run):
    shown = run("cluster", "-", stdin="Lost \x1b[2J\x1b]0;title\x07 card \u202e naïve").stdout
    assert "naïve" in shown
    assert not set(shown) & set("\x1b\x07\u202e")


def test_a_terminal_shows_the_progress_of_long_work(tickets_file):
    program = (
        "import purport._runtime.progress, purport.cli;"
        "purport._runtime.progress.QUIET_SECONDS = 0; purport.cli.main()"
    )
    screen, terminal = pty.openpty()
    subprocess.run(
        [sys.executable, "-c", program, "cluster", tickets_file],
        stdout=subprocess.DEVNULL,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
        check=True,
    )
    assert b"Naming" in os.read(screen, 1 << 16)


@pytest.mark.parametrize("program", ["import purport", "import purport.cli"])
def test_importing_loads_nothing_heavy(program):
    check = "; import sys; print(*{'numpy', 'onnxruntime', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program + check]).strip() == b""


def test_clustering_prints_nothing_and_loads_no_slow_library(tickets):
    program = (
        f"import purport, sys; purport.cluster({tickets[:30]!r});"
        "print(*{'sklearn', 'numba', 'polars', 'torch'} & set(sys.modules), end='')"
    )
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert result.stdout + result.stderr == b""
