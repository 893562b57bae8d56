"""A batch of texts as tokens, sentences and documents."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import regex

from purport._runtime.arrays import Bools, Ints, bounds_of, segment_ids
from purport._runtime.serialise import tagged
from purport.text.sentences import find_sentences
from purport.text.tokenizer import code_points, find_words, intern_forms

_OTHER_LETTER = regex.compile(r"(?V1)[\p{L}--\p{Latin}]")


@tagged("tokens")
@dataclass(frozen=True)
class Tokens:
    """The tokens of a batch of texts, in order."""

    forms: list[str]  # the distinct tokens as written, in NFC
    form: Ints  # each token's index in `forms`
    start: Ints  # each token's character offsets in its own text
    end: Ints
    sentences: Ints  # token bounds; no sentence is empty
    documents: Ints  # sentence bounds; a blank text has no sentence


def tokenize(texts: Sequence[str]) -> Tokens:
    """Cut texts into sentences and tokens. A text's tokens depend on that text alone."""
    joined = "\n".join(texts)
    points = code_points(joined)
    offsets = bounds_of([len(text) + 1 for text in texts])
    forms, form, start, end = find_words(joined, points)
    document = segment_ids(np.searchsorted(start, offsets))
    keep, opens = find_sentences(points, forms, form, start, end, document)
    if not keep.all():
        form, start, end, document = form[keep], start[keep], end[keep], document[keep]
        used = np.bincount(form, minlength=len(forms)) > 0
        forms = [forms[index] for index in np.flatnonzero(used).tolist()]
        form = (np.cumsum(used, dtype=np.int32) - 1)[form]
    first = np.flatnonzero(opens)
    origin = offsets[document]
    return Tokens(
        forms=forms,
        form=form,
        start=(start - origin).astype(np.int32),
        end=(end - origin).astype(np.int32),
        sentences=np.append(first, len(form)),
        documents=np.searchsorted(document[first], np.arange(len(texts) + 1)),
    )


def from_words(sentences: Sequence[Sequence[str]]) -> Tokens:
    """Given words as one document, whose text is all the words joined by spaces.

    A sentence without words is left out.
    """
    words = [word for sentence in sentences for word in sentence]
    forms, form = intern_forms(words)
    offsets = bounds_of([len(word) + 1 for word in words]).astype(np.int32)
    bounds = bounds_of([len(sentence) for sentence in sentences if len(sentence)])
    return Tokens(forms, form, offsets[:-1], offsets[1:] - 1, bounds, bounds_of([len(bounds) - 1]))


def lowered(text: str) -> str:
    """In lower case, with every character where it was: a dotted capital I would become two."""
    return text.replace("İ", "I").lower()


def in_other_script(words: Sequence[str]) -> Bools:
    """Which words start with a letter that is not Latin."""
    return np.array(
        [not word.isascii() and bool(_OTHER_LETTER.match(word)) for word in words], bool
    )
