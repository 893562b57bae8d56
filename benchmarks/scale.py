"""Measure one figure of docs/scale.md.

    python -m benchmarks.scale DATA growth|million|neighbours|workers|store [--encoder NAME]

DATA is the folder of public collections. Copies would be merged and prove nothing, so each
document is made by joining random parts of one class: two Stack Overflow titles, or with --long,
eight sentences of 20 Newsgroups. Each time is of the whole `purport cluster` command in a
fresh process, from a CSV to a CSV, with k chosen. With --other, `million` times that tree too.
"""

import argparse
import csv
import json
import random
import re
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from benchmarks.measuring import PURPORT, process, processor, table
from benchmarks.public import labelled
from benchmarks.speed import Tree, add_other
from purport._runtime.parallel import one_blas_thread
from purport.cli.application import application
from purport.cli.commands import cluster as command
from purport.clustering import descent, sampled
from purport.pipeline import batching, skimming
from purport.pipeline.run import group
from purport.settings import DEFAULT_ENCODER, Settings

DISTRIBUTED = ("Finding roles", "Encoding", batching.READING, sampled.PLACING)
DISTRIBUTED += (skimming.SKIMMING, skimming.SETTLING)


def write_corpus(options, count, seed=0):
    """A CSV of this many distinct documents, with their true classes."""
    texts, classes = labelled(options.data, "20ng" if options.long else "stackoverflow", "full")
    parts = defaultdict(list)
    for text, name in zip(texts, classes, strict=True):
        pieces = re.split(r"(?<=[.?!])\s+", text) if options.long else [text]
        parts[name] += [" ".join(piece.split()) for piece in pieces if 0 < len(piece) < 400]
    draw, names, documents = random.Random(seed), sorted(parts), {}
    while len(documents) < count:
        name = draw.choice(names)
        documents[" ".join(draw.sample(parts[name], 8 if options.long else 2))] = name
    path = options.scratch / f"{count}-{seed}.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("text", "label"), *documents.items()])
    return path


def cost(run):
    return f"{run.seconds:.1f} s, {run.megabytes * 2**20 / 1e9:.2f} GB"


def job(*arguments):
    """The measured command. Its last line tells when each stage was first and last heard of."""
    stages = {}

    def progress(stage, done=0, total=1):
        stages.setdefault(stage, [time.perf_counter(), 0])[1] = time.perf_counter()

    @contextmanager
    def recorded():
        progress("Starting")
        yield progress
        progress("Writing")

    command.progress_shown = recorded
    progress("Reading the file")
    application()(["cluster", *arguments], standalone_mode=False)
    progress("")
    print(json.dumps(stages))


def run(options, path, workers=0):
    given = [path, "--text", "text", "--encoder", options.encoder, "-o", f"{path}.out.csv"]
    given += ["--workers", workers] if workers else []
    whole = process([sys.executable, "-m", "benchmarks.scale", "--job", *given])
    labels, quality = result(path)
    print(f"{len(labels):,} documents, {workers or 'no'} workers: {cost(whole)}, {quality}")
    stages = json.loads(whole.output.splitlines()[-1])
    starts = [first for first, _ in stages.values()]
    for stage, spent in zip(stages, np.diff(starts), strict=False):
        print(f"  {stage}: {spent:.1f} s")
    return whole.seconds, stages, labels


def result(path):
    with Path(f"{path}.out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [(row["label"], row["cluster"]) for row in csv.DictReader(file)]
    classes, labels = zip(*rows, strict=True)
    return labels, f"{len(set(labels))} clusters, AMI {ami(classes, labels):.3f}"


def ami(classes, labels):
    from sklearn.metrics import adjusted_mutual_info_score

    return adjusted_mutual_info_score(classes, labels)


def growth(options):
    most = options.documents or 100_000
    small, big = (run(options, write_corpus(options, count))[0] for count in (most // 10, most))
    print(f"Ten times the documents take {big / small:.1f} times as long.")


def million(options):
    print(processor())
    path = write_corpus(options, options.documents or 1_000_000)
    ours = run(options, path)[0]
    if options.other:
        given = [path, "--text", "text", "-o", f"{path}.out.csv"]
        theirs = Tree(options.other, options.other_python, options.scratch).cluster(*given)
        print(f"{options.other}: {cost(theirs)}, {result(path)[1]}")
        print(f"This tree is {theirs.seconds / ours:.2f} times as fast.")


def workers(options):
    path, times, results = write_corpus(options, options.documents or 100_000), [], []
    for count in (1, 2):
        _, stages, labels = run(options, path, count)
        times.append(
            sum(stages[each][1] - stages[each][0] for each in DISTRIBUTED if each in stages)
        )
        results.append(labels)
    print(f"Distributed steps: {times[0]:.1f} s and {times[1]:.1f} s, {times[0] / times[1]:.2f}x.")
    print(f"Same clusters: {results[0] == results[1]}")


def approximation(options):
    header = ["AMI", "k", "Exact", "Approximate", "Half clustered, half placed"]
    table(header, approximation_rows(options))


def approximation_rows(options):
    for name in ("20ng", "stackoverflow"):
        texts, classes = labelled(options.data, name, "full")
        found = group(texts, 1, Settings.of(encoder=options.encoder))
        vectors = np.asarray(found.vectors, np.float32)
        for k in (len(set(classes)), None):
            scores = []
            for exact, sample in ((len(texts), len(texts)), (0, len(texts)), (0, len(texts) // 2)):
                descent.EXACT_DOCUMENTS, sampled.SAMPLE_DOCUMENTS = exact, sample
                with one_blas_thread():
                    labels = sampled.cluster(vectors, k, 0)
                scores.append(ami(classes, found.distinct.spread(labels, -1)))
            yield [name, k or "chosen", *(f"{score:.3f}" for score in scores)]


def store(options):
    most, times = options.documents or 100_000, defaultdict(list)
    for count in (most // 10, most):
        saved = options.scratch / f"{count}.purport"
        source = write_corpus(options, count)
        given = ["cluster", source, "--encoder", options.encoder, "--save", saved]
        made = process([*PURPORT, *given])
        size = saved.stat().st_size / 1e6
        print(f"{count:,} clustered and saved: {cost(made)}, {size:.0f} MB")
        new = [write_corpus(options, 100, seed) for seed in (1, 2, 3)]
        for name, inputs in (
            ("search", ["merge two branches", "sort a list", "image will not load"]),
            ("assign", new),
            ("add", new),
        ):
            times[name].append(min(process([*PURPORT, name, saved, x]).seconds for x in inputs))
    for name, (small, big) in times.items():
        print(f"{name}: {small:.2f} s and {big:.2f} s, {big / small:.1f}x")


FIGURES = {
    "growth": growth,
    "million": million,
    "neighbours": approximation,
    "workers": workers,
    "store": store,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("figure", choices=FIGURES)
    parser.add_argument("--encoder", default=DEFAULT_ENCODER)
    parser.add_argument("--documents", type=int, help="the largest size, in place of the usual")
    parser.add_argument("--long", action="store_true", help="documents of eight sentences")
    add_other(parser)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        options.scratch = Path(scratch)
        FIGURES[options.figure](options)


if __name__ == "__main__":
    job(*sys.argv[2:]) if sys.argv[1:2] == ["--job"] else main()
