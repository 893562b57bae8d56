"""The entailment model: whether one English text says, or contradicts, what another does.

It is a cross-encoder that shares the bundled encoder's tokenizer and table of pieces.
docs/entailment.md is its model card.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np

from purport._runtime import onnx_session
from purport._runtime.arrays import Bools, Floats, Ints
from purport._runtime.parallel import thread_map
from purport.encoder.model import batches_of
from purport.encoder.pieces import bundled_splitter
from purport.encoder.sources import BUNDLED_FOLDER

NETWORK = BUNDLED_FOLDER / "entailment.onnx"
# The most pieces that are read of a premise and of a hypothesis.
PREMISE_PIECES, HYPOTHESIS_PIECES = 88, 37
# The tokenizer's "[SEP]", which ends each of the two.
_SEPARATOR = 3
# The network's outputs, each a chance.
ENTAILS, NEUTRAL, CONTRADICTS, TELLS = range(4)
# Two texts contradict if the model gives that this chance.
CONTRARY = 0.7

Pieces = list[int]


def pieces_of(texts: Sequence[str]) -> list[Pieces]:
    """Each text as the model reads it, after the tokenizer's opening marker."""
    return bundled_splitter().texts(texts, PREMISE_PIECES, PREMISE_PIECES + 1)


def chances(pairs: Iterable[tuple[Pieces, Pieces]]) -> Floats:
    """The network's outputs for each premise and hypothesis. No row depends on another."""
    rows = [
        [*premise, _SEPARATOR, *hypothesis[1 : 1 + HYPOTHESIS_PIECES], _SEPARATOR]
        for premise, hypothesis in pairs
    ]
    found, batches, session = np.zeros((len(rows), 4), np.float32), batches_of(rows), _session()

    def run(ids: Ints) -> Floats:
        return session.run(None, {"input_ids": ids})[0]

    for (own, _), result in zip(batches, thread_map(run, (ids for _, ids in batches)), strict=True):
        found[own] = result
    return found


def contradicts(pairs: Sequence[tuple[str, str]]) -> Bools:
    """Whether each of two texts contradicts the other. One way alone is often just another case.

    The model cannot judge a text that it finds at odds with itself, as it does some long ones.
    """
    pieces = pieces_of([text for pair in pairs for text in pair])
    found = np.ones(len(pairs), bool)
    for premise, hypothesis in ((0, 1), (1, 0), (1, 1)):
        asked = ((pieces[at + premise], pieces[at + hypothesis]) for at in 2 * found.nonzero()[0])
        found[found] = (chances(asked)[:, CONTRADICTS] >= CONTRARY) == (premise != hypothesis)
    return found


def telling(wordings: Sequence[str]) -> Floats:
    """The chance that each is a whole clause which, read alone, tells a reader something."""
    nothing, *each = pieces_of(["", *wordings])
    return chances((nothing, own) for own in each)[:, TELLS]


@cache
def _session() -> Any:
    return onnx_session.session(NETWORK)
