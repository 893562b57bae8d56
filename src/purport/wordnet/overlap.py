"""`lesk`: Banerjee and Pedersen's extended gloss overlap."""

from functools import cache

import numpy as np

from purport._runtime.arrays import Floats, Ints, bounds_of
from purport._runtime.parallel import blocks
from purport.wordnet.compiled import Rows, column, pointer_mask, rows
from purport.wordnet.encoding import GLOSS_STOP_WORDS, POINTERS
from purport.wordnet.loops import suited

RELATED = tuple(kind for kind in POINTERS if kind not in ("entailment", "cause", "antonym"))

_STOP_WORDS = len(GLOSS_STOP_WORDS)
_WORDS = 1 << 16  # words are numbered in 16 bits
_LONGEST = 128  # the longest definition has 82 words
# Synsets scored against themselves at a time: few, since only the diagonal is kept.
_DIAGONAL_BLOCK = 64


def lesk(a: Ints, b: Ints) -> Floats:
    """The overlaps of each gloss of `a`'s extended gloss with each of `b`'s, summed."""
    glosses_a, glosses_b, words = _extended(a), _extended(b), rows("gloss_words")
    held, slots = np.unique(glosses_a.items, return_inverse=True)

    # An inverted list: where each content word stands in `a`'s glosses.
    slot, place = words.places(held)
    content = np.flatnonzero(words.items[place] >= _STOP_WORDS)
    content = content[np.argsort(words.items[place[content]], kind="stable")]
    slot, place = slot[content], place[content]
    frequencies = np.bincount(words.items[place], minlength=_WORDS)

    scores = np.zeros((len(b), len(a)))
    matches = frequencies[words.items[words.places(glosses_b.items)[1]]].sum()
    suited(_sum_overlaps, 10 * matches + len(b) * len(slots))(
        (words.items, words.bounds),
        (held, slots, glosses_a.bounds),
        (bounds_of(frequencies), slot, place),
        (glosses_b.items, glosses_b.bounds),
        scores,
    )
    return scores.T


def own_lesk(synsets: Ints) -> Floats:
    """`lesk` of each synset with itself."""
    parts = (synsets[block] for block in blocks(len(synsets), _DIAGONAL_BLOCK))
    return np.concatenate([np.zeros(0), *(lesk(part, part).diagonal() for part in parts)])


def _extended(synsets: Ints) -> Rows:
    """For each synset, itself and those related to it, once each."""
    owner, places = rows("pointers").places(synsets)
    keep = _is_related()[column("pointer_kinds")[places]]
    related = owner[keep] << 32 | rows("pointers").items[places[keep]]
    pairs = np.sort(np.append(related, np.arange(len(synsets)) << 32 | synsets))
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    return Rows(pairs & 0xFFFFFFFF, bounds_of(np.bincount(pairs >> 32)))


@cache
def _is_related() -> np.ndarray:
    return pointer_mask(RELATED)


def _sum_overlaps(
    text: tuple[Ints, Ints],
    side_a: tuple[Ints, Ints, Ints],
    inverted: tuple[Ints, Ints, Ints],
    side_b: tuple[Ints, Ints],
    scores: Floats,
) -> None:
    """One function with no calls, so that `suited` can run it with or without Numba."""
    words, starts = text
    held, slots, bounds_a = side_a
    posting_bounds, posting_slots, posting_places = inverted
    glosses_b, bounds_b = side_b

    totals = np.zeros(len(held), np.int32)
    # The content words that one gloss shares with each of `held`, chained from `latest`.
    latest = np.full(len(held), -1, np.int32)
    touched = np.empty(len(held), np.int32)
    chain = np.empty((1024, 3), np.int32)
    # A word is used up while it holds the current pair's stamp.
    used_here, used_there = np.zeros(_LONGEST, np.int64), np.zeros(_LONGEST, np.int64)
    stamp = 0

    for synset in range(len(bounds_b) - 1):
        totals[:] = 0
        for gloss in glosses_b[bounds_b[synset] : bounds_b[synset + 1]]:
            start, end = starts[gloss], starts[gloss + 1]
            needed = 0
            for here in range(start, end):
                needed += posting_bounds[words[here] + 1] - posting_bounds[words[here]]
            if needed > len(chain):
                chain = np.empty((2 * needed, 3), np.int32)
            links = others = 0
            for here in range(start, end):
                for posting in range(posting_bounds[words[here]], posting_bounds[words[here] + 1]):
                    slot = posting_slots[posting]
                    if latest[slot] < 0:
                        touched[others] = slot
                        others += 1
                    chain[links, 0] = here - start
                    chain[links, 1] = posting_places[posting]
                    chain[links, 2] = latest[slot]
                    latest[slot] = links
                    links += 1

            for other in range(others):
                slot = touched[other]
                first, last = starts[held[slot]], starts[held[slot] + 1]
                stamp += 1
                # Take the longest run through a shared content word, until none is left.
                while True:
                    best = best_i = best_j = best_order = choices = 0
                    link = latest[slot]
                    while link >= 0:
                        i, j = int(chain[link, 0]), chain[link, 1] - first
                        link = chain[link, 2]
                        if used_here[i] == stamp or used_there[j] == stamp:
                            continue
                        choices += 1
                        while (
                            i > 0
                            and j > 0
                            and words[start + i - 1] == words[first + j - 1]
                            and used_here[i - 1] != stamp
                            and used_there[j - 1] != stamp
                        ):
                            i, j = i - 1, j - 1
                        run = 1
                        while (
                            start + i + run < end
                            and first + j + run < last
                            and words[start + i + run] == words[first + j + run]
                            and used_here[i + run] != stamp
                            and used_there[j + run] != stamp
                        ):
                            run += 1
                        # A tie goes to the run that comes first in the lower-numbered gloss,
                        # so that the order of the two makes no difference.
                        order = i * _LONGEST + j if start <= first else j * _LONGEST + i
                        if run > best or (run == best and order < best_order):
                            best, best_i, best_j, best_order = run, i, j, order
                    totals[slot] += best * best
                    if choices <= 1:
                        break
                    for step in range(best):
                        used_here[best_i + step] = used_there[best_j + step] = stamp
                latest[slot] = -1

        for target in range(len(bounds_a) - 1):
            total = 0
            for at in range(bounds_a[target], bounds_a[target + 1]):
                total += totals[slots[at]]
            scores[synset, target] = total
