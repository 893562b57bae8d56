"""What a query can match: the root of each word, and each code or address as a whole."""

from collections.abc import Iterator

import numpy as np
import regex
from scipy import sparse

from purport import wordnet
from purport.arrays import Keys
from purport.concepts.analysis import Analysis
from purport.concepts.counts import tally
from purport.concepts.words import keys_of, stems

# Letters and digits joined by signs, as in ORD-2291/7, ERR_TIMED_OUT or ann@example.com.
_JOINED = regex.compile(r"(?<![^\W_])[^\W_]++(?:[-_.:/\\@+=?&%#~]{1,3}+[^\W_]++)++")
_PLAIN = regex.compile(r"[\p{L}\p{M}-]+")


def root_keys(forms: list[str]) -> Keys:
    """One key for all the inflections of a word."""
    return keys_of(stems(wordnet.roots(forms)))


def codes(text: str) -> Iterator[tuple[str, int, int]]:
    """Each code or address in a text, in lower case, with its start and end."""
    for match in _JOINED.finditer(text):
        if not _PLAIN.fullmatch(match[0]):
            yield match[0].lower(), match.start(), match.end()


def count_keys(analysis: Analysis) -> tuple[Keys, sparse.csr_array]:
    words = analysis.words
    found = [[code for code, _, _ in codes(text)] for text in analysis.texts]
    code_keys = keys_of(f" {code}" for each in found for code in each)
    keys, column = np.unique(np.append(root_keys(words.forms), code_keys), return_inverse=True)
    rows = np.append(words.document, np.repeat(np.arange(len(found)), list(map(len, found))))
    columns = np.append(column[words.form], column[len(words.forms) :])
    return keys, tally(rows, columns, (len(analysis), len(keys)))
