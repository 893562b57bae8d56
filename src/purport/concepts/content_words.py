"""The words that carry concepts: tokens less stop words, punctuation and addresses."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np
from xxhash import xxh3_64_intdigest

from purport._runtime.arrays import Bools, Ints, Keys, bounds_of, ranges, segment_ids
from purport._runtime.serialise import tagged
from purport.language import Language
from purport.language.codes import function_words
from purport.text import Tokens

# A text of fewer words, such as a query, does not show whether "war" is English or German.
TELLING_WORDS = 3


@tagged("words")
@dataclass(frozen=True)
class Words:
    """The content words of a batch, in text order. Sentences are numbered as in its `Tokens`."""

    forms: list[str]
    """The distinct words, in lower case."""
    form: Ints
    token: Ints
    """The token that each word stands in."""
    sentences: Ints
    """Bounds of each sentence's words; a sentence may have none."""
    documents: Ints
    """Bounds of each document's sentences."""

    @cached_property
    def sentence(self) -> Ints:
        """The sentence that each word stands in."""
        return segment_ids(self.sentences)

    @cached_property
    def document(self) -> Ints:
        """The document that each word stands in."""
        return segment_ids(self.sentences[self.documents])

    @cached_property
    def numeric(self) -> Bools:
        """Which of `forms` start with a digit."""
        return np.array([form[0].isdigit() for form in self.forms], bool)

    def where(self, kept: Bools) -> "Words":
        """Only these words, and only their forms."""
        used = np.bincount(self.form[kept], minlength=len(self.forms)) > 0
        return replace(
            self,
            forms=list(compress(self.forms, used)),
            form=bounds_of(used)[self.form[kept]].astype(self.form.dtype),
            token=self.token[kept],
            sentences=bounds_of(kept)[self.sentences],
        )


def words_of(tokens: Tokens, language: Language, ignored: Collection[str] = ()) -> Words:
    """The content words among `tokens`, less those that have the stem of an `ignored` word."""
    split = list(map(language.content_words, tokens.forms))
    if ignored:
        stopped = set(language.stems([w for each in ignored for w in language.content_words(each)]))
        forms = list({part for parts in split for part in parts})
        stem = dict(zip(forms, language.stems(forms), strict=True))
        split = [[part for part in parts if stem[part] not in stopped] for parts in split]
    numbers: dict[str, int] = {}
    parts = [numbers.setdefault(part, len(numbers)) for parts in split for part in parts]
    bounds = bounds_of([len(parts) for parts in split])
    first, last = bounds[:-1][tokens.form], bounds[1:][tokens.form]
    before = bounds_of(last - first)
    return Words(
        forms=list(numbers),
        form=np.array(parts, np.int32)[ranges(first, last)],
        token=segment_ids(before),
        sentences=before[tokens.sentences],
        documents=tokens.documents,
    )


def without_function_words(words: Words, codes: Sequence[str], language: Ints) -> Words:
    """Less the function words of each document's own `language`, an index in `codes`."""
    listed = np.array(
        [[form in function_words(code) for form in words.forms] for code in codes], bool
    )
    telling = np.bincount(words.document)[words.document] >= TELLING_WORDS
    return words.where(~(listed[language[words.document], words.form] & telling))


def keys_of(strings: Iterable[str]) -> Keys:
    """A 64-bit key for each string, the same in every batch and on every machine.

    A phrase's key is the sum of its words' keys, so the same words in any order match.
    """
    return np.fromiter((xxh3_64_intdigest(string.encode()) for string in strings), np.uint64)
