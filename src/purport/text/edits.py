"""Replacements in a text, and the way back from the result to the text's own offsets."""

from typing import NamedTuple

import numpy as np

from purport._runtime.arrays import Ints


class Replacement(NamedTuple):
    """The characters from `start` up to `end` become `new`. Lists of edits are in text order."""

    start: int
    end: int
    new: str = ""


def edited(text: str, edits: list[Replacement]) -> str:
    parts: list[str] = []
    at = 0
    for start, end, new in edits:
        parts += text[at:start], new
        at = end
    return "".join([*parts, text[at:]])


def edited_spans(spans: Ints, edits: list[Replacement]) -> Ints:
    """`edited`, for a start and end a character. A new character spans all that it replaced."""
    parts: list[Ints] = []
    at = 0
    for start, end, new in edits:
        parts += spans[at:start], np.full((len(new), 2), (spans[start, 0], spans[end - 1, 1]))
        at = end
    return np.concatenate([*parts, spans[at:]])
