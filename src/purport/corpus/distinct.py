"""A corpus as its distinct texts, in an order that the input's order cannot change."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import regex

from purport._runtime.arrays import Ints, Keys
from purport._runtime.unicode import normalized
from purport.concepts.content_words import keys_of
from purport.errors import InputError

_SURROGATE = regex.compile(r"\p{Surrogate}")


@dataclass(frozen=True)
class Distinct:
    texts: list[str]
    """Canonical, in the order of their keys, so that any leading part is a fair sample."""
    keys: Keys
    row: Ints
    """For each text given, its place in `texts`, or -1 if it is empty or missing."""

    @property
    def copies(self) -> Ints:
        """How many of the texts given are each distinct one."""
        return np.bincount(self.row[self.row >= 0])

    def spread(self, values: np.ndarray, missing: float) -> np.ndarray:
        """From one value for each distinct text to one for each text given."""
        return np.append(values, [missing])[self.row]


def canonical(text: str) -> str:
    """The text as it is analysed: composed accents, Unix line ends, no space around it."""
    if not text.isascii():
        text = normalized(_SURROGATE.sub("\ufffd", text))
    return text.replace("\r\n", "\n").replace("\r", "\n").strip()


def checked(texts: Iterable[Any]) -> list[str | None]:
    """Any iterable of strings as a list, with None for each missing value."""
    if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        raise InputError(
            f"Expected several texts, not one {type(texts).__name__}. Pass a list of strings."
        )
    if hasattr(texts, "columns") or isinstance(texts, dict):
        raise InputError("Expected texts, not a whole table. Pass its column of text.")
    found: list[str | None] = []
    for position, text in enumerate(texts):
        if isinstance(text, str):
            found.append(text)
        elif missing(text):
            found.append(None)
        else:
            raise InputError(
                f"Text {position} is of type {type(text).__name__}, not a string. "
                "Pass strings, with None for a missing one."
            )
    return found


def distinct(texts: Iterable[str | None]) -> Distinct:
    cleaned = [canonical(text or "") for text in texts]
    present = np.flatnonzero([bool(text) for text in cleaned])
    keys, first, place = np.unique(keys_of(cleaned)[present], True, True)
    row = np.full(len(cleaned), -1)
    row[present] = place
    return Distinct([cleaned[at] for at in present[first].tolist()], keys, row)


def missing(value: object) -> bool:
    if isinstance(value, float | np.floating):
        return math.isnan(value)
    return value is None or type(value).__name__ == "NAType"  # pandas's, without importing it
