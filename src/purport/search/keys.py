"""What a query can match: the root of each word, and each code or address as a whole."""

from dataclasses import dataclass
from itertools import chain

import numpy as np
import regex
from scipy import sparse

from purport._runtime.arrays import Ints, Keys, bounds_of, segment_ids
from purport.concepts.analysis import Analysis
from purport.concepts.content_words import keys_of
from purport.concepts.counts import tally
from purport.language import ENGLISH, Language
from purport.text import UNSPACED, mentions

# Letters and digits joined by signs, as in ORD-2291/7, ERR_TIMED_OUT or ann@example.com.
JOINED = regex.compile(r"[\p{L}\p{M}\p{N}]++(?:[-_.:/\\@+=?&%#~]{1,3}+[\p{L}\p{M}\p{N}]++)*+")
_ADDRESS_JOINTS = regex.compile(r"^\w+://(?:www\.)?|^www\.|[/@:?=&#]+")
_PAIR = regex.compile(f"[{UNSPACED}]{{2}}")
# Room for a long address or a SHA-512 in hex. Anything longer is encoded data.
LONGEST_CODE = 300


@dataclass(frozen=True)
class Spellings:
    """The words and codes of a batch, one entry for each time that one is used."""

    forms: list[str]
    form: Ints
    document: Ints


def root_keys(forms: list[str], language: Language = ENGLISH) -> Keys:
    """One key for all the inflections of a word."""
    return keys_of(language.stems(language.lexicon.roots(forms)))


def codes(text: str, language: Language = ENGLISH) -> list[str]:
    """In lower case, what a text's words do not cover: codes, @mentions, addresses, and
    the pairs of letters in a script without spaces."""
    odd = [chunk for chunk in text.split() if not chunk[:-1].isalpha()]
    found = mentions(text)
    if language.codes != ENGLISH.codes and not text.isascii():
        # A query may be cut into words otherwise than a text, but their pairs of letters match.
        found += _PAIR.findall(text, overlapped=True)
    for code in JOINED.findall(" ".join(odd).lower()):
        if len(code) > LONGEST_CODE or code.replace("-", "").isalpha():
            continue
        if code.isalnum():
            found += [] if language.content_words(code) else [code]
        elif "@" in code or "://" in code or code.startswith("www."):
            parts = filter(None, _ADDRESS_JOINTS.split(code))
            found += [code, *(part for part in parts if language.content_words(part))]
        elif language.content_words(code) != [code]:
            found.append(code)
    return found


def spellings(analysis: Analysis) -> Spellings:
    words, language = analysis.words, analysis.language
    found = [codes(text, language) for text in analysis.texts]
    bounds = bounds_of([len(each) for each in found])
    return Spellings(
        forms=[*words.forms, *chain.from_iterable(found)],
        form=np.append(words.form, len(words.forms) + np.arange(bounds[-1])),
        document=np.append(words.document, segment_ids(bounds)),
    )


def count_keys(analysis: Analysis) -> tuple[Keys, sparse.csr_array]:
    used = spellings(analysis)
    keys, column = np.unique(root_keys(used.forms, analysis.language), return_inverse=True)
    return keys, tally(used.document, column[used.form], (len(analysis), len(keys)))
