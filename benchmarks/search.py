"""Search: nDCG@10 and speed, beside bm25s, MiniLM and their fusion.

python -m benchmarks.search purport DATA    quality, and queries a second
python -m benchmarks.search peers DATA      the same; needs bm25s and sentence-transformers
python -m benchmarks.search weights DATA    each judged set, with weights chosen on the other three
python -m benchmarks.search sizes DATA      a query at 1,000 and 18,000 documents, warm and cold
"""

import argparse
import random
import statistics
import time
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.measuring import PURPORT, process, seconds
from benchmarks.public import labelled, rows

JUDGED = ("cranfield", "med", "cacm", "scifact")
HELD_OUT = ("bbc titles", "20ng subjects", "ohsumed halves")
DEEP = "brown passages"
QUERIES = 300
# Sets of weights that are drawn at random, and how many of the best are averaged.
TRIALS, KEPT = 300, 15


def task(data, name):
    """Texts, and queries, each with the positions of its relevant texts."""
    if name in HELD_OUT:
        return held_out(data, *name.split())
    if name == DEEP:
        return deep(data)
    documents = rows(data / "search" / f"{name}.docs.jsonl.gz")
    place = {row["id"]: at for at, row in enumerate(documents)}
    queries = rows(data / "search" / f"{name}.queries.jsonl.gz")
    judged = [(row["text"], {place[id] for id in row["relevant"]}) for row in queries]
    return [row["text"] for row in documents], judged


def held_out(data, name, part):
    """Each text loses its first line or its first half, which is a query with one answer."""
    pairs = {}
    for text in labelled(data, name)[0][:1500]:
        words = text.split()
        halves = " ".join(words[: len(words) // 2]), " ".join(words[len(words) // 2 :])
        query, rest = halves if part == "halves" else text.strip().partition("\n")[::2]
        if len(query.split()) > 2 and len(rest.split()) > 20:
            pairs.setdefault(query.lower().removeprefix("re: "), (query, rest))
    queries, texts = zip(*pairs.values(), strict=True)
    return list(texts), [(query, {at}) for at, query in enumerate(queries[:QUERIES])]


def deep(data):
    """Long texts among short ones. A query is 7 of 20 words in a row, and 2 from another text."""
    long, draw, queries = labelled(data, "brown")[0][:QUERIES], random.Random(0), []
    for at, text in enumerate(long):
        words = text.split()
        start = draw.randrange(len(words) // 2, len(words) - 20)
        own = [words[start + place] for place in sorted(draw.sample(range(20), 7))]
        queries.append((" ".join(own + draw.sample(long[at - 1].split(), 2)), {at}))
    return long + labelled(data, "agnews")[0][:700], queries


def ndcg(ranked, relevant):
    gains = 1 / np.log2(np.arange(2, 12))
    found = sum(gain for gain, at in zip(gains, ranked, strict=False) if at in relevant)
    return found / gains[: len(relevant)].sum()


def report(name, system, rank, queries):
    rank(queries[0][0])
    start = time.perf_counter()
    ranked = [rank(query) for query, _ in queries]
    speed = len(queries) / (time.perf_counter() - start)
    score = np.mean([ndcg(own, each[1]) for own, each in zip(ranked, queries, strict=True)])
    print(f"{name:<15} {system:<8} nDCG@10 {score:.3f} {speed:>7.0f} queries a second", flush=True)


def purport_ranker(texts, encoder):
    import purport

    collection = purport.cluster(texts, ids=range(len(texts)), **encoder)
    return {"purport": lambda query: [hit.id for hit in collection.search(query)]}


def peer_rankers(texts):
    import bm25s
    import Stemmer
    from sentence_transformers import SentenceTransformer

    quiet = {"show_progress": False}
    options = {"stopwords": "en", "stemmer": Stemmer.Stemmer("english"), **quiet}
    index = bm25s.BM25()
    index.index(bm25s.tokenize(texts, **options), **quiet)
    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
    vectors = model.encode(texts, normalize_embeddings=True)

    def by_words(query):
        return index.retrieve(bm25s.tokenize(query, **options), k=100, **quiet)[0][0]

    def by_meaning(query):
        return np.argsort(-(vectors @ model.encode(query)))[:100]

    def fused(query):
        scores = np.zeros(len(texts))
        for ranked in (by_words(query), by_meaning(query)):
            scores[ranked] += 1 / (60 + np.arange(1, len(ranked) + 1))
        return np.argsort(-scores)[:10]

    return {"bm25s": by_words, "MiniLM": by_meaning, "both": fused}


def weighing(texts, queries):
    """A function from weights to nDCG@10. Each query's signals are found once."""
    import purport
    from purport.search.ranking import evidence
    from purport.store import documents, index

    collection = purport.cluster(texts, ids=range(len(texts)))
    with collection._reading(indexed=True) as db:
        corpus, ids = index.StoredCorpus(db), defaultdict(list)
        known = [evidence(corpus, query, 10) for query, _ in queries]
        for row, id in documents.ids_of(db, np.arange(corpus.totals()[0]), None):
            ids[row].append(id)

    def ranked(own, weights):
        rows = own.found.rows[np.argsort(-own.scores(weights))[:10]]
        return [id for row in rows.tolist() for id in ids[row]]

    pairs = list(zip(known, queries, strict=True))
    return lambda weights: np.mean([ndcg(ranked(own, weights), each[1]) for own, each in pairs])


def weights(data):
    """The trials with the best mean and worst lead over each set's median trial are averaged."""
    from purport.search.fusion import Weights

    measures = [weighing(*task(data, name)) for name in JUDGED]
    trials = np.random.default_rng(0).random((TRIALS, 7)) * [0.9, 0, 0.7, 0.4, 0.4, 0.7, 0.9]
    trials[:, 1] = Weights().meaning  # Only the ratios matter.
    scores = np.array([[measure(Weights(*each)) for measure in measures] for each in trials])
    leads = scores - np.median(scores, axis=0)
    for at, name in enumerate([*JUDGED, "none"]):
        others = leads[:, np.arange(len(JUDGED)) != at]
        chosen = trials[np.argsort(-others.mean(axis=1) - others.min(axis=1))[:KEPT]].mean(axis=0)
        figures = " ".join(f"{measure(Weights(*chosen)):.3f}" for measure in measures)
        print(f"left out: {name:<10} nDCG@10 {figures}  weights {chosen.round(2)}")


def sizes(data, counts, encoder):
    import purport

    texts = labelled(data, "20ng", "full")[0]
    queries = [text.partition("\n")[0] for text in texts[:100]]
    draw = random.Random(0)
    while len(texts) < max(counts):  # Past the set's end, halves of two posts make a new one.
        one, other = draw.sample(texts[:18_000], 2)
        texts.append(f"{one[: len(one) // 2]} {other[len(other) // 2 :]}")
    for count in counts:
        with TemporaryDirectory() as folder:
            path = Path(folder) / "news.purport"
            purport.cluster(texts[:count], **encoder).save(path)
            command = [*PURPORT, "search", path]
            cold = [process([*command, query]).seconds for query in queries[:5]]
            with purport.open(path) as collection:
                warm = [seconds(collection.search, query) for query in queries]
        warm, cold = statistics.median(warm), statistics.median(cold)
        print(f"{count:>7,} documents: {1000 * warm:.1f} ms warm, {cold:.2f} s from a cold start")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("what", choices=["purport", "peers", "weights", "sizes"])
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", nargs="+", default=[*JUDGED, *HELD_OUT, DEEP])
    parser.add_argument("--counts", nargs="+", type=int, default=[1000, 18_000])
    parser.add_argument("--encoder")
    args = parser.parse_args()
    encoder = {"encoder": args.encoder} if args.encoder else {}
    if args.what == "sizes":
        sizes(args.data, args.counts, encoder)
        return
    if args.what == "weights":
        weights(args.data)
        return
    for name in args.sets:
        texts, queries = task(args.data, name)
        rankers = peer_rankers(texts) if args.what == "peers" else purport_ranker(texts, encoder)
        for system, rank in rankers.items():
            report(name, system, rank, queries)


if __name__ == "__main__":
    main()
