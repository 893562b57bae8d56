"""Several subjects in a document: micro F1 of clusters, and of `classify` with `multi`.

python -m benchmarks.subjects DATA
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

import purport
from benchmarks.public import rows

UNITS = {"requests": "sentence", "restaurants": "sentence", "reuters": "paragraph"}


def indicators(lists):
    """A 0 or 1 for each document and label."""
    labels = sorted({label for each in lists for label in each})
    return np.array([[label in each for label in labels] for each in lists], int)


def matched_f1(found, true):
    """Micro F1, with clusters matched to labels one to one for the largest overlap."""
    found, true = indicators(found), indicators(true)
    overlap = found.T @ true
    return 2 * overlap[linear_sum_assignment(-overlap)].sum() / (found.sum() + true.sum())


def f1(found, true):
    right = sum(len(set(one) & set(other)) for one, other in zip(found, true, strict=True))
    return 2 * right / sum(map(len, [*found, *true]))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", nargs="+", default=UNITS)
    args = parser.parse_args()
    for name in args.sets:
        documents = rows(args.data / "subjects" / f"{name}.jsonl.gz")
        texts, true = ([row[key] for row in documents] for key in ("text", "labels"))
        labels = sorted({label for each in true for label in each})
        for unit in ("document", UNITS[name]):
            scores = []
            for k in (len(labels), None):
                made = purport.cluster(texts, k, unit=unit)
                found = [{each.cluster for each in made.memberships(id)} for id in made.ids]
                scores.append(matched_f1(found, true))
            print(f"{name:<12} {unit:<10}", "k given {:.3f}  k chosen {:.3f}".format(*scores))
        found = [each or [] for each in purport.classify(texts, labels, multi=True)]
        print(f"{name:<12} classify from names {f1(found, true):.3f}")


if __name__ == "__main__":
    main()
