"""Texts that say nothing, such as "n/a" or "-". They are never a subject."""

from collections.abc import Sequence

import numpy as np

from purport._runtime.arrays import Bools

NO_ANSWER = "no answer"
_STOCK = frozenset("|na|none|nothing|nil|nocomment|nocomments|notapplicable".split("|"))
# No non-answer is longer.
LONGEST = 30


def are_non_answers(texts: Sequence[str]) -> Bools:
    found = (
        len(text) <= LONGEST and "".join(filter(str.isalnum, text.lower())) in _STOCK
        for text in texts
    )
    return np.fromiter(found, bool, len(texts))
