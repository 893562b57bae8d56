"""Make the pairs to learn from: a sentence, and a short clause that it may or may not say.

Runs in Purport's environment. Most pairs are drawn as Purport will ask about them: a clause with
some of the sentences nearest to it.
"""

import json
import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import permutations
from pathlib import Path

import numpy as np

from purport import encoder, statements
from purport._runtime.parallel import blocks
from purport.clauses.records import Trait
from purport.statements.wording import tidied
from training import written
from training.public import read_rows

# A premise, a hypothesis, and the label that came with them: a mark of `training.written`, "!" for
# "does not say it", or "" for none.
Pair = tuple[str, str, str]

PREMISE_WORDS, CLAUSE_WORDS = 40, 10
# A clause is paired with sentences drawn from this many nearest, the nearer more often.
NEAREST = 24
# Pairs that are further apart are too plainly unrelated to be worth a label.
LEAST_COSINE = 0.5
# The premises and the hypotheses of each file that are drawn for such pairs.
DISTANT = 10_000
# The clauses that are taken from each source of public text.
CLAUSES = {
    "reviews": 16_000,
    "pros and cons": 3_000,
    "web": 7_000,
    "requests": 3_000,
    "bugs": 3_000,
    "agnews": 3_000,
    "reuters": 3_000,
    "ohsumed": 2_000,
    "20ng": 2_000,
    "arguments": 3_000,
}
_SPACED = re.compile(r" (?=[.,!?;:)]|n't\b|'(?:s|m|re|ve|ll|d)\b)")
_AUXILIARY = re.compile(r"\b(is|are|was|were|has|have|had|do|does|did|will|can|should|would)\b")
_DENIAL = re.compile(r"(?<!ca)(?<!wo)n't\b| not\b| never\b| no longer\b")
# What turns a clause into a wish, a condition or a question, none of which says that it is so.
_UNSAID = (
    *("I hope {}", "I wish {}", "what if {}?", "If {}, let me know.", "I wonder whether {}"),
    *("Tell me if {}.", "I was afraid that {}, but no.", "Make sure that {}.", "unless {}"),
)


def _training_topics(data: Path) -> list[dict]:
    """The others are for measuring."""
    return read_rows(data / "points" / "argkp.jsonl.gz")[::2]


def public_texts(data: Path, nltk: Path) -> dict[str, list[str]]:
    def lines(*patterns: str) -> list[str]:
        paths = (path for each in patterns for path in sorted((nltk / "corpora").glob(each)))
        return [line for path in paths for line in path.read_text("latin-1").splitlines()]

    def texts(name: str) -> list[str]:
        return [row["text"] for row in read_rows(data / f"{name}.jsonl.gz")]

    web = [
        row for name in ("ewt-train", "masc") for row in read_rows(data / f"roles/{name}.jsonl.gz")
    ]
    reviews = [line.partition("##")[2] for line in lines("product_reviews_?/*.txt")]
    reviews += [line for line in lines("comparative_sentences/labeled*") if line[:1].isalpha()]
    found = {
        "reviews": [_SPACED.sub("", line) for line in reviews],
        "pros and cons": re.findall(r">(.+)</", "\n".join(lines("pros_cons/Integrated*"))),
        "web": [_SPACED.sub("", " ".join(row["words"])) for row in web],
        "requests": texts("suite/banking77"),
        "bugs": [re.sub(r"/[A-Z$]+(?= |$)", "", line) for line in lines("problem_reports/firefox")],
        "arguments": [a["text"] for topic in _training_topics(data) for a in topic["arguments"]],
    }
    for name in ("agnews", "reuters", "ohsumed", "20ng"):
        unseen = set(texts(f"full/{name}")) - set(texts(f"suite/{name}"))
        found[name] = random.sample(sorted(unseen), 3000)
    return found


class Text:
    """The short sentences of some texts, and the short clauses of those."""

    def __init__(self, texts: list[str]) -> None:
        found = statements.joined(list(statements.read(texts)))
        self.clauses: dict[str, str] = {}
        """Each with a sentence that holds it."""
        self.swapped: dict[str, str] = {}
        sentences, messages = {}, found.messages(texts)
        for at, row in enumerate(found.text.tolist()):
            sentence, clause, who, what = (
                " ".join(messages[row][slice(*spans[at])].split())
                for spans in (found.sentence, found.span, found.who, found.what)
            )
            if len(sentence.split()) > PREMISE_WORDS:
                continue
            sentences[sentence] = None
            if found.traits[at] & Trait.WHOLE and 2 <= len(clause.split()) <= CLAUSE_WORDS:
                wording = tidied(clause, bool(found.traits[at] & Trait.QUESTION))
                self.clauses[wording] = sentence
                if (
                    who
                    and what
                    and clause.startswith(who)
                    and clause.endswith(what)
                    and who != what
                ):
                    self.swapped[wording] = tidied(what + clause[len(who) : -len(what)] + who)
        self.sentences = list(sentences)

    def altered(self, clause: str) -> Pair:
        """A clause beside its own sentence: as it is, denied, reversed, or only wished for."""
        sentence, draw = self.clauses[clause], random.random()
        if draw < 0.15 and clause[-1] != "?":
            return random.choice(_UNSAID).format(clause), clause, "!"
        if draw < 0.3 and clause in self.swapped:
            return sentence, self.swapped[clause], ""
        if draw < 0.6:
            denied, count = _DENIAL.subn("", clause, 1)
            clause = denied if count else _AUXILIARY.sub(r"\1 not", clause, 1)
        return (sentence, clause, "") if draw < 0.9 else (clause, sentence, "")


def _near(hypotheses: list[str], premises: list[str], each: int) -> Iterator[Pair]:
    encode, rng = encoder.load(encoder.DEFAULT).encode, np.random.default_rng(0)
    vectors, chances = encode(premises), 1 / np.arange(1, NEAREST + 1)
    for block in blocks(len(hypotheses), 256):
        for hypothesis, cosines in zip(
            hypotheses[block], encode(hypotheses[block]) @ vectors.T, strict=True
        ):
            best = np.argpartition(-cosines, NEAREST + 1)[: NEAREST + 1]
            # The first is its own sentence, as a rule.
            nearest = best[np.argsort(-cosines[best])][1:]
            for at in rng.choice(nearest, each, replace=False, p=chances / chances.sum()):
                if cosines[at] > LEAST_COSINE:
                    yield premises[at], hypothesis, ""


def _drawn(text: Text, count: int) -> Iterator[Pair]:
    clauses = random.sample(list(text.clauses), min(count, len(text.clauses)))
    sentences = [each for each in text.sentences if len(each.split()) <= 2 * CLAUSE_WORDS]
    yield from _near(clauses, text.sentences, 3)
    yield from _near(clauses[::5], list(text.clauses), 1)
    yield from _near(random.sample(sentences, min(len(clauses) // 5, len(sentences))), sentences, 1)
    yield from map(text.altered, clauses[::2])


def _key_points(data: Path) -> Iterator[Pair]:
    """Each argument with each key point of its topic, and with short arguments that make one."""
    for topic in _training_topics(data):
        arguments = [each for each in topic["arguments"] if each["points"]]
        wordings = {point: [] for each in arguments for point in each["points"]}
        for each in arguments:
            reason = tidied(re.split(r"\b(?:because|since|as)\b", each["text"])[-1])
            if len(each["points"]) == 1 and 4 <= len(reason.split()) <= CLAUSE_WORDS:
                wordings[each["points"][0]].append(reason)
        for each in arguments:
            for point, others in wordings.items():
                mark = "+" if point in each["points"] else "!"
                yield each["text"], point, mark
                if others and (mark == "+" or random.random() < 0.4):
                    yield each["text"], random.choice(others), mark


def _given(chosen: list[written.Block]) -> Iterator[Pair]:
    for block in chosen:
        yield from ((*pair, "+") for pair in permutations(block.wordings, 2))
        for mark, _, quote in block.quotes:
            yield from ((quote, wording, mark) for wording in block.wordings)


def write(path: Path, pairs: Iterable[Pair]) -> None:
    marks = {(premise, hypothesis): mark for premise, hypothesis, mark in pairs}
    lines = [json.dumps([*pair, mark]) + "\n" for pair, mark in marks.items()]
    random.shuffle(lines)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(lines))
    print(path.stem, len(lines), flush=True)


def public(data: Path, nltk: Path, work: Path) -> None:
    """Write the pairs of public text."""
    random.seed(0)
    write(work / "pairs" / "points.jsonl", _key_points(data))
    sources = public_texts(data, nltk).items()
    pairs = (pair for name, texts in sources for pair in _drawn(Text(texts), CLAUSES[name]))
    write(work / "pairs" / "public.jsonl", pairs)


def feedback(work: Path) -> None:
    """Write the pairs of model-written text."""
    random.seed(0)
    by_use = defaultdict(list)
    for block in written.blocks():
        by_use[block.field in written.HELD_OUT].append(block)
    write(work / "pairs" / "held-out.jsonl", _given(by_use[True]))
    text = Text([quote for block in by_use[False] for _, _, quote in block.quotes])
    wordings = sorted({wording for block in by_use[False] for wording in block.wordings})
    drawn = [*_drawn(text, len(text.clauses)), *_near(wordings, text.sentences, 8)]
    write(
        work / "pairs" / "written.jsonl",
        [*drawn, *_near(wordings, wordings, 2), *_given(by_use[False])],
    )


def distant(work: Path) -> None:
    """Write pairs with something in common, but too little for entailment. A count asks most."""
    random.seed(0)
    encode, found = encoder.load(encoder.DEFAULT).encode, []
    for name in ("public", "written"):
        lines = (work / "pairs" / f"{name}.jsonl").read_text().splitlines()
        *sides, _ = zip(*map(json.loads, lines), strict=True)
        premises, hypotheses = (random.sample(sorted(set(each)), DISTANT) for each in sides)
        vectors = encode(premises)
        for hypothesis, vector in zip(hypotheses, encode(hypotheses), strict=True):
            cosines = vectors @ vector
            best = np.argpartition(-cosines * (cosines < LEAST_COSINE), 4 * NEAREST)[: 4 * NEAREST]
            found += [(premises[at], hypothesis, "!") for at in random.sample([*best], 2)]
    write(work / "pairs" / "distant.jsonl", found)
