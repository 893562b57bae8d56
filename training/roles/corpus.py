"""Gather the training text, without the sentences that the labeller is judged on."""

import json
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from purport.text import Tokens, from_words, tokenize
from training.public import read_rows
from training.roles.gold import read_gold

Words = list[str]

# The papers' examples, which the docs report on.
PAPERS = (
    "John hits the ball.",
    "My son wants a bike.",
    "Texas and Australia researchers have created industry-ready sheets of materials made from "
    "nanotubes that could lead to the development of artificial muscles.",
)
# A run of this many words in common with a held-out sentence marks a copy of it.
SHARED_RUN = 10
# Longer "sentences" are mostly tables, and cost the teacher the most.
LONGEST = 90
# Copies of each labelled set with some words swapped for others of their tag, for more such text.
VARIANTS = {"ewt-train": 8, "masc": 3}
SWAPPED_SHARE = 0.25
# Shares of sentences that lose their last stop, and that start a copy run on without stops.
STOPLESS_SHARE = 0.12
RUN_ON_SHARE = 0.025

_STOPS = {".", "!", "?"}


def sentences_of(tokens: Tokens) -> list[Words]:
    words = np.array(tokens.forms, object)[tokens.form].tolist()
    return [words[start:end] for start, end in pairwise(tokens.sentences.tolist())]


class HeldOut:
    """The sentences of ewt-dev, ewt-test and the papers, whatever their case and punctuation."""

    def __init__(self, data: Path) -> None:
        held = [row["words"] for name in ("ewt-dev", "ewt-test") for row in read_gold(data, name)]
        plain = [self._plain(words) for words in held + sentences_of(tokenize(PAPERS))]
        self._whole = set(plain)
        self._runs = {run for words in plain for run in self._runs_of(words)}

    @staticmethod
    def _plain(words: Words) -> tuple[str, ...]:
        return tuple(word.lower() for word in words if word.isalnum())

    @staticmethod
    def _runs_of(plain: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
        return zip(*(plain[shift:] for shift in range(SHARED_RUN)), strict=False)

    def __contains__(self, words: Words) -> bool:
        plain = self._plain(words)
        return plain in self._whole or not self._runs.isdisjoint(self._runs_of(plain))


def training_rows(data: Path, name: str, held: HeldOut) -> list[dict]:
    return [row for row in read_gold(data, name) if row["words"] not in held]


def _prose(data: Path) -> Iterator[Words]:
    """The distinct sentences of the unlabelled collections that are mostly words."""
    seen = set()
    for path in sorted((data / "full").glob("*.jsonl.gz")):
        for words in sentences_of(tokenize([row["text"] for row in read_rows(path)])):
            text = " ".join(words)
            if text not in seen and sum(map(str.isalpha, words)) >= 0.6 * len(words):
                seen.add(text)
                # The teacher reads capitals badly. The student gets them back at random.
                yield text.lower().split() if text.isupper() else words


def _variants(rows: list[dict], copies: int, rng: random.Random) -> Iterator[Words]:
    by_tag = defaultdict(list)
    for row in rows:
        for word, tag in zip(row["words"], row["tags"], strict=True):
            by_tag[tag].append(word)
    for row in rows * copies:
        yield [
            rng.choice(by_tag[tag]) if rng.random() < SWAPPED_SHARE else word
            for word, tag in zip(row["words"], row["tags"], strict=True)
        ]


def _roughened(sentences: list[Words], rng: random.Random) -> Iterable[Words]:
    for index, words in enumerate(sentences):
        yield words[:-1] if words[-1] in _STOPS and rng.random() < STOPLESS_SHARE else words
        if rng.random() < RUN_ON_SHARE:
            joined = sentences[index : index + rng.randint(2, 5)]
            yield [word for part in joined for word in part if word not in _STOPS][:LONGEST]


def gather(data: Path, seed: int) -> Tokens:
    """The sentences for the teacher to label."""
    rng, held = random.Random(seed), HeldOut(data)
    sentences = list(_prose(data))
    sentences += [row["words"] for row in training_rows(data, "frame-examples", held)]
    for name, copies in VARIANTS.items():
        rows = training_rows(data, name, held)
        sentences += [row["words"] for row in rows] * 2 + list(_variants(rows, copies, rng))
    rough = _roughened(sentences, rng)
    return from_words([words for words in rough if len(words) <= LONGEST and words not in held])


def save(tokens: Tokens, path: Path) -> None:
    forms = np.frombuffer(json.dumps(tokens.forms).encode(), np.uint8)
    np.savez_compressed(path, forms=forms, form=tokens.form, sentences=tokens.sentences)


def load(path: Path) -> Tokens:
    """The saved sentences, without character offsets."""
    with np.load(path) as saved:
        forms, form, bounds = (
            json.loads(saved["forms"].tobytes()),
            saved["form"],
            saved["sentences"],
        )
    return Tokens(forms, form, form[:0], form[:0], bounds, np.array([0, len(bounds) - 1]))
