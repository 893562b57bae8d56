"""Clauses: who did what, and whether it is denied, as offsets and keys that hold no text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from enum import IntFlag, auto
from functools import cached_property

import numpy as np

from purport._runtime.arrays import Bools, Ints, bounds_of, ranges, segment_ids
from purport._runtime.serialise import tagged
from purport.concepts.content_words import keys_of
from purport.text import unwrap


class Trait(IntFlag):
    """What is known of a clause, beside its words."""

    DENIED = auto()
    WHOLE = auto()
    """Its span reads as a sentence, and means alone what it means where it stands."""
    QUESTION = auto()
    UNREAL = auto()
    """The writer does not say that it is so: it is only wished, commanded, supposed, planned or
    asked, or is a condition or its consequence. "I can't log in" and "why is it late?" are real."""
    MATRIX = auto()
    """A matrix clause, which only introduces another: "the company said", "the app failed"."""
    VAGUE = auto()
    """Its subject or object stands for something said elsewhere: "it helps them"."""
    VERBLESS = auto()
    FOREIGN = auto()
    NO_WHO = auto()
    """Its `who` is nobody or nothing."""
    NO_WHAT = auto()
    """Its `what` is nothing or nobody: "they did nothing", "I didn't get anything"."""


@tagged("clauses")
@dataclass(frozen=True)
class Clauses:
    """The clauses and words of some texts, in order. Each text's depend on that text alone.

    A span is a row of two character offsets in `unwrap` of its text, or zeros if it is absent.
    A key stands for a root form (see `root_keys`), and 0 for none.
    """

    bounds: Ints
    """Each text's bounds in the arrays from `sentence` to `traits`."""
    sentence: Ints
    span: Ints
    """The clause, less its asides and the clauses that give its reason or condition."""
    predicate: Ints
    """The part of `span` from the auxiliaries to the head of the object."""
    who: Ints
    """The agent, or the subject of an active verb that has none."""
    what: Ints
    """The thing acted on, or described."""
    complement: Ints
    """A second object, or what a copula says of its subject."""
    verb: Ints
    """The verb's key."""
    heads: Ints
    """The keys of the head words of `who`, `what` and `complement`. The last may also be that
    of a recipient or source, which has no span: "sent it to the bank"."""
    traits: Ints
    word_bounds: Ints
    """Each text's bounds in the next two arrays: its content words, verbs and pronouns."""
    word: Ints
    word_start: Ints
    function_bounds: Ints
    """Each text's bounds in the next two arrays: its other words, keyed as they are spelt."""
    function_word: Ints
    function_start: Ints
    message: Ints
    """For each text, the span of it that `unwrap` gives, or -1s if that is no one known span."""

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @cached_property
    def text(self) -> Ints:
        """The text that each clause stands in."""
        return segment_ids(self.bounds)

    @cached_property
    def opens(self) -> Bools:
        """Which clauses are the first of their sentence."""
        return np.diff(self.text << 32 | self.sentence[:, 0], prepend=-1) != 0

    @cached_property
    def word_text(self) -> Ints:
        """The text that each word stands in."""
        return segment_ids(self.word_bounds)

    @cached_property
    def _word_places(self) -> Ints:
        return self.word_text << 32 | self.word_start

    def has(self, traits: Trait) -> Bools:
        """Which clauses have any of these traits."""
        return self.traits & int(traits) > 0

    def words_in(self, clauses: Ints, spans: Ints) -> tuple[Ints, Ints]:
        """For each word in a span of each clause: which of `clauses` holds it, and its place."""
        first, last = np.searchsorted(self._word_places, self.text[clauses] << 32 | spans.T)
        return np.repeat(np.arange(len(clauses)), last - first), ranges(first, last)

    def hold(self, clauses: Ints, spans: Ints, keys: Ints) -> Bools:
        """Which clauses have a word of any kind with one of these keys, each in its span."""
        bounds, held = self.text[clauses] << 32 | spans.T, np.zeros(len(clauses), bool)
        for own, words, starts in (
            (self.word_bounds, self.word, self.word_start),
            (self.function_bounds, self.function_word, self.function_start),
        ):
            at = np.flatnonzero(np.isin(words, keys))
            places = (np.searchsorted(own, at, "right") - 1) << 32 | starts[at]
            held |= np.subtract(*np.searchsorted(places, bounds)) < 0
        return held

    def messages(self, texts: Sequence[str]) -> list[str]:
        """`unwrap` of each of their texts."""
        spans = zip(texts, self.message.tolist(), strict=True)
        return [text[start:end] if start >= 0 else unwrap(text) for text, (start, end) in spans]

    def take(self, texts: Ints) -> "Clauses":
        """The clauses of some of the texts, in the order given."""
        texts, taken = np.asarray(texts, np.int64), {}
        for name in _FIELDS:
            array = getattr(self, name)
            if name.endswith("bounds"):
                rows = ranges(array[texts], array[texts + 1])
                taken[name] = bounds_of(array[texts + 1] - array[texts])
            else:
                taken[name] = array[texts if name == "message" else rows]
        return Clauses(**taken)

    def where(self, kept: Bools) -> "Clauses":
        """The same texts and words, with only some of the clauses."""
        own = _FIELDS[1 : _FIELDS.index("word_bounds")]
        arrays = {name: getattr(self, name)[kept] for name in own}
        return replace(self, bounds=bounds_of(kept)[self.bounds], **arrays)


_FIELDS = [each.name for each in fields(Clauses)]


def joined(parts: Sequence[Clauses]) -> Clauses:
    """The clauses of one batch of texts or more, one batch after another."""

    def together(name: str) -> Ints:
        arrays = [getattr(part, name) for part in parts]
        if name.endswith("bounds"):
            return bounds_of(np.concatenate([np.diff(each) for each in arrays]))
        return np.concatenate(arrays)

    return parts[0] if len(parts) == 1 else Clauses(*map(together, _FIELDS))


def root_keys(roots: Iterable[str]) -> Ints:
    """A 32-bit key for each root form, never 0."""
    return np.maximum(keys_of(roots).astype(np.uint32), 1)
