"""How well the number of clusters is chosen, on collections cut from all the public data.

    python -m benchmarks.levels DATA [--work FOLDER]

Each kind of text is scored with the shipped weights, and with weights fitted to the other kinds.
"""

import argparse
import pickle
import random
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

from benchmarks.measuring import table
from benchmarks.public import rows
from purport.clustering.graph import Hierarchy
from purport.clustering.select_k import WEIGHTS, Levels
from purport.corpus.distinct import distinct
from purport.pipeline.run import embed
from purport.settings import AUTO, Settings

LANGUAGES = ("ar-banking", "de-news", "es-sib", "mixed-sib", "zh-titles")
# In fitting, the choice of a level is a softmax of this sharpness, so that it has a gradient.
SHARPNESS = 60
# What the squares of the standardised weights cost.
PENALTY = 1e-4
# The classes (None for all) and the texts of each cut of a source.
CUTS = (
    (None, 3000), (None, 1000), (None, 300), (3, 30), (5, 60), (2, 100), (8, 120), (4, 200),
    (14, 200), (3, 500), (7, 600), (12, 1200),
)  # fmt: skip
MANY_CLASSES = ((25, 1000), (40, 1600), (None, 600), (None, 1500), (50, 800), (30, 400))


def _single(data, name):
    found = rows(data / "subjects" / f"{name}.jsonl.gz")
    return [(row["text"], row["labels"][0]) for row in found if len(row["labels"]) == 1]


def _by_query(data, name):
    """The documents that answer one query alone, with that query as their class."""
    queries = list(rows(data / "search" / f"{name}.queries.jsonl.gz"))
    uses = Counter(id for query in queries for id in query["relevant"])
    text = {row["id"]: row["text"] for row in rows(data / "search" / f"{name}.docs.jsonl.gz")}
    own = [[id for id in query["relevant"] if uses[id] == 1] for query in queries]
    return [(text[id], at) for at, ids in enumerate(own) if len(ids) >= 5 for id in ids]


def _paragraphs(pairs):
    """Each paragraph of some length, with its document's class."""
    return [
        (part, label) for text, label in pairs for part in text.split("\n\n") if len(part) > 150
    ]


def _cuts(kind, name, pairs, cuts=CUTS):
    pairs = list({text: label for text, label in pairs if text.strip()}.items())
    every, seen = sorted({label for _, label in pairs}), set()
    for count, size in cuts:
        if (count or 0) >= len(every):
            count = None
        draw = random.Random(f"{name} {count} {size}")
        classes = set(draw.sample(every, count) if count else every)
        cut = [pair for pair in pairs if pair[1] in classes]
        cut = draw.sample(cut, size) if size < len(cut) else cut
        if len(cut) >= max(30, 5 * len(classes)) and (count, len(cut)) not in seen:
            seen.add((count, len(cut)))
            yield kind, f"{name}-{len(classes)}-{len(cut)}", *zip(*cut, strict=True)


def collections(data):
    """Each collection's kind of text, name, texts and classes."""

    def pairs(path):
        return [(row["text"], row["label"]) for row in rows(data / f"{path}.jsonl.gz")]

    yield from _cuts("requests", "banking77", pairs("suite/banking77"), (*CUTS, *MANY_CLASSES))
    yield from _cuts("titles", "stackoverflow", pairs("suite/stackoverflow"))
    yield from _cuts(
        "titles", "stackoverflow", pairs("full/stackoverflow"), [(None, 5000), (6, 2500)]
    )
    yield from _cuts("news", "agnews", pairs("suite/agnews"))
    yield from _cuts("reviews", "restaurants", _single(data, "restaurants"))
    topics = list(rows(data / "points" / "argkp.jsonl.gz"))
    said = [(each["text"], topic["topic"]) for topic in topics for each in topic["arguments"]]
    yield from _cuts("arguments", "debates", said)
    for at, topic in enumerate(topics[::2]):
        said = [
            (each["text"], str(each["points"][0]))
            for each in topic["arguments"]
            if len(each["points"]) == 1
        ]
        yield from _cuts("arguments", f"points{at}", said, [(None, 300)])
    for at, page in enumerate(rows(data / "results" / "ambient.jsonl.gz")):
        found = [
            (f"{each['title']}. {each['snippet']}", each["subtopics"][0])
            for each in page["results"]
            if each["subtopics"]
        ]
        yield from _cuts("results", f"ambient{at}", found, [(None, 100)])
    for name in ("med", "cranfield", "cacm"):
        yield from _cuts("abstracts", name, _by_query(data, name))
    yield from _cuts("abstracts", "categories", pairs("full/cacm"), [(None, 400), (3, 100)])
    yield from _cuts("abstracts", "ohsumed", pairs("suite/ohsumed"))
    yield from _cuts("posts", "20ng", pairs("suite/20ng"))
    yield from _cuts(
        "news",
        "bbc",
        pairs("suite/bbc"),
        [(None, 3000), (None, 300), (3, 30), (5, 60), (2, 100), (3, 500)],
    )
    yield from _cuts("newswire", "reuters", pairs("suite/reuters"))
    yield from _cuts("newswire", "commodities", _single(data, "reuters"))
    yield from _cuts("paragraphs", "brown", pairs("suite/brown"), [(None, 500), (4, 100)])
    yield from _cuts(
        "posts",
        "hierarchies",
        [(text, label.split(".")[0]) for text, label in pairs("suite/20ng")],
        [(None, 800)],
    )
    books = [(text, at) for at, (text, _) in enumerate(pairs("suite/brown"))]
    yield from _cuts(
        "paragraphs",
        "samples",
        _paragraphs(books),
        [(3, 50), (6, 100), (15, 300), (40, 700), (100, 1500)],
    )
    yield from _cuts(
        "paragraphs",
        "sections",
        _paragraphs(pairs("suite/bbc")),
        [(None, 1500), (None, 200), (3, 400)],
    )
    yield from _cuts(
        "paragraphs",
        "stories",
        _paragraphs((text, at) for at, (text, _) in enumerate(pairs("suite/bbc"))),
        [(8, 60), (30, 200)],
    )
    for name in LANGUAGES:
        yield "languages", name, *zip(*pairs(f"languages/{name}"), strict=True)


@dataclass(frozen=True)
class Scored:
    kind: str
    classes: int
    levels: Levels
    scores: np.ndarray
    """Each level's AMI and ARI, before the last assignment."""

    @classmethod
    def of(cls, kind, vectors, classes):
        levels = Hierarchy(vectors, 0).levels
        scores = [
            (adjusted_mutual_info_score(classes, each), adjusted_rand_score(classes, each))
            for each in levels.labels
        ]
        return cls(kind, len(set(classes)), levels, np.array(scores))

    def chosen(self, weights):
        return self.scores[self.levels.best(weights)]

    def given(self):
        return self.scores[np.abs(np.log(self.levels.k / self.classes)).argmin()]


def embedded(data, work):
    """Each collection's kind, vectors and classes. They are kept, as they take most of the time."""
    work.mkdir(parents=True, exist_ok=True)
    for kind, name, texts, classes in collections(data):
        if not (path := work / f"{name}.pickle").exists():
            corpus = distinct(texts)
            vectors = embed(corpus, Settings(encoder=AUTO, language=AUTO)).vectors
            firsts = np.unique(corpus.row, return_index=True)[1]
            path.write_bytes(pickle.dumps((vectors, np.array(classes)[firsts])))
        yield kind, *pickle.loads(path.read_bytes())


def shares(scored):
    """Every kind counts alike, and within it a collection counts by the root of its size."""
    kinds = np.unique([each.kind for each in scored], return_inverse=True)[1]
    roots = np.sqrt([len(each.levels.labels[0]) for each in scored])
    return roots / np.bincount(kinds, roots)[kinds] / (kinds.max() + 1)


def fitted(scored):
    """The weights whose choices lose least against the best levels. Large losses count more."""
    scale = np.sqrt(np.mean([each.levels.measures.var(axis=0) for each in scored], axis=0))
    cases = []
    for each, share in zip(scored, shares(scored), strict=True):
        levels, at = each.levels, np.flatnonzero(each.levels.usual)
        lost = each.scores[at].mean(axis=1).max() - each.scores[at].mean(axis=1)
        agreement = levels.agreement[np.ix_(at, at)]
        loss = share * (lost + 2 * lost**2)
        cases.append((levels.measures[at] / scale, levels.prior[at], agreement, loss))

    def cost(weights):
        total, gradient = PENALTY * weights @ weights, 2 * PENALTY * weights
        for measures, prior, agreement, loss in cases:
            odds = softmax(measures @ weights + prior)
            choice = softmax(SHARPNESS * agreement @ odds)
            by_odds = SHARPNESS * agreement @ (choice * (loss - choice @ loss))
            total += choice @ loss
            gradient += (odds * (by_odds - odds @ by_odds)) @ measures
        return 100 * total, 100 * gradient

    return minimize(cost, np.ones(len(scale)), jac=True, method="L-BFGS-B", tol=1e-4).x / scale


def report(scored):
    def row(name, found, figures):
        means = np.average(figures, axis=0, weights=shares(found))
        return [name, len(found), *("{:.3f}, {:.3f}".format(*each) for each in means)]

    lines, every, figures = [], [], []
    for kind in sorted({each.kind for each in scored}):
        own = [each for each in scored if each.kind == kind]
        others = fitted([each for each in scored if each.kind != kind])
        found = [(each.chosen(WEIGHTS.values()), each.chosen(others), each.given()) for each in own]
        lines.append(row(kind, own, found))
        every, figures = every + own, figures + found
    header = ["AMI, ARI", "Collections", "k chosen", "Fitted to the other kinds", "k given"]
    table(header, [*lines, row("mean", every, figures)])
    print("Fitted to all:", dict(zip(WEIGHTS, fitted(scored).round().tolist(), strict=True)))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the folder of public collections")
    parser.add_argument("--work", type=Path, default=Path("build/levels"), help="kept vectors")
    args = parser.parse_args()
    report([Scored.of(*each) for each in embedded(args.data, args.work)])


if __name__ == "__main__":
    main()
