"""The public collections: gzipped JSON Lines under one data folder (see docs/benchmarks.md)."""

import gzip
import json
from pathlib import Path

SUITE = ("20ng", "agnews", "banking77", "bbc", "brown", "ohsumed", "reuters", "stackoverflow")


def rows(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def labelled(data, name, part="suite"):
    """A collection's texts and their true classes."""
    found = rows(Path(data) / part / f"{name}.jsonl.gz")
    return [row["text"] for row in found], [row["label"] for row in found]
