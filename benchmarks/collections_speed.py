"""Time a saved collection's operations at several sizes.

    python -m benchmarks.collections_speed DATA [--set stackoverflow] [--sizes 10000 100000]

A size beyond the set's is reached by joining two random texts of one class. Each figure is the
median of several runs, each with other texts; "cold" ones start a new process.
"""

import argparse
import statistics
import subprocess
import tempfile
from pathlib import Path

import numpy as np

import purport
from benchmarks import measuring
from benchmarks.public import labelled
from purport.settings import DEFAULT_ENCODER

BATCH = 100
RUNS = 4


def documents(data, name, count, joined):
    texts, classes = labelled(data, name, "full")
    if not joined:
        return texts[:count]
    random, classes = np.random.default_rng(0), np.array(classes)
    alike = {each: np.flatnonzero(classes == each) for each in set(classes)}
    firsts = random.integers(len(texts), size=count)
    return [f"{texts[at]}\n{texts[random.choice(alike[classes[at]])]}" for at in firsts]


def seconds(work, runs=RUNS):
    return statistics.median(measuring.seconds(work, run) for run in range(runs))


def measure(texts, size, encoder, path):
    def batch(run):
        return texts[size + run * BATCH : size + (run + 1) * BATCH]

    def query(run):
        return " ".join(batch(run)[0].split()[:8])

    def cold(command, *arguments, stdin=""):
        line = [*measuring.PURPORT, command, path, *arguments]
        subprocess.run(line, input=stdin.encode(), capture_output=True, check=True)

    def lines(run):
        return "\n".join(" ".join(text.split()) + " ." for text in batch(run))

    made, table = [], {"month": [at % 12 for at in range(size)]}
    yield (
        "cluster",
        seconds(
            lambda _: made.append(purport.cluster(texts[:size], encoder=encoder, table=table)), 1
        ),
    )
    yield "save", seconds(lambda _: made.pop().save(path), 1)
    with purport.open(path) as collection:
        ids = [each.id for each in collection.clusters]
        operations = {
            "search": lambda run: collection.search(query(run)),
            f"assign {BATCH}": lambda run: collection.assign(batch(run)),
            f"add {BATCH}": lambda run: collection.add(batch(run)),
            "matches, best 10": lambda run: collection.matches(batch(run)[0], 10),
            "explain": collection.explain,
            "page of documents": lambda run: collection.documents(ids[run], 50, 50),
            "concepts": lambda run: collection.concepts(ids[run]),
            "breakdown": lambda run: collection.breakdown("month", ids[run]),
            "show, cold": lambda run: cold("show"),
            "search, cold": lambda run: cold("search", "--", query(run)),
            f"assign {BATCH}, cold": lambda run: cold("assign", "-", stdin=lines(run)),
            f"add {BATCH}, cold": lambda run: cold("add", "-", stdin=lines(run)),
        }
        for name, work in operations.items():
            yield name, seconds(work)
        yield "split", seconds(lambda _: collection.split(ids[0]), 1)
        yield "recluster", seconds(lambda _: collection.recluster(10), 1)
        yield "remove 1", seconds(collection.remove, 1)
    yield "file, MB", path.stat().st_size / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    parser.add_argument("--set", default="stackoverflow")
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--encoder", default=DEFAULT_ENCODER)
    options = parser.parse_args()
    needed = max(options.sizes) + RUNS * BATCH
    joined = needed > len(labelled(options.data, options.set, "full")[0])
    texts = documents(options.data, options.set, needed, joined)
    with tempfile.TemporaryDirectory() as folder:
        results = [
            dict(measure(texts, size, options.encoder, Path(folder, f"{size}.purport")))
            for size in options.sizes
        ]
    rows = ([name, *(f"{each[name]:.3f}" for each in results)] for name in results[0])
    measuring.table(["Seconds", *(f"{size:,}" for size in options.sizes)], rows)


if __name__ == "__main__":
    main()
