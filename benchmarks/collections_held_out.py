"""How well `add` does beside clustering everything at once.

    python -m benchmarks.collections_held_out DATA [--classes N] [--encoder NAME|none] [SET...]

Each trial holds out one class and a fifth of the rest, clusters what is left, and adds them.
Batches with nothing new are a random fifth, and a rush: half of one class and nothing else.
"""

import argparse
from collections import Counter

import numpy as np
from sklearn.metrics import adjusted_mutual_info_score as ami

import purport
from benchmarks.measuring import table
from benchmarks.public import SUITE, labelled
from purport.settings import DEFAULT_ENCODER

# The class has its own cluster if a new cluster is mostly of that class, and such clusters
# together hold this share of it.
FOUND_SHARE = 0.5


def trials(classes, count):
    """The kind of each trial, its class, and which documents it holds out."""
    random = np.random.default_rng(0)
    for chosen in random.permutation(np.unique(classes))[:count]:
        draw = random.random(len(classes))
        yield "new", chosen, (classes == chosen) | (draw < 0.2)
        yield "fifth", None, draw < 0.2
        yield "rush", chosen, (classes == chosen) & (draw < 0.5)


def has_own_cluster(labels, new, wanted):
    own = [id for id in new if wanted[labels == id].mean() > 0.5]
    return np.isin(labels[wanted], own).mean() >= FOUND_SHARE


def measure(texts, classes, count, encoder):
    at_once = ami(classes, purport.cluster(texts, encoder=encoder).labels)
    scores, counts = [], Counter()
    for kind, chosen, held in trials(classes, count):
        first, later = np.flatnonzero(~held), np.flatnonzero(held)
        collection = purport.cluster([texts[at] for at in first], ids=first, encoder=encoder)
        new = [each.id for each in collection.add([texts[at] for at in later], later).new_clusters]
        labels = collection.labels[np.argsort(collection.ids)]
        if kind == "new":
            scores.append(ami(classes, labels))
        counts[kind] += (
            has_own_cluster(labels, new, classes == chosen) if kind == "new" else bool(new)
        )
    return at_once, np.mean(scores), *(counts[k] / len(scores) for k in ("new", "fifth", "rush"))


def rows(options):
    def row(name, figures):
        return [name, *(f"{x:.3f}" for x in figures[:2]), *(f"{x:.0%}" for x in figures[2:])]

    found = []
    for name in options.sets:
        texts, classes = labelled(options.data, name)
        found.append(measure(texts, np.array(classes), options.classes, options.encoder))
        yield row(name, found[-1])
    yield row("mean", np.mean(found, axis=0))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    parser.add_argument("sets", nargs="*", default=SUITE)
    parser.add_argument("--classes", type=int, default=3, help="classes to hold out in turn")
    parser.add_argument("--encoder", default=DEFAULT_ENCODER)
    options = parser.parse_intermixed_args()
    header = [
        "Set",
        "AMI at once",
        "AMI after add",
        "Own cluster",
        "False: a fifth",
        "False: a rush",
    ]
    table(header, rows(options))


if __name__ == "__main__":
    main()
