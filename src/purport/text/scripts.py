"""Writing systems that the English models cannot read, or that put no spaces between words."""

from collections.abc import Sequence

import numpy as np
import regex

from purport.arrays import Bools

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"
"""The inside of a character class."""

_OTHER_LETTER = regex.compile(r"(?V1)[\p{L}--\p{Latin}]")


def in_other_script(words: Sequence[str]) -> Bools:
    """Which words start with a letter that is not Latin."""
    return np.array(
        [not word.isascii() and bool(_OTHER_LETTER.match(word)) for word in words], bool
    )
