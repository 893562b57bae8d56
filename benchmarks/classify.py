"""Classes from names and from examples: accuracy, beside the two MiniLM baselines.

python -m benchmarks.classify purport DATA
python -m benchmarks.classify strangers DATA
python -m benchmarks.classify peers DATA [--cache FOLDER]    needs sentence-transformers
"""

import argparse
import re
import time
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.public import labelled

SETS = ("20ng", "agnews", "banking77")
# The first rows are the examples, and the rest are scored. From names, all the rows are.
EXAMPLES = 1000
STRANGERS = ("banking77", "brown", "ohsumed", "stackoverflow")


def ours(name, texts, labels, args):
    import purport

    classify = partial(purport.classify, **({"encoder": args.encoder} if args.encoder else {}))
    yield classify(texts, labels=sorted(set(labels)))
    yield classify(texts[EXAMPLES:], examples=(texts[:EXAMPLES], labels[:EXAMPLES]))


def peers(name, texts, labels, args):
    from sklearn.linear_model import LogisticRegression

    from benchmarks.peers import minilm

    vectors = minilm(texts, args.cache and args.cache / f"{name}.minilm.npy")
    names = np.unique(labels)
    spelled = [re.sub(r"[._/]", " ", name) for name in names]
    yield names[(vectors @ minilm(spelled, None).T).argmax(axis=1)]
    model = LogisticRegression(C=10, max_iter=1000).fit(vectors[:EXAMPLES], labels[:EXAMPLES])
    yield model.predict(vectors[EXAMPLES:])


def strangers(name, data):
    """Make a tenth of the texts come from other sets: the share caught, and the accuracy lost."""
    from purport.classification import predict

    texts, labels = labelled(data, name)
    known, own, true = (texts[:EXAMPLES], labels[:EXAMPLES]), texts[EXAMPLES:], labels[EXAMPLES:]
    sources = [each for each in STRANGERS if each != name]
    count = len(own) // 9 // len(sources)
    mixed = own + [text for each in sources for text in labelled(data, each)[0][:count]]
    for way, classes in (("names", [sorted(set(labels))]), ("examples", [None, known])):
        found = np.array(predict(mixed, *classes, other="?").labels)
        before = np.mean(np.equal(predict(own, *classes).labels, true))
        lost = 100 * (before - np.mean(found[: len(own)] == true))
        caught = np.mean(found[len(own) :] == "?")
        print(f"{name:<14} {way:<9} caught {caught:.3f}  points lost {lost:.1f}", flush=True)


def main():
    systems = {"purport": ours, "peers": peers}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("system", choices=[*systems, "strangers"])
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--encoder")
    parser.add_argument("--cache", type=Path, help="a folder for MiniLM's vectors")
    args = parser.parse_args()
    if args.system == "strangers":
        for name in args.sets:
            strangers(name, args.data)
        return
    scores = []
    for name in args.sets:
        texts, labels = labelled(args.data, name)
        start = time.perf_counter()
        found = list(systems[args.system](name, texts, labels, args))
        seconds = time.perf_counter() - start
        scores.append([np.mean(np.equal(each, labels[-len(each) :])) for each in found])
        print("{:<14} names {:.3f}  examples {:.3f}".format(name, *scores[-1]), f" {seconds:.1f} s")
    print("{:<14} names {:.3f}  examples {:.3f}".format("mean", *np.mean(scores, axis=0)))


if __name__ == "__main__":
    main()
