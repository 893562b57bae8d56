"""Cluster one collection with one peer, at its defaults. Runs in the peers' own environment."""

import argparse
import json
from pathlib import Path

import numpy as np

from benchmarks.public import rows


def minilm(texts, cache):
    if cache and cache.exists():
        return np.load(cache)
    from sentence_transformers import SentenceTransformer

    vectors = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2").encode(texts)
    if cache:
        np.save(cache, vectors)
    return vectors


def bertopic(texts, k, cache):
    from bertopic import BERTopic

    model = BERTopic()
    labels, _ = model.fit_transform(texts, minilm(texts, cache) if cache else None)
    topics = model.get_topics().items()
    return labels, {topic: " ".join(word for word, _ in words[:4]) for topic, words in topics}


def evoc(texts, k, cache):
    from evoc import EVoC

    return EVoC(random_state=0).fit_predict(minilm(texts, cache)), {}


def topeax(texts, k, cache):
    from turftopic import Topeax

    model = Topeax(random_state=0)
    return model.fit_transform(texts, embeddings=minilm(texts, cache)).argmax(axis=1), {}


def umap_kmeans(texts, k, cache):
    from sklearn.cluster import KMeans
    from umap import UMAP

    reduce = UMAP(n_components=5, min_dist=0.0, metric="cosine", random_state=0)
    points = reduce.fit_transform(minilm(texts, cache))
    return KMeans(k, n_init=10, random_state=0).fit_predict(points), {}


def tfidf_kmeans(texts, k, cache):
    from sklearn.cluster import KMeans
    from sklearn.feature_extraction.text import TfidfVectorizer

    weights = TfidfVectorizer(stop_words="english", min_df=2, sublinear_tf=True)
    return KMeans(k, n_init=10, random_state=0).fit_predict(weights.fit_transform(texts)), {}


CHOOSING_K = {"bertopic": bertopic, "evoc": evoc, "topeax": topeax}
GIVEN_K = {"umap-kmeans": umap_kmeans, "tfidf-kmeans": tfidf_kmeans}


def main():
    peers = CHOOSING_K | GIVEN_K
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=peers)
    parser.add_argument("input", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("-k", type=int)
    parser.add_argument("--cache", type=Path, help="MiniLM's vectors, shared between peers")
    args = parser.parse_args()
    texts = [row["text"] for row in rows(args.input)]
    labels, names = peers[args.peer](texts, args.k, args.cache)
    args.output.write_text(json.dumps({"labels": [int(x) for x in labels], "names": names}))


if __name__ == "__main__":
    main()
