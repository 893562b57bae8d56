"""Gather the clauses that a model has graded as wordings of a statement.

`grades.tsv` holds a hash of each clause, and its grade: "good" if it is whole and tells a reader
something, "empty" if it is only whole, or "broken". The clauses are found again in the text.
"""

import random
import re
from collections.abc import Iterator
from pathlib import Path

import xxhash

from purport.statements.wording import tidied
from training import written
from training.entailment.pairs import CLAUSE_WORDS, Pair, public_texts, write

GRADES = Path(__file__).with_name("grades.tsv")
WORD = re.compile(r"[\w'’]+")
# No whole clause ends with one of these.
_OPEN_END = re.compile(r" (?:the|a|an|my|our|your|their|of|and|that I|than|very|is|was|are)\b")


def key(words: list[str]) -> str:
    return xxhash.xxh3_64_hexdigest("".join(words).lower().encode())[:12]


def _graded(texts: list[str]) -> Iterator[Pair]:
    rows = (line.split("\t") for line in GRADES.read_text().splitlines())
    grades = {hashed: (grade, ending == "?") for hashed, grade, ending in rows}
    for text in texts:
        found = list(WORD.finditer(text))
        words = [each[0] for each in found]
        for first in range(len(words)):
            for end in range(first + 2, min(first + CLAUSE_WORDS + 2, len(words)) + 1):
                if known := grades.pop(key(words[first:end]), None):
                    span = text[found[first].start() : found[end - 1].end()]
                    yield "", tidied(span, known[1]), "+" if known[0] == "good" else "!"


def wordings(data: Path, nltk: Path, work: Path) -> None:
    """Write them as pairs with no premise, with the model-written wordings, whole and cut short."""
    random.seed(0)
    blocks = [block for block in written.blocks() if block.field not in written.HELD_OUT]
    texts = [quote for block in blocks for _, _, quote in block.quotes]
    texts += [text for own in public_texts(data, nltk).values() for text in own]
    pairs = []
    for block in blocks:
        pairs.append(("", block.wordings[0], "+"))
        if ends := list(_OPEN_END.finditer(wording := random.choice(block.wordings))):
            pairs.append(("", wording[: random.choice(ends).end()], "!"))
    write(work / "pairs" / "wordings.jsonl", [*pairs, *_graded(texts)])
