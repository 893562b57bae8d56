"""Statements, role filters and contradictions.

    python -m benchmarks.statements support DATA --judge PYTHON [--sets airline alexa]
    python -m benchmarks.statements says DATA [--half dev]
    python -m benchmarks.statements points DATA [--half dev]
    python -m benchmarks.statements filters DATA [--half dev]
    python -m benchmarks.statements triples DATA [--half dev]
    python -m benchmarks.statements speed DATA

DATA is the folder of public data, and PYTHON has torch and transformers. The `dev` half is the even
topics of ArgKP, which the entailment model learnt from, ewt-dev, and the first part of triples.tsv,
which is model-written.
"""

import argparse
import csv
import json
import random
import subprocess
import time
from collections import Counter, defaultdict
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd

import purport
from benchmarks.measuring import table
from benchmarks.public import FEEDBACK, labelled, rows
from purport import statements, wordnet
from purport.clauses import extraction
from purport.clauses.records import Trait
from purport.concepts.analysis import analyse

LARGEST = 10
QUERIES = 600
DISTRACTORS = 1000
JUDGED, QUOTES, SUPPORTED = 20, 15, 0.3
JUDGE = """
import json, sys
from transformers import pipeline
judge = pipeline("text-classification", "facebook/bart-large-mnli")
pairs = [{"text": quote, "text_pair": wording} for quote, wording in json.load(sys.stdin)]
found = judge(pairs, top_k=None, truncation=True)
print(json.dumps([{s["label"]: s["score"] for s in each}["entailment"] for each in found]))
"""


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

    with patch("purport.clauses.extraction.clauses_of", whole_sentences):
        yield


@contextmanager
def without_wordnet():
    """No synonyms or kinds. Root forms stay, as a stemmer would give them."""

    def roots(word, parts_of_speech):
        return {word, *(wordnet.root(word, pos) for pos in parts_of_speech)}

    with patch("purport.statements.filters.matching_words", roots):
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


def clustered(data, name):
    if name in FEEDBACK:
        return purport.cluster(
            pd.read_csv(data / "feedback" / f"{name}.csv.gz"), text=FEEDBACK[name]
        )
    return purport.cluster(labelled(data, name)[0])


def judged(pairs, python):
    run = subprocess.run(
        [python, "-c", JUDGE], input=json.dumps(pairs), capture_output=True, text=True, check=True
    )
    return json.loads(run.stdout)


def support(options):
    """The share of the largest statements' quotes that the judge accepts, and of the documents."""

    def row(name):
        collection, rng = clustered(options.data, name), random.Random(0)
        found = collection.statements(n=JUDGED)
        drawn = [rng.sample(each.quotes, min(QUOTES, each.size)) for each in found]
        pairs = [
            (collection.document(id).text[start:end], each.text)
            for each, quotes in zip(found, drawn, strict=True)
            for id, start, end in quotes
        ]
        accepted = iter(np.array(judged(pairs, options.judge)) > SUPPORTED)
        shares = [np.mean([next(accepted) for _ in quotes]) for quotes in drawn]
        counted = np.dot(shares, [each.size for each in found]) / collection.with_text
        return [name, f"{np.mean(shares):.3f}", f"{counted:.3f}"]

    table(["", "Support", "Truly counted"], map(row, options.sets))


def topics(options):
    """The arguments of each topic of ArgKP, and their collection."""
    for topic in rows(options.data / "points" / "argkp.jsonl.gz")[options.half == "test" :: 2]:
        texts = [each["text"] for each in topic["arguments"]]
        yield topic["arguments"], purport.cluster(texts, ids=list(range(len(texts))))


def says(options):
    """Micro F1 of selecting by each key point, among the arguments that have one."""
    found = gold = both = 0
    for arguments, collection in topics(options):
        for point in {point for each in arguments for point in each["points"]}:
            given = [arguments[at]["points"] for at in collection.select(says=point)]
            found += sum(map(bool, given))
            both += sum(point in each for each in given)
            gold += sum(point in each["points"] for each in arguments)
    figures = harmonic(both / found, both / gold), both / found, both / gold
    table(["F1", "Precision", "Recall"], [[f"{each:.3f}" for each in figures]])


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
    figures = [
        key_points(arguments, [each.ids for each in collection.statements(n=LARGEST)])
        for arguments, collection in topics(options)
    ]
    table(["F", "Precision", "Recall", "One side"], [[f"{f:.3f}" for f in np.mean(figures, 0)]])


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

    def right(at, text):
        return is_right(at, whole.similar(asked + at, 50)), is_right(at, searched.search(text, 50))

    shares = np.mean([right(at, case["text"]) for at, case in enumerate(cases)], axis=0)
    table(["similar", "search"], [[f"{each:.3f}" for each in shares]])


def speed(options):
    def timed(work, *arguments, **named):
        started = time.perf_counter()
        return work(*arguments, **named), time.perf_counter() - started

    def row(name):
        collection, clustering = timed(clustered, options.data, name)
        found, first = timed(collection.statements)
        later, asked = timed(collection.statements), timed(collection.select, says=found[0].text)
        seconds = (f"{each:.2f}" for each in (clustering, first, later[1], asked[1]))
        return [name, f"{collection.with_text:,}", *seconds]

    purport.cluster(["It works.", "It broke.", "Pay me."]).statements()
    header = ["Seconds", "Texts", "cluster", "first statements", "later", "says, the largest"]
    table(header, map(row, options.sets))


if __name__ == "__main__":
    commands = {each.__name__: each for each in (support, says, points, filters, triples, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=commands)
    parser.add_argument("data", type=Path)
    parser.add_argument("--half", choices=("dev", "test"), default="test")
    parser.add_argument("--sets", nargs="+", default=[*FEEDBACK, "banking77", "reuters"])
    parser.add_argument("--judge", help="a Python that has torch and transformers")
    options = parser.parse_args()
    commands[options.command](options)
