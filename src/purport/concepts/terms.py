"""Verb-argument structures, as runs of content words."""

from dataclasses import dataclass

import numpy as np

from purport._runtime.arrays import Bools, Ints, segment_ids
from purport.concepts.analysis import Analysis

WHOLE_SENTENCE = 255
"""The role of the one term of a sentence that has no verb, or was not labelled."""


@dataclass(frozen=True)
class Terms:
    """The verbs and arguments that hold a content word. Positions index the batch's `Words`."""

    start: Ints
    end: Ints
    structure: Ints
    """A number that the terms of one structure share."""
    role: Ints
    """An index in `roles.ROLES`, or `WHOLE_SENTENCE`."""


def terms_of(analysis: Analysis, sentences: Bools | None = None) -> Terms:
    """The terms of every sentence. With `sentences`, only these count as labelled.

    A sentence whose frames hold no content word is one structure of one term, so it is not lost.
    """
    words, frames = analysis.words, analysis.frames
    verbs = len(frames.predicate)
    start = np.searchsorted(words.token, np.concatenate([frames.predicate, frames.start]))
    end = np.searchsorted(words.token, np.concatenate([frames.predicate + 1, frames.end]))
    structure = np.concatenate([np.arange(verbs), segment_ids(frames.spans)])
    role = np.concatenate([np.zeros(verbs, np.uint8), frames.role])

    kept = np.flatnonzero(end > start)
    if sentences is not None:
        kept = kept[sentences[words.sentence[start[kept]]]]
    bare = np.diff(words.sentences) > 0
    bare[words.sentence[start[kept]]] = False
    whole = np.flatnonzero(bare)
    return Terms(
        start=np.concatenate([start[kept], words.sentences[whole]]),
        end=np.concatenate([end[kept], words.sentences[whole + 1]]),
        structure=np.concatenate([structure[kept], verbs + np.arange(len(whole))]),
        role=np.concatenate([role[kept], np.full(len(whole), WHOLE_SENTENCE, np.uint8)]),
    )
