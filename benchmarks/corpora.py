"""Corpora of any size, from public texts that no clustering default was tuned on.

A short document is a sentence of EWT, MASC, Cranfield or Medlars. A long one is two random
abstracts of Cranfield, Medlars or CACM. All are distinct, and a document's class is its source.
"""

import random
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

from benchmarks.public import rows
from purport import files

BATCH = 100


@dataclass(frozen=True)
class Corpus:
    """`new` holds a batch of documents that are not among `texts`."""

    name: str
    texts: list[str]
    classes: list[str]
    new: list[str]
    new_classes: list[str]
    folder: Path

    def file(self, suffix):
        return self.folder / f"{self.name}.{suffix}"

    def query(self, run=0):
        return " ".join(self.new[run].split()[:6])


def abstracts(data, *sources):
    paths = {"cacm": "full/cacm", "cranfield": "search/cranfield.docs", "med": "search/med.docs"}
    return {
        name: [" ".join(row["text"].split()) for row in rows(data / f"{paths[name]}.jsonl.gz")]
        for name in sources
    }


def short_documents(data, count):
    sentences = {
        name: [" ".join(row["words"]) for row in rows(data / "roles" / f"{name}.jsonl.gz")]
        for name in ("ewt-train", "masc")
    }
    for name, texts in abstracts(data, "cranfield", "med").items():
        sentences[name] = [each for text in texts for each in text.split(". ")]
    found = {
        text.strip(): name
        for name, texts in sentences.items()
        for text in texts
        if len(text.split()) >= 5
    }
    if count > len(found):
        raise SystemExit(f"There are only {len(found):,} distinct sentences.")
    return random.Random(0).sample(list(found.items()), count)


def long_documents(data, count):
    sources, draw, found = abstracts(data, "cacm", "cranfield", "med"), random.Random(0), {}
    pool = [(text, name) for name, texts in sources.items() for text in texts if text]
    while len(found) < count:
        text, name = draw.choice(pool)
        found[f"{text}\n\n{draw.choice(sources[name])}".strip()] = name
    return list(found.items())


def corpus_of(name, documents, size, folder):
    """Also writes the corpus and its new batch as CSV files. Ids count from 0.

    The days run round and round one year, and so have nothing to do with the texts.
    """
    texts, classes = map(list, zip(*documents[: BATCH + size], strict=True))
    corpus = Corpus(name, texts[BATCH:], classes[BATCH:], texts[:BATCH], classes[:BATCH], folder)
    for suffix, first, part in (("csv", 0, slice(BATCH, None)), ("new.csv", size, slice(BATCH))):
        ids = [str(first + at) for at in range(len(texts[part]))]
        columns = {"id": ids, "text": texts[part], "source": classes[part]}
        columns["day"] = [str(date(2025, 1, 1) + timedelta(int(id) * 17 % 365)) for id in ids]
        files.write(files.Table(columns), corpus.file(suffix))
    return corpus
