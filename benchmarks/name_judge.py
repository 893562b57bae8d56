"""Judge cluster names with an encoder that Purport does not use. Runs in the peers' environment."""

import json
import sys
from pathlib import Path

import numpy as np
from bertopic import BERTopic
from bertopic.cluster import BaseCluster
from bertopic.dimensionality import BaseDimensionalityReduction
from sentence_transformers import SentenceTransformer
from sklearn.feature_extraction.text import CountVectorizer

JUDGE = "intfloat/e5-small-v2"
# The first documents of each shuffled set, and the word pieces read of each.
DOCUMENTS = 400
PIECES = 128
# As many as in BERTopic's own topic names.
KEYWORDS = 4


def keywords(texts, labels, stop_words):
    """BERTopic's name for each of these clusters, whoever made them."""
    model = BERTopic(
        umap_model=BaseDimensionalityReduction(),
        hdbscan_model=BaseCluster(),
        vectorizer_model=CountVectorizer(stop_words=stop_words),
    ).fit(texts, np.zeros((len(texts), 1)), y=labels)
    topic = dict(zip(labels, model.topics_, strict=True))
    return [
        " ".join(word for word, _ in model.get_topic(topic[label])[:KEYWORDS])
        for label in range(max(labels) + 1)
    ]


def share(documents, names, labels):
    """Of the documents that have a cluster, those nearest to its name. A tie is shared out."""
    labels = np.array(labels[: len(documents)])
    similarity = (documents[labels >= 0] @ names.T).round(6)
    nearest = similarity == similarity.max(axis=1, keepdims=True)
    own = nearest[np.arange(len(nearest)), labels[labels >= 0]]
    return float(np.mean(own / nearest.sum(axis=1)))


def main(request, answer):
    """Add BERTopic's names to each clustering in the request, and score each list of names."""
    model = SentenceTransformer(JUDGE)
    model.max_seq_length = PIECES

    def encode(kind, texts):
        return model.encode([f"{kind}: {text}" for text in texts], normalize_embeddings=True)

    sets = json.loads(Path(request).read_text())
    for name, each in sets.items():
        texts, kept = each.pop("texts"), Path(answer).with_name(f"{name}.judge.npy")
        if not kept.exists():
            np.save(kept, encode("passage", texts[:DOCUMENTS]))
        for clustering in each.values():
            labels, names = clustering.pop("labels"), clustering["names"]
            names["BERTopic"] = keywords(texts, labels, None)
            names["BERTopic, no stop words"] = keywords(texts, labels, "english")
            clustering["shares"] = {
                namer: share(np.load(kept), encode("query", names[namer]), labels)
                for namer in names
            }
    Path(answer).write_text(json.dumps(sets))


if __name__ == "__main__":
    main(*sys.argv[1:])
