"""Unicode normalisation whose time does not grow with the square of a run of combining marks."""

import re
import unicodedata
from itertools import groupby
from typing import Literal

# No language stacks 30 marks on a letter (UAX #15). The two half-width kana voicing signs are the
# only word characters that decompose to a leading mark.
_LONG_RUN = re.compile(r"(?:[^\x00-\u02ff\w]|[\uff9e\uff9f]){31,}")

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"
"""The inside of a character class, for the regex module."""


def normalized(text: str, form: Literal["NFC", "NFKC"] = "NFC") -> str:
    """The same as `unicodedata.normalize`, which orders marks by an insertion sort."""

    def ordered(run: re.Match[str]) -> str:
        decomposed: Literal["NFD", "NFKD"] = "NFD" if form == "NFC" else "NFKD"
        characters = "".join(unicodedata.normalize(decomposed, each) for each in run[0])
        groups = groupby(characters, lambda each: unicodedata.combining(each) > 0)
        return "".join("".join(sorted(group, key=unicodedata.combining)) for _, group in groups)

    return text if text.isascii() else unicodedata.normalize(form, _LONG_RUN.sub(ordered, text))
