"""A batch of texts as integer arrays, which every method, name and explanation reads."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce

import numpy as np

from purport.arrays import Bools, Ints, bounds_of, ranges
from purport.concepts.words import Words, words_of
from purport.parallel import blocks
from purport.roles import Frames, label
from purport.text import Tokens, tokenize
from purport.work import QUIET, Work

# About a second's work for the labeller.
BATCH_SENTENCES = 12_000


@dataclass(frozen=True)
class Analysis:
    """Texts with their tokens, content words, and the frames of the sentences labelled so far."""

    texts: Sequence[str]
    tokens: Tokens
    words: Words
    frames: Frames
    labelled: Bools
    """Which sentences the role labeller has read."""

    def __len__(self) -> int:
        return len(self.texts)

    def with_roles(self, sentences: Bools | None = None, work: Work = QUIET) -> "Analysis":
        """The analysis with these sentences labelled, or all. None is labelled twice."""
        wanted = ~self.labelled if sentences is None else sentences & ~self.labelled
        if not wanted.any():
            return self
        chosen = np.flatnonzero(wanted)
        batches = [chosen[block] for block in blocks(len(chosen), BATCH_SENTENCES)]
        found = work.map("Finding roles", partial(label, self.tokens), batches)
        frames = reduce(_joined, found, self.frames)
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
        return Analysis(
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


def analyse(texts: Sequence[str], stop_words: Collection[str] = ()) -> Analysis:
    """Sentences and words. Roles cost more, so `Analysis.with_roles` adds them on demand."""
    tokens = tokenize(texts)
    none = np.zeros(0, np.int64)
    frames = Frames(
        predicate=none,
        spans=np.zeros(1, np.int64),
        role=np.zeros(0, np.uint8),
        start=none,
        end=none,
        pos=np.zeros(len(tokens.form), np.uint8),
    )
    labelled = np.zeros(len(tokens.sentences) - 1, bool)
    return Analysis(texts, tokens, words_of(tokens, stop_words), frames, labelled)


def _used(forms: list[str], form: Ints) -> tuple[list[str], Ints]:
    used, renumbered = np.unique(form, return_inverse=True)
    return [forms[number] for number in used.tolist()], renumbered.astype(np.int32)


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


def _joined(old: Frames, new: Frames) -> Frames:
    """The frames of two sets of sentences of one batch."""
    both = Frames(
        predicate=np.concatenate([old.predicate, new.predicate]),
        spans=np.concatenate([old.spans, old.spans[-1] + new.spans[1:]]),
        role=np.concatenate([old.role, new.role]),
        start=np.concatenate([old.start, new.start]),
        end=np.concatenate([old.end, new.end]),
        pos=np.maximum(old.pos, new.pos),
    )
    return _picked(both, np.argsort(both.predicate), np.zeros_like(both.predicate))
