"""Turn the network's scores into arguments.

The network reads outward from each verb, once to the left and once to the right. Each such walk
scores every word it passes: four tags, then the roles.
"""

from dataclasses import dataclass

import numpy as np

from purport._runtime.arrays import Floats, Ints, bounds_of
from purport.roles.frames import POS, ROLES, Frames

# Past the last argument; between arguments; an argument's word nearest the verb; its others.
BEYOND, BETWEEN, NEAREST, FURTHER = range(4)
TAGS = 4
SCORES = TAGS + len(ROLES) - 1
SIDES = (-1, 1)

# A word's kind is its index in POS, except that 0 is a verb that makes a frame.
PREDICATE = 0

# A less likely argument is left out. F1 on ewt-dev is level from here to 0.5, and recall falls.
MIN_PROBABILITY = 0.45

_IS_NUMBERED = np.array([role[:3] == "ARG" and role[3].isdigit() for role in ROLES])


@dataclass(frozen=True)
class Arguments:
    """Arguments in no order, each with its verb's position and the probability that it is right."""

    predicate: Ints
    role: Ints
    start: Ints
    end: Ints
    probability: Floats


def softmax(scores: Floats) -> Floats:
    """Softmax over the first axis, summed in one order whatever the shape."""
    raised = np.exp(scores - scores.max(axis=0))
    return raised / sum(raised)


def best_tags(outside: Floats, nearest: Floats, further: Floats) -> Ints:
    """Viterbi's path for each column of log probabilities. FURTHER must follow an argument word.

    With two states it is enough to carry `lead`, by how much inside beats outside.
    """
    opening, staying = nearest - outside, further - outside
    lead = np.empty_like(opening)
    previous = np.full(opening.shape[1], -np.inf, opening.dtype)
    for step in range(len(lead)):
        staying[step] += np.minimum(previous, 0)
        previous = np.maximum(opening[step], staying[step], out=lead[step])
    inside, continues = lead > 0, staying > opening
    for step in range(len(lead) - 1, 0, -1):
        inside[step - 1] |= inside[step] & continues[step]
    return BETWEEN + inside.astype(np.int8) + (inside & continues)


def find_arguments(scores: Floats, rows: Ints, predicate: Ints, side: int) -> Arguments:
    """The arguments on one side of each verb.

    `rows[step, verb]` is that word's row in `scores`, or -1 where the walk has ended.
    """
    tags = softmax(np.ascontiguousarray(scores[:, :TAGS].T))
    tags[BETWEEN] += tags[BEYOND]
    tags = np.column_stack([tags[BETWEEN:], np.array([1, 0, 0], np.float32)])
    logs = np.log(tags + np.float32(1e-9))
    rows = np.pad(rows, ((0, 1), (0, 0)), constant_values=-1)
    path = best_tags(*logs.take(rows, axis=1))

    verb, step = np.nonzero(path.T > BETWEEN)
    tag, row = path[step, verb], rows[step, verb]
    first = np.flatnonzero(tag == NEAREST)
    last = np.append(first, len(tag))[1:] - 1
    roles = softmax((scores[row[first], TAGS:] + scores[row[last], TAGS:]).T / 2)
    words = np.minimum.reduceat(tags[tag - BETWEEN, row], first)
    closed = 1 - tags[FURTHER - BETWEEN, rows[step[last] + 1, verb[last]]]

    at = predicate[verb[first]]
    near, far = at + side * (step[first] + 1), at + side * (step[last] + 1)
    probability = roles.max(axis=0) * words * closed
    return Arguments(
        at, roles.argmax(axis=0) + 1, np.minimum(near, far), np.maximum(near, far) + 1, probability
    )


def to_frames(predicate: Ints, found: list[Arguments], pos: Ints) -> Frames:
    """Frames of the likely arguments. A verb keeps only its likeliest of each numbered role."""
    owner, role, start, end, probability = (
        np.concatenate([getattr(part, name) for part in found] or [np.zeros(0, np.int64)])
        for name in ("predicate", "role", "start", "end", "probability")
    )
    order = np.flatnonzero(probability >= MIN_PROBABILITY)
    slot = owner * len(ROLES) + role
    order = order[np.lexsort((-probability[order], slot[order]))]
    order = order[(np.diff(slot[order], prepend=-1) != 0) | ~_IS_NUMBERED[role[order]]]
    order = order[np.lexsort((start[order], owner[order]))]

    predicate = np.sort(predicate)
    pos[predicate] = POS.index("v")
    counts = np.bincount(np.searchsorted(predicate, owner[order]), minlength=len(predicate))
    return Frames(
        predicate, bounds_of(counts), role[order].astype(np.uint8), start[order], end[order], pos
    )
