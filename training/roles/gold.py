"""PropBank's labelled sentences, and the score against them."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from purport._runtime.arrays import segment_ids
from purport.roles import ROLES, Frames
from purport.text import Tokens
from training.public import read_rows


def read_gold(data: Path, name: str) -> list[dict]:
    return [row for row in read_rows(data / "roles" / f"{name}.jsonl.gz") if row["words"]]


@dataclass(frozen=True)
class Score:
    """Counts of arguments by role: in both, found, and in the gold labels."""

    right: Counter
    found: Counter
    gold: Counter

    def figures(self, role: str | None = None) -> tuple[float, float, float]:
        """Precision, recall and F1 in percent, for one role or all."""
        right, found, gold = (
            counts[role] if role else counts.total()
            for counts in (self.right, self.found, self.gold)
        )
        return 100 * right / max(found, 1), 100 * right / max(gold, 1), 200 * right / (found + gold)


def score(rows: list[dict], tokens: Tokens, frames: Frames) -> Score:
    """Match (predicate, role, start, end) over verbal predicates.

    A found frame counts unless its word is a gold predicate of another part of speech.
    """
    gold, other = set(), set()
    for row, offset in zip(rows, tokens.sentences.tolist(), strict=False):
        for frame in row["frames"]:
            at = offset + frame["predicate"]
            if row["tags"][frame["predicate"]].startswith("VB"):
                gold |= {(at, role, offset + a, offset + b) for role, a, b in frame["args"]}
            else:
                other.add(at)
    verb, role = frames.predicate[segment_ids(frames.spans)], np.array(ROLES)[frames.role]
    columns = (column.tolist() for column in (verb, role, frames.start, frames.end))
    found = {argument for argument in zip(*columns, strict=True) if argument[0] not in other}
    return Score(*(Counter(item[1] for item in items) for items in (gold & found, found, gold)))
