"""Tone: how negative or positive a text is, by a small network on the bundled encoder."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress
from pathlib import Path
from typing import Literal

import numpy as np

from purport import encoder
from purport._runtime.arrays import Bools, Floats, Ints, bounds_of, ranges, segment_ids, unit
from purport._runtime.parallel import blocks, one_blas_thread
from purport.clauses.negation import NEGATORS
from purport.corpus.distinct import checked, distinct
from purport.language import ENGLISH
from purport.language.detection import are_english, codes_of, collection_codes
from purport.settings import AUTO
from purport.text import blank_addresses, unwrap

Tone = Literal["negative", "neutral", "positive"]

WEIGHTS = Path(__file__).parent / "data" / "tone" / "head.npz"
# A score is the chance of positive less that of negative. The labels part its range in three.
NEUTRAL = 1 / 3
# A longer text is judged by this many sentences, spread evenly over it,
SENTENCES = 32
# and a sentence by its first tokens.
TOKENS = 64
# No sentence counts as surer than this.
SUREST = 0.99
# Texts read at a time, which bounds the memory.
BLOCK = 512

# The network was trained with these and with `NEGATORS`: to change them, train it again.
_CONTRASTS = frozenset("but however".split())
_BREAKS = _CONTRASTS | frozenset(", ; : . ! ? ( ) - -- and".split())
_SCOPE = 5


def tone(texts: Iterable[str | None], *, language: str = AUTO) -> Floats:
    """How negative or positive each English text is.

    Praise is positive, a complaint or bad news is negative, and a plain question or fact is
    near 0. A text's sentences add up, so several mild complaints make a strong one.

    Parameters
    ----------
    texts : iterable of str or None
        Any number of texts, of any length.
    language : str
        The languages that the texts are in, such as "de,en", or "auto" to tell them from the
        texts. It decides for a text that is too short to show its own.

    Returns
    -------
    numpy.ndarray
        A number from -1 (negative) to 1 (positive) for each text. A text that is empty, missing
        or in another language gets NaN.

    Examples
    --------
    >>> tone_labels(tone(["Lovely staff!", "My card has not arrived.", "Do you sell stamps?"]))
    ['positive', 'negative', 'neutral']
    """
    corpus = distinct(checked(texts))
    messages = list(map(unwrap, corpus.texts))
    codes = collection_codes(messages) if language == AUTO else codes_of(language)
    english = np.array(are_english(messages, codes), bool)
    scores = np.full(len(english), np.nan)
    scores[english] = english_tone(list(compress(corpus.texts, english)))
    return corpus.spread(scores, np.nan)


def english_tone(texts: Sequence[str]) -> Floats:
    """`tone`, of texts that are known to be English."""
    corpus = distinct(texts)
    weights, valence = _model()
    scores = np.zeros(len(corpus.texts))
    with one_blas_thread():
        for block in blocks(len(corpus.texts), BLOCK):
            sentences = read_sentences(corpus.texts[block], valence)
            each = _scores(sentences, weights).clip(-SUREST, SUREST)
            # Sentences with a tone add up, by Stouffer's method. The others are only averaged.
            count = np.bincount(sentences.text)[sentences.text]
            shares = np.arctanh(each) / np.where(abs(each) > NEUTRAL, count**0.5, count)
            scores[block] = np.tanh(np.bincount(sentences.text, shares, len(scores[block])))
    return corpus.spread(scores, np.nan)


def tone_labels(scores: Iterable[float]) -> list[Tone]:
    """The word for each of the numbers that `tone` gives.

    Parameters
    ----------
    scores : iterable of float
        Numbers from -1 to 1. For a group of texts, give their mean.

    Returns
    -------
    list of str
        "negative" below -1/3, "positive" above 1/3, and otherwise "neutral", as for NaN.
    """
    return [
        "negative" if score < -NEUTRAL else "positive" if score > NEUTRAL else "neutral"
        for score in scores
    ]


@dataclass(frozen=True)
class Sentences:
    """The network's input. Training reads it too."""

    text: Ints
    """The text that each sentence stands in."""
    vectors: Floats
    """Each sentence's, by the encoder."""
    bounds: Ints
    """Of each sentence's tokens in `word` and `flags`."""
    word: Ints
    flags: Floats
    """Whether each token is negated, before its sentence's last "but", and after it."""
    words: Floats
    """A row for each distinct word: its unit static vector, then its positive and its negative
    valence in the lexicon."""
    readable: Bools
    """Which sentences have a word that the vectors know."""


def read_sentences(texts: Sequence[str], valence: Mapping[str, float]) -> Sentences:
    texts = [blank_addresses(unwrap(text)) for text in texts]
    tokens = ENGLISH.tokenize(texts)
    counts = np.diff(tokens.documents)
    read = np.minimum(counts, SENTENCES)
    text = segment_ids(bounds_of(read))
    rank = ranges(np.zeros_like(read), read)
    sentence = tokens.documents[text] + rank * (counts[text] - 1) // np.maximum(read[text] - 1, 1)
    first = tokens.sentences[sentence]
    last = np.minimum(tokens.sentences[sentence + 1], first + TOKENS)
    spans = zip(
        text.tolist(), tokens.start[first].tolist(), tokens.end[last - 1].tolist(), strict=True
    )
    vectors = encoder.load(encoder.DEFAULT).encode([texts[at][a:b] for at, a, b in spans])

    used, word = np.unique(tokens.form[ranges(first, last)], return_inverse=True)
    forms = [tokens.forms[at].lower().replace("’", "'") for at in used.tolist()]
    static = unit(ENGLISH.word_vectors(forms))
    rated = np.array([valence.get(form, 0) for form in forms], np.float32)
    known = static.any(axis=1) & np.array([form[0].isalpha() for form in forms], bool)
    bounds = bounds_of(last - first)
    return Sentences(
        text=text,
        vectors=vectors,
        bounds=bounds,
        word=word,
        flags=_flags(forms, word, bounds),
        words=np.column_stack([static, rated.clip(0), (-rated).clip(0)]),
        readable=np.bincount(segment_ids(bounds), known[word], len(text)) > 0,
    )


def _flags(forms: list[str], word: Ints, bounds: Ints) -> Floats:
    at, sentence = np.arange(len(word)), segment_ids(bounds)
    negator, contrast, pause = (
        # The last such token up to each one.
        np.maximum.accumulate(np.where(np.array([f in kind for f in forms], bool)[word], at, -1))
        for kind in (NEGATORS, _CONTRASTS, _BREAKS)
    )
    start, turn = bounds[sentence], contrast[bounds[sentence + 1] - 1]
    negated = (negator >= start) & (negator > pause) & (at - negator <= _SCOPE)
    return np.column_stack([negated, at < turn, (turn >= start) & (at > turn)]).astype(np.float32)


def _scores(sentences: Sentences, weights: Mapping[str, Floats]) -> Floats:
    """Each sentence's chance of having a tone, times how far it leans to positive."""
    tokens = (sentences.words @ weights["words"])[sentences.word] + sentences.flags @ weights[
        "flags"
    ]
    tokens = np.maximum(tokens + weights["token_bias"], 0)
    starts, lengths = sentences.bounds[:-1], np.diff(sentences.bounds)[:, None]
    pooled = [np.add.reduceat(tokens, starts) / lengths**0.5, np.maximum.reduceat(tokens, starts)]
    hidden = np.hstack([sentences.vectors, *pooled]) @ weights["hidden"] + weights["hidden_bias"]
    polarity, strength = (np.maximum(hidden, 0) @ weights["output"] + weights["output_bias"]).T
    return np.tanh(polarity / 2) * (1 + np.tanh(strength / 2)) / 2 * sentences.readable


@cache
def _model() -> tuple[dict[str, Floats], dict[str, float]]:
    """The network's weights, and the lexicon's valence of each word, from -1 to 1."""
    with np.load(WEIGHTS) as file:
        arrays = dict(file)
    valence = dict(zip(arrays.pop("lexicon").tolist(), arrays.pop("valence").tolist(), strict=True))
    return {name: array.astype(np.float32) for name, array in arrays.items()}, valence
