"""`lesk`: Banerjee and Pedersen's extended gloss overlap."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from purport._runtime.arrays import Floats, Ints, bounds_of, ranges, segment_ids, split_by_cost
from purport.wordnet.compiled import Ragged, column, pointer_mask, reduce_rows, rows
from purport.wordnet.encoding import GLOSS_STOP_WORDS, POINTERS

RELATED = tuple(kind for kind in POINTERS if kind not in ("entailment", "cause", "antonym"))

# Matches scored at a time: few enough to stay in the CPU's cache.
_MATCHES = 1 << 16
# A place in the text of all the glosses fits in this many bits.
_PLACE_BITS = 24


def lesk(a: Ints, b: Ints) -> Floats:
    """The overlaps of each gloss of `a`'s extended gloss with each of `b`'s, summed."""
    extended_a, extended_b = _extended(a), _extended(b)
    glosses_a, slots_a = np.unique(extended_a.items, return_inverse=True)
    glosses_b, slots_b = np.unique(extended_b.items, return_inverse=True)
    # For each of `glosses_b`, the synsets whose extended gloss holds it.
    users = Ragged(
        segment_ids(extended_b.bounds)[np.argsort(slots_b)], bounds_of(np.bincount(slots_b))
    )

    totals = np.zeros((len(glosses_a), len(b)), np.int32)
    for one, other, overlap in _overlaps(glosses_a, glosses_b):
        pair, user = users.places(other)
        np.add.at(totals.ravel(), one[pair] * len(b) + users.items[user], overlap[pair])
    scores = np.zeros((len(a), len(b)))
    return reduce_rows(np.add, lambda at: totals[slots_a[at]], np.diff(extended_a.bounds), scores)


def own_lesk(synsets: Ints) -> Floats:
    """`lesk` of each synset with itself."""
    extended = _extended(synsets)
    owner, scores = segment_ids(extended.bounds), np.zeros(len(synsets), np.int32)
    for one, _, overlap in _overlaps(extended.items, extended.items, owner):
        np.add.at(scores, owner[one], overlap)
    return scores.astype(np.float64)


def _extended(synsets: Ints) -> Ragged:
    """For each synset, itself and those related to it, once each."""
    owner, places = rows("pointers").places(synsets)
    keep = _is_related()[column("pointer_kinds")[places]]
    related = owner[keep] << 32 | rows("pointers").items[places[keep]]
    pairs = np.sort(np.append(related, np.arange(len(synsets)) << 32 | synsets))
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    return Ragged(pairs & 0xFFFFFFFF, bounds_of(np.bincount(pairs >> 32)))


@cache
def _is_related() -> np.ndarray:
    return pointer_mask(RELATED)


@cache
def _text() -> Ragged:
    """The glosses' words, with -1 before each gloss and after the last."""
    words = rows("gloss_words")
    items = np.insert(words.items.astype(np.int32), words.bounds, -1)
    return Ragged(items, words.bounds + np.arange(len(words) + 1))


def _content_words(glosses: Ints, groups: Ints | None) -> tuple[Ints, Ints, Ints]:
    """For each word but the stop words: which gloss holds it, its place, and what it matches by."""
    gloss, place = _text().places(glosses)
    content = _text().items[place] >= len(GLOSS_STOP_WORDS)
    gloss, place = gloss[content], place[content]
    word = _text().items[place]
    return gloss, place, word if groups is None else groups[gloss] << 32 | word


def _overlaps(a: Ints, b: Ints, groups: Ints | None = None) -> Iterator[tuple[Ints, Ints, Ints]]:
    """In batches, the pairs of glosses that share a content word: positions in each, and overlap.

    With `groups`, which serve both lists, only glosses of one group are paired.
    """
    gloss_a, place_a, word_a = _content_words(a, groups)
    gloss_b, place_b, word_b = _content_words(b, groups)
    order = np.argsort(word_b)
    gloss_b, place_b, word_b = gloss_b[order], place_b[order], word_b[order]
    starts, ends = np.searchsorted(word_b, word_a), np.searchsorted(word_b, word_a, "right")
    counts, bounds = ends - starts, np.searchsorted(gloss_a, np.arange(len(a) + 1))
    costs = np.diff(bounds_of(counts)[bounds])
    for batch in filter(len, split_by_cost(np.arange(len(a)), costs, _MATCHES)):
        span = slice(bounds[batch[0]], bounds[batch[-1] + 1])
        one = np.repeat(np.arange(span.start, span.stop), counts[span])
        other = ranges(starts[span], ends[span])
        # Sorting packed numbers is several times quicker than sorting by index.
        pairs = (gloss_a[one] - batch[0]) * len(b) + gloss_b[other]
        packed = np.sort(pairs << 24 | np.arange(len(one)))
        order, is_first = packed & 0xFFFFFF, np.diff(packed >> 24, prepend=-1) > 0
        one, other = one[order], other[order]
        overlap = _longest_first(np.cumsum(is_first) - 1, place_a[one], place_b[other])
        yield gloss_a[one[is_first]], gloss_b[other[is_first]], overlap


def _longest_first(pair: Ints, here: Ints, there: Ints) -> Ints:
    """Each pair's overlap, from the places of its matching content words. `pair` ascends from 0.

    Each round scores the longest run of every pair, and cuts those words out of its other runs.
    """
    # A tie goes to the run that comes first in the lower-numbered gloss, so that the order of
    # the two makes no difference.
    here, there = np.minimum(here, there), np.maximum(here, there)
    before, after = _reach(here, there, -1), _reach(here, there, 1)
    overlaps = np.zeros(pair.max(initial=-1) + 1, np.int32)
    last = (1 << _PLACE_BITS) - 1
    while len(pair):
        rank = (before + after + 1) << _PLACE_BITS | last - here + before
        rank = rank << _PLACE_BITS | last - there + before
        firsts = np.flatnonzero(np.diff(pair, prepend=-1))
        best = np.maximum.reduceat(rank, firsts)
        overlaps[pair[firsts]] += (best >> 2 * _PLACE_BITS) ** 2
        best = np.repeat(best, np.diff(firsts, append=len(pair)))
        left = np.flatnonzero(rank != best)
        pair, here, there, before, after, best = (
            each[left] for each in (pair, here, there, before, after, best)
        )
        free = np.ones(len(pair), np.bool_)
        for place, shift in (here, _PLACE_BITS), (there, 0):
            start = last - (best >> shift & last)
            end = start + (best >> 2 * _PLACE_BITS)
            before = np.where(place >= end, np.minimum(before, place - end), before)
            after = np.where(place < start, np.minimum(after, start - place - 1), after)
            free &= (place < start) | (place >= end)
        pair, here, there, before, after = (
            each[free] for each in (pair, here, there, before, after)
        )
    return overlaps


def _reach(here: Ints, there: Ints, step: int) -> Ints:
    """How many more words are the same at both places, going this way."""
    words, reach, going = _text().items, np.zeros(len(here), np.int64), np.arange(len(here))
    while len(going):
        here, there = here + step, there + step
        word = words[here]
        same = np.flatnonzero((word == words[there]) & (word >= 0))
        going, here, there = going[same], here[same], there[same]
        reach[going] += 1
    return reach
