"""The public collections: gzipped JSON Lines under one data folder (see docs/benchmarks.md)."""

from pathlib import Path

from training.public import read_rows as rows

SUITE = ("20ng", "agnews", "banking77", "bbc", "brown", "ohsumed", "reuters", "stackoverflow")
# The real exports, with their text columns.
FEEDBACK = {"airline": ["text"], "alexa": ["verified_reviews"], "issues": ["title", "body"]}


def labelled(data, name, part="suite"):
    """A collection's texts and their true classes."""
    found = rows(Path(data) / part / f"{name}.jsonl.gz")
    return [row["text"] for row in found], [row["label"] for row in found]
