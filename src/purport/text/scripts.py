"""Writing systems, and their case."""

from collections.abc import Sequence

import numpy as np
import regex

from purport._runtime.arrays import Bools

_OTHER_LETTER = regex.compile(r"(?V1)[\p{L}--\p{Latin}]")


def lowered(text: str) -> str:
    """In lower case, with every character where it was: a dotted capital I would become two."""
    return text.replace("İ", "I").lower()


def in_other_script(words: Sequence[str]) -> Bools:
    """Which words start with a letter that is not Latin."""
    return np.array(
        [not word.isascii() and bool(_OTHER_LETTER.match(word)) for word in words], bool
    )
