"""Result groups on AMBIENT: ARI, and the time for a page of 100 results.

python -m benchmarks.results DATA [--names]
"""

import argparse
import statistics
import time
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_rand_score

import purport
from benchmarks.public import rows
from purport.settings import DEFAULT_ENCODER


def pages(data):
    """Each query, its results' texts, and each result's first subtopic or None."""
    for page in rows(data / "results" / "ambient.jsonl.gz"):
        texts = [f"{each['title']}\n\n{each['snippet']}" for each in page["results"]]
        yield page["query"], texts, [next(iter(r["subtopics"]), None) for r in page["results"]]


def ari(labels, subtopics):
    """All the results are grouped, and those with a subtopic are scored."""
    judged = [at for at, subtopic in enumerate(subtopics) if subtopic]
    return adjusted_rand_score([subtopics[at] for at in judged], np.asarray(labels)[judged])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--names", action="store_true", help="print each query's groups")
    args = parser.parse_args()
    for encoder in (DEFAULT_ENCODER, None):
        purport.group_results(["Load the models.", "Then time them."], encoder=encoder)
        scores, seconds, counts = [], [], []
        for query, texts, subtopics in pages(args.data):
            start = time.perf_counter()
            groups = purport.group_results(texts, query, encoder=encoder)
            seconds.append(time.perf_counter() - start)
            labels = np.full(len(texts), -1)
            for label, group in enumerate(groups):
                labels[list(group.members)] = label
            scores.append(ari(labels, subtopics))
            counts.append(len(groups))
            if args.names:
                print(f"{query}: {', '.join(f'{g.name} ({len(g.members)})' for g in groups)}")
        print(
            f"encoder {encoder}: ARI {np.mean(scores):.3f}, {np.mean(counts):.0f} groups, "
            f"{1000 * statistics.median(seconds):.0f} ms a page"
        )


if __name__ == "__main__":
    main()
