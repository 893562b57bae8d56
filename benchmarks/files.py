"""Time reading a large table in each format, and a folder on one core and on all.

    python -m benchmarks.files DATA [--rows 100000] [--documents 2000] [--cluster]

DATA is the folder of public collections. The texts are AG News stories, repeated as needed, each
with its row's number so that no two are alike. Each time is the best of three fresh processes.
"""

import argparse
import html
import os
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

from benchmarks.measuring import PURPORT, process, seconds, table
from benchmarks.public import labelled
from purport import files
from purport._runtime.parallel import cores

READ = "import sys; from purport import files; files.read(sys.argv[1:])"
ONE_CORE = "import os; os.sched_setaffinity(0, {min(os.sched_getaffinity(0))}); "


def reading(script: str, path: Path) -> str:
    return f"{min(process([sys.executable, '-c', script, path]).seconds for _ in range(3)):.2f}"


def time_tables(stories: list[str], rows: int, scratch: Path, cluster: bool) -> None:
    texts = [f"{story} ({row})" for row, story in enumerate(islice(cycle(stories), rows))]
    columns = files.Table(
        {
            "id": [f"{row:07}" for row in range(rows)],
            "text": texts,
            "product": [f"product {row % 9}" for row in range(rows)],
            "amount": [row / 4 for row in range(rows)],
        }
    )

    def row(format: str) -> list[str]:
        path = scratch / f"table.{format}"
        wrote = seconds(files.write, columns, path)
        return [format, f"{path.stat().st_size / 1e6:.0f}", reading(READ, path), f"{wrote:.2f}"]

    header = [f"{rows:,} rows", "MB", "Read, whole process (s)", "Write (s)"]
    table(header, map(row, (*files.OUTPUT_FORMATS, "csv.gz")))
    if cluster:
        run = process([*PURPORT, "cluster", scratch / "table.csv"])
        print(f"Clustering the CSV file: {run.seconds:.1f} s\n")


def time_folders(stories: list[str], documents: int, scratch: Path) -> None:
    def row(format: str) -> list[str]:
        folder = scratch / format
        folder.mkdir()
        source = cycle(stories)
        for number in range(documents):
            paragraphs = list(islice(source, 20))
            if format == "html":
                paragraphs = [f"<p>{html.escape(paragraph)}</p>" for paragraph in paragraphs]
            (folder / f"{number}.{format}").write_text("\n\n".join(paragraphs), encoding="utf-8")
        one = reading(ONE_CORE + READ, folder) if hasattr(os, "sched_setaffinity") else ""
        return [format, one, reading(READ, folder)]

    header = [f"{documents:,} files", "1 core (s)", f"{cores()} cores (s)"]
    table(header, map(row, ("txt", "html", "md")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--documents", type=int, default=2000)
    parser.add_argument("--cluster", action="store_true", help="also cluster the table once")
    args = parser.parse_args()
    stories = labelled(args.data, "agnews", "full")[0]
    with tempfile.TemporaryDirectory() as scratch:
        time_tables(stories, args.rows, Path(scratch), args.cluster)
        time_folders(stories, args.documents, Path(scratch))


if __name__ == "__main__":
    main()
