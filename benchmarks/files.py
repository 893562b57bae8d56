"""Time reading a large table in each format, and a folder on one core and on all.

    python benchmarks/files.py DATA [--rows 100000] [--documents 2000] [--cluster]

DATA is the folder of public collections. The texts are AG News stories, repeated as needed, each
with its row's number so that no two are alike. Each time is the best of three fresh processes.
"""

import argparse
import html
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from purport import files
from purport.parallel import cores

READ = "import sys; from purport import files; files.read(sys.argv[1:])"
ONE_CORE = "import os; os.sched_setaffinity(0, {min(os.sched_getaffinity(0))}); "
CLUSTER = "import sys; from purport.cli import main; sys.argv[1:1] = ['cluster']; main()"


def seconds(script: str, path: Path, runs: int = 3) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        subprocess.run([sys.executable, "-c", script, path], check=True, stdout=subprocess.DEVNULL)
        times.append(time.perf_counter() - start)
    return min(times)


def time_tables(stories: list[str], rows: int, scratch: Path, cluster: bool) -> None:
    texts = [f"{story} ({row})" for row, story in enumerate(islice(cycle(stories), rows))]
    table = files.Table(
        {
            "id": [f"{row:07}" for row in range(rows)],
            "text": texts,
            "product": [f"product {row % 9}" for row in range(rows)],
            "amount": [row / 4 for row in range(rows)],
        }
    )
    print(
        f"| {rows:,} rows | MB | Read, whole process (s) | Write (s) |\n| --- | --- | --- | --- |"
    )
    for format in (*files.OUTPUT_FORMATS, "csv.gz"):
        path = scratch / f"table.{format}"
        start = time.perf_counter()
        files.write(table, path)
        wrote = time.perf_counter() - start
        size = path.stat().st_size / 1e6
        print(f"| {format} | {size:.0f} | {seconds(READ, path):.2f} | {wrote:.2f} |", flush=True)
    if cluster:
        print(f"\nClustering the CSV file: {seconds(CLUSTER, scratch / 'table.csv', 1):.1f} s")


def time_folders(stories: list[str], documents: int, scratch: Path) -> None:
    print(f"\n| {documents:,} files | 1 core (s) | {cores()} cores (s) |\n| --- | --- | --- |")
    for format in ("txt", "html", "md"):
        folder = scratch / format
        folder.mkdir()
        source = cycle(stories)
        for number in range(documents):
            paragraphs = list(islice(source, 20))
            if format == "html":
                paragraphs = [f"<p>{html.escape(paragraph)}</p>" for paragraph in paragraphs]
            (folder / f"{number}.{format}").write_text("\n\n".join(paragraphs), encoding="utf-8")
        one = f"{seconds(ONE_CORE + READ, folder):.2f}" if hasattr(os, "sched_setaffinity") else ""
        print(f"| {format} | {one} | {seconds(READ, folder):.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--documents", type=int, default=2000)
    parser.add_argument("--cluster", action="store_true", help="also cluster the table once")
    args = parser.parse_args()
    stories = [text for text in files.read([args.data / "full" / "agnews.jsonl.gz"]).texts if text]
    with tempfile.TemporaryDirectory() as scratch:
        time_tables(stories, args.rows, Path(scratch), args.cluster)
        time_folders(stories, args.documents, Path(scratch))


if __name__ == "__main__":
    main()
