"""What the labeller finds: verb-argument structures as arrays, in PropBank's notation."""

from dataclasses import dataclass

import numpy as np

from purport._runtime.arrays import Ints
from purport._runtime.serialise import tagged

_NUMBERED = ("ARG0", "ARG1", "ARG2", "ARG3", "ARG4")
_MODIFIERS = "ADV CAU COM DIR DIS EXT GOL LOC MNR MOD NEG PRD PRP PRR TMP".split()

# R- marks a pronoun that refers to an argument, and C- the later part of a broken one.
ROLES: tuple[str, ...] = (
    "V",
    *_NUMBERED,
    *(f"ARGM-{name}" for name in _MODIFIERS),
    *("R-ARG0", "R-ARG1", "R-ARG2", "R-ARGM-LOC", "R-ARGM-TMP"),
    *("C-ARG0", "C-ARG1", "C-ARG2"),
)

# Not labelled, noun, verb, adjective, adverb, other.
POS = ("", "n", "v", "a", "r", "x")


@tagged("frames")
@dataclass(frozen=True)
class Frames:
    """Frames in order of their predicates. Positions index the arrays of a `Tokens`.

    Attributes
    ----------
    predicate : ndarray of int
        Each frame's verb.
    spans : ndarray of int
        Frame `i` has the arguments `spans[i]:spans[i + 1]`, in the order of the text.
    role : ndarray of int
        Each argument's index in `ROLES`.
    start, end : ndarray of int
        Each argument's tokens; `end` is exclusive.
    pos : ndarray of int
        Each token's index in `POS`.
    """

    predicate: Ints
    spans: Ints
    role: Ints
    start: Ints
    end: Ints
    pos: Ints

    @classmethod
    def none(cls, tokens: int) -> "Frames":
        """No frames and no parts of speech, for so many tokens."""
        empty, unlabelled = np.zeros(0, np.int64), np.zeros(tokens, np.uint8)
        return cls(empty, np.zeros(1, np.int64), np.zeros(0, np.uint8), empty, empty, unlabelled)
