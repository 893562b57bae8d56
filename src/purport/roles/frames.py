"""What the labeller finds: verb-argument structures as arrays, in PropBank's notation."""

from dataclasses import dataclass

from purport._runtime.arrays import Ints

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


@dataclass(frozen=True)
class Frames:
    """Frames in order of their predicates. Positions index the arrays of a `Tokens`."""

    predicate: Ints  # each frame's verb
    spans: Ints  # each frame's bounds in the next three arrays: its arguments, in text order
    role: Ints  # each argument's index in ROLES
    start: Ints
    end: Ints  # exclusive
    pos: Ints  # each token's index in POS
