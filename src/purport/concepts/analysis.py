"""A batch of texts as integer arrays, which every method, name and explanation reads."""

import gc
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from purport._runtime.arrays import Bools, Floats, Ints, bounds_of, ranges
from purport._runtime.parallel import blocks
from purport._runtime.serialise import pack, tagged
from purport._runtime.work import QUIET, Work
from purport.concepts import children
from purport.concepts.content_words import Words, without_function_words, words_of
from purport.language import ENGLISH, Language
from purport.roles import Frames
from purport.text import Tokens, blank_addresses, unwrap
from purport.vocabulary.masking import blanked

# About a second's work for the labeller.
BATCH_SENTENCES = 12_000


@tagged("analysis")
@dataclass(frozen=True)
class Analysis:
    """Texts with their tokens, content words, and the frames of the sentences labelled so far."""

    texts: Sequence[str]
    """Without their wrapping. `text.source_spans` leads from their offsets to the originals'."""
    tokens: Tokens
    words: Words
    frames: Frames
    labelled: Bools
    """Which sentences the role labeller has read."""
    language: Language
    ignored: tuple[str, ...]
    """The user's own stop words, which `words` lacks."""
    unmasked: Sequence[str] | None = None
    """If names were blanked in `texts`, the texts with them."""
    supplied: Floats | None = None
    """The user's own embedding of each text, on its way to the method."""
    skimmed: bool = False
    """Whether the default method is to run neither the labeller nor the encoder."""

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def lengths(self) -> Ints:
        """The tokens in each text."""
        return np.diff(self.tokens.sentences[self.tokens.documents])

    def with_roles(self, sentences: Bools | None = None, work: Work = QUIET) -> "Analysis":
        """The analysis with these sentences labelled, or all. None is labelled twice."""
        wanted = ~self.labelled if sentences is None else sentences & ~self.labelled
        if not wanted.any():
            return self
        chosen = np.flatnonzero(wanted)
        batches = [chosen[block] for block in blocks(len(chosen), BATCH_SENTENCES)]
        alone = [_alone(self.tokens, each) for each in batches]
        found = work.map("Finding roles", self.language.label, alone)
        parts, pos = [self.frames], self.frames.pos.copy()
        for frames, batch in zip(found, batches, strict=True):
            token = _tokens_in(self.tokens, batch)
            pos[token] = frames.pos
            shift = token[frames.predicate] - frames.predicate
            parts.append(_picked(frames, np.arange(len(shift)), shift))
        frames = _together(parts, [0] * len(parts), pos)
        frames = _picked(frames, np.argsort(frames.predicate), np.zeros_like(frames.predicate))
        return replace(self, frames=frames, labelled=self.labelled | wanted)

    def take(self, documents: Ints) -> "Analysis":
        """The analysis of some of the documents, in the order given."""
        tokens, words, frames = self.tokens, self.words, self.frames
        first, last = tokens.documents[documents], tokens.documents[documents + 1]
        sentence = ranges(first, last)
        start, end = tokens.sentences[first], tokens.sentences[last]
        token = ranges(start, end)
        shift = bounds_of(end - start)[:-1] - start

        word_start, word_end = words.sentences[first], words.sentences[last]
        word = ranges(word_start, word_end)
        frame_start, frame_end = np.searchsorted(frames.predicate, [start, end])
        return replace(
            self,
            texts=[self.texts[document] for document in documents],
            tokens=Tokens(
                *_used(tokens.forms, tokens.form[token]),
                start=tokens.start[token],
                end=tokens.end[token],
                sentences=bounds_of(np.diff(tokens.sentences)[sentence]),
                documents=bounds_of(last - first),
            ),
            words=Words(
                *_used(words.forms, words.form[word]),
                token=words.token[word] + np.repeat(shift, word_end - word_start),
                sentences=bounds_of(np.diff(words.sentences)[sentence]),
                documents=bounds_of(last - first),
            ),
            frames=_picked(
                replace(frames, pos=frames.pos[token]),
                ranges(frame_start, frame_end),
                np.repeat(shift, frame_end - frame_start),
            ),
            labelled=self.labelled[sentence],
        )

    def quote(self, document: int, first: int, last: int) -> str:
        """The text of a document from token `first` up to, not including, token `last`."""
        return self.texts[document][self.tokens.start[first] : self.tokens.end[last - 1]]


def analyse(
    texts: Sequence[str],
    stop_words: Collection[str] = (),
    language: Language = ENGLISH,
    masked: tuple[str, ...] = (),
) -> Analysis:
    """Sentences and words. Roles cost more, so `Analysis.with_roles` adds them on demand."""
    if language != ENGLISH or masked or not children.wanted(texts):
        return _analyse(texts, stop_words, language, masked)
    here = partial(_analyse, stop_words=stop_words)
    return joined(children.shared(texts, here, stop_words=tuple(stop_words)))


def packed_analysis(texts: list[str], stop_words: list[str]) -> bytes:
    """A child's part of `analyse`."""
    gc.disable()
    return pack(_analyse(texts, stop_words))


def _analyse(
    texts: Sequence[str],
    stop_words: Collection[str],
    language: Language = ENGLISH,
    masked: tuple[str, ...] = (),
) -> Analysis:
    texts = [unwrap(text) for text in texts]
    tokens = language.tokenize([blank_addresses(text) for text in texts])
    unmasked = texts if masked else None
    if masked:
        texts = blanked(texts, tokens, masked)
        tokens = language.tokenize([blank_addresses(text) for text in texts])
    frames = Frames.none(len(tokens.form))
    labelled = np.zeros(len(tokens.sentences) - 1, bool)
    words = words_of(tokens, language, stop_words)
    if language.codes[1:]:
        words = without_function_words(words, language.codes, language.identify(texts))
    return Analysis(texts, tokens, words, frames, labelled, language, tuple(stop_words), unmasked)


def joined(analyses: Sequence[Analysis]) -> Analysis:
    """The analysis of several batches' texts, one batch after another."""
    if len(analyses) == 1:
        return analyses[0]
    tokens, words = [each.tokens for each in analyses], [each.words for each in analyses]
    shifts = bounds_of([len(each.form) for each in tokens])[:-1].tolist()
    documents = _chained([each.documents for each in tokens])
    pos = np.concatenate([each.frames.pos for each in analyses])
    return replace(
        analyses[0],
        texts=[text for each in analyses for text in each.texts],
        tokens=Tokens(
            *_merged(tokens),
            start=np.concatenate([each.start for each in tokens]),
            end=np.concatenate([each.end for each in tokens]),
            sentences=_chained([each.sentences for each in tokens]),
            documents=documents,
        ),
        words=Words(
            *_merged(words),
            token=_shifted([each.token for each in words], shifts),
            sentences=_chained([each.sentences for each in words]),
            documents=documents,
        ),
        frames=_together([each.frames for each in analyses], shifts, pos),
        labelled=np.concatenate([each.labelled for each in analyses]),
    )


def _tokens_in(tokens: Tokens, sentences: Ints) -> Ints:
    return ranges(tokens.sentences[sentences], tokens.sentences[sentences + 1])


def _alone(tokens: Tokens, sentences: Ints) -> Tokens:
    """These sentences as one document: all that a worker needs to label them."""
    token = _tokens_in(tokens, sentences)
    return Tokens(
        *_used(tokens.forms, tokens.form[token]),
        start=tokens.start[token],
        end=tokens.end[token],
        sentences=bounds_of(tokens.sentences[sentences + 1] - tokens.sentences[sentences]),
        documents=bounds_of([len(sentences)]),
    )


def _used(forms: list[str], form: Ints) -> tuple[list[str], Ints]:
    used = np.zeros(len(forms), bool)
    used[form] = True
    numbers = np.cumsum(used, dtype=np.int32) - 1
    return [forms[number] for number in np.flatnonzero(used).tolist()], numbers[form]


def _merged(parts: Sequence[Tokens | Words]) -> tuple[list[str], Ints]:
    numbers: dict[str, int] = {}
    renumbered = [
        np.array([numbers.setdefault(each, len(numbers)) for each in part.forms], np.int32)[
            part.form
        ]
        for part in parts
    ]
    return list(numbers), np.concatenate(renumbered)


def _chained(bounds: list[Ints]) -> Ints:
    return bounds_of(np.concatenate([np.diff(each) for each in bounds]))


def _shifted(positions: list[Ints], shifts: list[int]) -> Ints:
    return np.concatenate([each + shift for each, shift in zip(positions, shifts, strict=True)])


def _picked(frames: Frames, rows: Ints, shift: Ints) -> Frames:
    """Some of the frames, each moved along by its own number of tokens."""
    first, last = frames.spans[rows], frames.spans[rows + 1]
    span, span_shift = ranges(first, last), np.repeat(shift, last - first)
    return Frames(
        predicate=frames.predicate[rows] + shift,
        spans=bounds_of(last - first),
        role=frames.role[span],
        start=frames.start[span] + span_shift,
        end=frames.end[span] + span_shift,
        pos=frames.pos,
    )


def _together(parts: list[Frames], shifts: list[int], pos: Ints) -> Frames:
    """Several sets of frames as one, each set moved along by its own number of tokens."""
    return Frames(
        predicate=_shifted([each.predicate for each in parts], shifts),
        spans=_chained([each.spans for each in parts]),
        role=np.concatenate([each.role for each in parts]),
        start=_shifted([each.start for each in parts], shifts),
        end=_shifted([each.end for each in parts], shifts),
        pos=pos,
    )
