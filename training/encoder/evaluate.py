"""Judge encoders by their agreement with the teacher, on kinds of text that training never saw."""

import json
import time
from pathlib import Path

import numpy as np

from training.public import read_rows

# Each collection, and how many words of each text are read.
HELD_OUT = {
    "banking77": ("suite/banking77", 48),
    "bbc": ("suite/bbc", 48),
    "brown": ("suite/brown", 24),
    "cranfield": ("search/cranfield.docs", 48),
}
CLUSTERED = ("banking77", "stackoverflow", "agnews")
NEIGHBOURS = 10


def _held_out(data: Path) -> dict[str, list[str]]:
    return {
        name: [
            " ".join(words[:length])
            for row in read_rows(data / f"{file}.jsonl.gz")
            if (words := row["text"].split())
        ]
        for name, (file, length) in HELD_OUT.items()
    }


def _neighbours(vectors: np.ndarray) -> list[list[int]]:
    similarities = vectors @ vectors.T
    np.fill_diagonal(similarities, -np.inf)
    return np.argpartition(-similarities, NEIGHBOURS)[:, :NEIGHBOURS].tolist()


def reference(data: Path, work: Path, teachers: list[str]) -> None:
    """Write each held-out text's nearest neighbours by the teacher to `neighbours.json`."""
    from training.encoder.teacher import Teacher

    teacher = Teacher(teachers)
    found = {
        name: _neighbours(teacher.encode(texts).float().cpu().numpy())
        for name, texts in _held_out(data).items()
    }
    (work / "neighbours.json").write_text(json.dumps(found))


def evaluate(data: Path, work: Path, encoders: list[str]) -> None:
    """Print the share of the teacher's neighbours that each encoder finds, then k-means AMI."""
    from sklearn.cluster import KMeans
    from sklearn.metrics import adjusted_mutual_info_score

    theirs = json.loads((work / "neighbours.json").read_text())
    print("encoder", *HELD_OUT, *(f"AMI {name}" for name in CLUSTERED), sep=" | ")
    for encoder in encoders:
        scores = []
        for name, texts in _held_out(data).items():
            pairs = zip(_neighbours(_encode(encoder, texts)), theirs[name], strict=True)
            scores.append(np.mean([len({*a} & {*b}) for a, b in pairs]) / NEIGHBOURS)
        for name in CLUSTERED:
            rows = read_rows(data / f"suite/{name}.jsonl.gz")
            vectors = _encode(encoder, [row["text"] for row in rows])
            labels = [row["label"] for row in rows]
            runs = (KMeans(len(set(labels)), random_state=seed).fit(vectors) for seed in range(10))
            scores.append(
                np.mean([adjusted_mutual_info_score(labels, run.labels_) for run in runs])
            )
        print(encoder, *(f"{score:.3f}" for score in scores), sep=" | ", flush=True)


def speed(data: Path, encoders: list[str]) -> None:
    """Print how many openings of news articles each encoder reads in a second of CPU time."""
    from purport.encoder import load

    texts = _held_out(data)["bbc"][:500]
    for encoder in map(load, encoders):
        began = time.process_time()
        encoder.encode(texts, pieces=48)
        print(encoder.name, round(len(texts) / (time.process_time() - began)), sep=" | ")


def _encode(encoder: str, texts: list[str]) -> np.ndarray:
    """The texts' vectors by an encoder, or for "words" the sums of their words' vectors."""
    from purport._runtime.arrays import unit
    from purport.encoder import load, word_vectors

    if encoder == "words":
        return unit(np.array([word_vectors(text.split()).sum(axis=0) for text in texts]))
    return load(encoder).encode(texts)
