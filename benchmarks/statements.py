"""Statements, role filters and contradictions, each also without roles and without WordNet.

    python -m benchmarks.statements points DATA [--half dev]
    python -m benchmarks.statements filters DATA [--half dev]
    python -m benchmarks.statements triples DATA [--half dev]
    python -m benchmarks.statements speed DATA

DATA is the folder of public data. Every choice was made on the `dev` half: the even topics of
ArgKP, ewt-dev, and the first part of triples.tsv, which is model-written.
"""

import argparse
import csv
import random
import time
from collections import Counter, defaultdict
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
from scipy import sparse

import purport
from benchmarks.measuring import table
from benchmarks.public import labelled, rows
from purport import statements, wordnet
from purport.clauses import extraction
from purport.clauses.records import Trait
from purport.concepts.analysis import analyse

LARGEST = 10
QUERIES = 600
DISTRACTORS = 1000


@contextmanager
def without_roles():
    """Each sentence is one clause, with all its words in every role, and none is denied."""
    real = extraction.clauses_of

    def whole_sentences(analysis):
        found = real(analysis)
        found = found.where(found.opens)
        spans = dict.fromkeys(("span", "predicate", "who", "what"), found.sentence)
        whole = np.full_like(found.traits, Trait.WHOLE)
        blank = {name: getattr(found, name) * 0 for name in ("verb", "heads", "complement")}
        return replace(found, **spans, **blank, traits=whole)

    with (
        patch("purport.clauses.extraction.clauses_of", whole_sentences),
        patch("purport.clauses.conflicts.clauses_of", whole_sentences),
    ):
        yield


@contextmanager
def without_wordnet():
    """No synonyms, opposites or kinds. Root forms stay, as a stemmer would give them."""

    def itself(words):
        return sparse.eye_array(len(words), dtype=np.int32, format="csr")

    def roots(word, parts_of_speech):
        return {word, *(wordnet.root(word, pos) for pos in parts_of_speech)}

    with (
        patch("purport.clauses.claims.relations", itself),
        patch("purport.statements.filters.matching_words", roots),
    ):
        yield


VARIANTS = {
    "Purport": nullcontext,
    "without roles": without_roles,
    "without WordNet": without_wordnet,
}


def compare(header, measure):
    def row(name):
        with VARIANTS[name]():
            return [name, *(f"{figure:.3f}" for figure in measure(name))]

    table(["", *header], map(row, VARIANTS))


def harmonic(precision, recall):
    return 2 * precision * recall / max(precision + recall, 1e-9)


def key_points(arguments, groups):
    """F, precision, recall, and the share of members on their statement's commoner side."""
    right, counted, one_side = [], 0, 0
    for group in groups:
        one_side += max(Counter(arguments[at]["stance"] for at in group).values())
        points = Counter(point for at in group for point in arguments[at]["points"])
        counted += sum(bool(arguments[at]["points"]) for at in group)
        for point, _ in points.most_common(1):
            right += [at for at in group if point in arguments[at]["points"]]
    precision = len(right) / max(counted, 1)
    recall = len(set(right)) / sum(bool(each["points"]) for each in arguments)
    return harmonic(precision, recall), precision, recall, one_side / sum(map(len, groups))


def points(options):
    topics = rows(options.data / "points" / "argkp.jsonl.gz")[options.half == "test" :: 2]

    def scored(arguments):
        ids = list(range(len(arguments)))
        collection = purport.cluster([each["text"] for each in arguments], ids=ids)
        return key_points(arguments, [each.ids for each in collection.statements(n=LARGEST)])

    header = ["F", "Precision", "Recall", "One side"]
    compare(header, lambda _: np.mean([scored(each["arguments"]) for each in topics], axis=0))


def gold_frames(sentence):
    """For each verb: its root, whether it is denied, and its ARG0's and ARG1's nouns' roots."""
    words, tags = sentence["words"], sentence["tags"]
    for frame in sentence["frames"]:
        verb = wordnet.root(words[frame["predicate"]], "v")
        if tags[frame["predicate"]].startswith("VB") and verb.isalpha() and frame["args"]:
            nouns = {
                role: [
                    wordnet.root(words[at], "n") for at in range(start, end) if tags[at][:2] == "NN"
                ]
                for role, start, end in frame["args"]
            }
            short = {role for role, start, end in frame["args"] if end - start <= 4}
            yield verb, nouns, short, "ARGM-NEG" in nouns


def filters(options):
    """A question is a gold verb with the last noun of a short ARG0 or ARG1, or both, or denied."""
    sentences = rows(options.data / "roles" / f"ewt-{options.half}.jsonl.gz")
    by_verb, questions = defaultdict(list), set()
    for at, sentence in enumerate(sentences):
        for verb, nouns, short, denied in gold_frames(sentence):
            by_verb[verb].append((at, nouns, denied))
            who, what = (
                nouns[role][-1]
                if role in short and nouns[role] and nouns[role][-1].isalpha()
                else None
                for role in ("ARG0", "ARG1")
            )
            asked = [
                (who, None, None),
                (None, what, None),
                (who, what, None),
                (None, None, denied or None),
            ]
            questions |= {(each[0], verb, *each[1:]) for each in asked if any(each)}
    questions = random.Random(0).sample(sorted(questions, key=str), QUERIES)
    analysis = analyse([" ".join(each["words"]) for each in sentences]).with_roles()

    def measure(variant):
        clauses, found, gold, both = statements.clauses_of(analysis), 0, 0, 0
        for who, did, what, denied in questions:
            true = {
                at
                for at, nouns, negated in by_verb[did]
                if who in (None, *nouns.get("ARG0", ())) and what in (None, *nouns.get("ARG1", ()))
                if denied in (None, negated)
            }
            asked = (who, did, what, denied)
            if variant == "without roles":
                asked = (None, None, " ".join(filter(None, asked[:3])))
            try:
                given = set(np.flatnonzero(statements.RoleFilter(*asked).matches(clauses)).tolist())
            except purport.InputError:
                given = set()
            found, gold, both = found + len(given), gold + len(true), both + len(given & true)
        return harmonic(both / found, both / gold), both / found, both / gold

    compare(["F1", "Precision", "Recall"], measure)


def triples(options):
    """How often the paraphrase ranks above the reversal or denial, among other short texts."""
    with Path(__file__).with_name("triples.tsv").open(encoding="utf-8") as file:
        cases = [row for row in csv.DictReader(file, delimiter="\t") if row["set"] == options.half]
    others = labelled(options.data, "banking77")[0][:DISTRACTORS]
    answers = [case[kind] for case in cases for kind in ("paraphrase", "conflict")]
    texts = answers + others + [case["text"] for case in cases]
    asked = len(answers) + len(others)
    searched, whole = (
        purport.cluster(each, ids=list(range(len(each)))) for each in (texts[:asked], texts)
    )

    def is_right(at, hits):
        pair = [hit.id for hit in hits if hit.id in (2 * at, 2 * at + 1)]
        return pair[:1] == [2 * at]

    def measure(_):
        return np.mean(
            [
                (
                    is_right(at, whole.similar(asked + at, 50)),
                    is_right(at, searched.search(case["text"], 50)),
                )
                for at, case in enumerate(cases)
            ],
            axis=0,
        )

    compare(["similar", "search"], measure)


def speed(options):
    def cpu(work, *arguments):
        started = time.process_time()
        return work(*arguments), time.process_time() - started

    def row(name):
        collection, clustering = cpu(purport.cluster, labelled(options.data, name)[0])
        first, later = (cpu(collection.statements, None, LARGEST)[1] for _ in range(2))
        return [name, *(f"{each:.2f}" for each in (clustering, first, first / clustering, later))]

    purport.cluster(["It works.", "It broke.", "Pay me."]).statements()
    header = ["CPU seconds", "cluster", "first statements", "ratio", "later statements"]
    table(header, map(row, options.sets))


if __name__ == "__main__":
    commands = {each.__name__: each for each in (points, filters, triples, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=commands)
    parser.add_argument("data", type=Path)
    parser.add_argument("--half", choices=("dev", "test"), default="test")
    parser.add_argument("--sets", nargs="+", default=["reuters", "ohsumed", "20ng", "banking77"])
    options = parser.parse_args()
    commands[options.command](options)
