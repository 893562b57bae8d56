"""What it costs the broad and the fine level to nest, against clustering freely at their own k.

    python -m benchmarks.nesting DATA [--work FOLDER]

The collections are those of `benchmarks.levels` that have 300 texts or more.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_mutual_info_score

from benchmarks.levels import embedded
from benchmarks.measuring import table
from purport.clustering.centres import sums_of
from purport.clustering.graph import cluster_vectors
from purport.clustering.subclusters import subclusters_of
from purport.clustering.themes import themes_of

FEWEST_TEXTS = 300


def scores(vectors, classes):
    """For the broad level and the fine, the AMI when nested and when free."""
    labels = cluster_vectors(vectors)
    others = themes_of(sums_of(vectors, labels))[labels], subclusters_of(vectors, labels, 0)[0]
    for other in others:
        nested = np.where(other < 0, -1 - labels, other)
        free = cluster_vectors(vectors, len(np.unique(nested)))
        yield from (adjusted_mutual_info_score(classes, each) for each in (nested, free))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the folder of public collections")
    parser.add_argument("--work", type=Path, default=Path("build/levels"), help="kept vectors")
    args, found = parser.parse_args(), defaultdict(list)
    for kind, vectors, classes in embedded(args.data, args.work):
        if len(vectors) >= FEWEST_TEXTS:
            found[kind].append(list(scores(np.asarray(vectors, np.float32), classes)))
    found = dict(sorted(found.items())) | {"all": [row for own in found.values() for row in own]}
    rows = [[k, len(own), *map("{:.3f}".format, np.mean(own, 0))] for k, own in found.items()]
    table(["AMI", "Collections", "Broad", "Free", "Fine", "Free"], rows)


if __name__ == "__main__":
    main()
