"""Result groups: ARI, and the time for a page of 100 results.

python -m benchmarks.results DATA [--names] [--encoder NAME]

The pages are AMBIENT's, and pages drawn from the suite: 4 to 12 classes whose sizes fall as 1/rank.
"""

import argparse
import random
import statistics
import time
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_rand_score

import purport
from benchmarks.public import SUITE, labelled, rows
from purport.settings import DEFAULT_ENCODER

PAGES_PER_SET = 6
SNIPPET_WORDS = 40


def ambient(data):
    """Each query, its results' texts, and each result's first subtopic or None."""
    for page in rows(data / "results" / "ambient.jsonl.gz"):
        texts = [f"{each['title']}\n\n{each['snippet']}" for each in page["results"]]
        yield page["query"], texts, [next(iter(r["subtopics"]), None) for r in page["results"]]


def drawn(data, words=None):
    """Pages like `ambient`'s, with no query. A result is a text's first `words`, or all of it."""
    draw = random.Random(1)
    for name in SUITE:
        classes = {}
        for text, label in zip(*labelled(data, name), strict=True):
            classes.setdefault(label, []).append(" ".join(text.split(" ")[:words]))
        for _ in range(PAGES_PER_SET):
            chosen = draw.sample(sorted(classes), min(len(classes), draw.randint(4, 12)))
            shares = 1 / np.arange(1, len(chosen) + 1)
            page = [
                (text, label)
                for label, size in zip(chosen, 100 * shares / shares.sum(), strict=True)
                for text in draw.sample(classes[label], min(round(size), len(classes[label])))
            ]
            yield None, *zip(*page, strict=True)


def ari(labels, subtopics):
    """All the results are grouped, and those with a subtopic are scored."""
    judged = [at for at, subtopic in enumerate(subtopics) if subtopic]
    return adjusted_rand_score([subtopics[at] for at in judged], np.asarray(labels)[judged])


def measure(pages, encoder, names):
    purport.group_results(["Load the models.", "Then time them."], encoder=encoder)
    scores, seconds, counts = [], [], []
    for query, texts, subtopics in pages:
        start = time.perf_counter()
        groups = purport.group_results(texts, query, encoder=encoder)
        seconds.append(time.perf_counter() - start)
        labels = np.full(len(texts), -1)
        for label, group in enumerate(groups):
            labels[list(group.members)] = label
        scores.append(ari(labels, subtopics))
        counts.append(len(groups))
        if names:
            print(f"{query}: {', '.join(f'{g.name} ({len(g.members)})' for g in groups)}")
    return (
        f"ARI {np.mean(scores):.3f}, {np.mean(counts):.0f} groups, "
        f"{1000 * statistics.median(seconds):.0f} ms a page"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--names", action="store_true", help="print each query's groups")
    parser.add_argument("--encoder", default=DEFAULT_ENCODER)
    args = parser.parse_args()
    kinds = {
        "AMBIENT": ambient(args.data),
        "AMBIENT, query not given": ((None, *page) for _, *page in ambient(args.data)),
        "suite, snippets": drawn(args.data, SNIPPET_WORDS),
        "suite, whole texts": drawn(args.data),
    }
    for kind, pages in kinds.items():
        print(f"{kind}: {measure(pages, args.encoder, args.names)}", flush=True)


if __name__ == "__main__":
    main()
