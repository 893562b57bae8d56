"""Whole processes in turn: this tree, another, and scikit-learn's TF-IDF with k-means.

    python -m benchmarks.speed DATA [--other TREE] [--sets 20ng stackoverflow] [--runs 5]

Each goes from a file of texts to a file of labels. Purport chooses k, and k-means is given it. A
first run of each is left out: it compiles the code and fills the disk's cache.
"""

import argparse
import os
import statistics
import sys
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks.measuring import process, processor, table
from benchmarks.public import labelled

HERE = Path(__file__).parents[1]


@dataclass(frozen=True)
class Tree:
    """A checkout of Purport, and the Python that has its packages."""

    folder: Path
    python: str
    scratch: Path

    def run(self, *arguments):
        # Every tree then starts from compiled code, as an installed one does.
        environment = os.environ | {
            "PYTHONPATH": str(self.folder.resolve() / "src"),
            "PYTHONDONTWRITEBYTECODE": "",
            "PYTHONPYCACHEPREFIX": str(self.scratch / "compiled"),
        }
        return process([self.python, "-m", *arguments], env=environment, cwd=HERE)

    def cluster(self, *arguments):
        return self.run("purport", "cluster", *arguments)


def add_other(parser):
    parser.add_argument("--other", type=Path, help="a checkout of another version")
    parser.add_argument("--other-python", default=sys.executable, help="the Python for it")


def rows(options, name, scratch):
    source = options.data.resolve() / "suite" / f"{name}.jsonl.gz"
    given, ours = [source, "-o", scratch / "labels.csv"], Tree(HERE, sys.executable, scratch)
    programs = {"This tree": partial(ours.cluster, *given)}
    if options.other:
        other = Tree(options.other, options.other_python, scratch)
        programs[str(options.other)] = partial(other.cluster, *given)
    k = len(set(labelled(options.data, name)[1]))
    peer = ["benchmarks.peers", "tfidf-kmeans", source, scratch / "labels.json", "-k", k]
    programs["TF-IDF with k-means"] = partial(ours.run, *peer)
    rounds = [[program() for program in programs.values()] for _ in range(1 + options.runs)][1:]
    base = statistics.median(each[0].seconds for each in rounds)
    for program, runs in zip(programs, zip(*rounds, strict=True), strict=True):
        times = [run.seconds for run in runs]
        yield [
            name,
            program,
            f"{statistics.median(times):.2f} ({min(times):.2f} to {max(times):.2f})",
            f"{statistics.median(run.cpu_seconds for run in runs):.2f}",
            f"{max(run.megabytes for run in runs):.0f}",
            f"{statistics.median(times) / base:.2f}x",
        ]


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path, help="the folder of public collections")
    parser.add_argument("--sets", nargs="+", default=["20ng", "stackoverflow"])
    parser.add_argument("--runs", type=int, default=5)
    add_other(parser)
    options = parser.parse_args()
    print(processor(), end="\n\n")
    with tempfile.TemporaryDirectory() as scratch:
        table(
            ["Set", "Program", "Seconds", "CPU seconds", "MB", "This tree's speed"],
            (row for name in options.sets for row in rows(options, name, Path(scratch))),
        )


if __name__ == "__main__":
    main()
