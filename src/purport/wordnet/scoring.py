"""Similarity of words and synsets. Two words score as their best pair of senses."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from purport._runtime.arrays import Bools, Floats, Ints, bounds_of, segment_ids, split_by_cost
from purport._runtime.parallel import thread_map
from purport.errors import InputError, LimitError
from purport.wordnet.compiled import Ragged, column, reduce_rows
from purport.wordnet.encoding import keys_of
from purport.wordnet.forms import lowered, roots
from purport.wordnet.measures import Measure, Score, measure_named
from purport.wordnet.synset import senses_of

# 2 GB of scores.
MOST_CELLS = 250_000_000
# Senses in a block of columns: enough that NumPy's loop over a row outweighs starting it.
_BLOCK_SENSES = 512


def similarity(
    a: str, b: str, measure: str = "wup", *, pos: str | None = None, counts: str = "brown"
) -> float:
    """The similarity of two words or synsets.

    Parameters
    ----------
    a, b : str
        Words, or synsets' names such as "car.n.01". An unknown synset raises `InputError`.
    measure : {"path", "lch", "wup", "res", "jcn", "lin", "lesk", "hso"}
        The measure, "wup" by default. docs/wordnet.md defines each.
    pos : {"n", "v", "a", "r"}, optional
        Keep only the senses in this part of speech.
    counts : {"brown", "semcor"}
        The corpus that gives res, jcn and lin their information content.

    Returns
    -------
    float
        The score of the best pair of senses, or 0 if WordNet lacks either word.
    """
    return float(similarities([a], [b], measure, pos=pos, counts=counts)[0, 0])


def similarities(
    words_a: Iterable[str],
    words_b: Iterable[str],
    measure: str = "wup",
    *,
    pos: str | None = None,
    counts: str = "brown",
) -> NDArray[np.float64]:
    """`similarity` of each word of one list with each of another.

    Parameters
    ----------
    words_a, words_b : iterable of str
        Words or synsets' names. More than 250 million pairs raise `LimitError`.
    measure : {"path", "lch", "wup", "res", "jcn", "lin", "lesk", "hso"}
        The measure, "wup" by default. docs/wordnet.md defines each.
    pos : {"n", "v", "a", "r"}, optional
        Keep only the senses in this part of speech.
    counts : {"brown", "semcor"}
        The corpus that gives res, jcn and lin their information content.

    Returns
    -------
    ndarray of float64
        A row for each of `words_a`, and a column for each of `words_b`.
    """
    chosen, score = measure_named(measure, counts)
    if not isinstance(pos, str | None):
        raise InputError('pos is one letter for all the words: "n", "v", "a" or "r".')
    a, b = senses_of(words_a, pos), senses_of(words_b, pos)
    if len(a) * len(b) > MOST_CELLS:
        raise LimitError(
            f"A matrix of {len(a):,} by {len(b):,} words would take {len(a) * len(b) * 8e-9:.1f} "
            f"GB; the limit is {MOST_CELLS:,} pairs. Ask for it in parts, or use relatedness()."
        )
    matrix = np.zeros((len(a), len(b)))
    # Every measure is symmetric, and quicker with the shorter list as its columns.
    many, few, view = (a, b, matrix) if len(a.items) >= len(b.items) else (b, a, matrix.T)

    def fill(block: Ints) -> None:
        tile = _best_senses(chosen, score, many, few.take(block), np.float64)
        view[:, block[0] : block[-1] + 1] = tile

    thread_map(fill, _blocks(few, np.arange(len(few))))
    return matrix


def relatedness(
    words: Iterable[str], first: ArrayLike, second: ArrayLike, measure: str
) -> NDArray[np.float32]:
    """Similarities scaled to 0..1, for up to millions of pairs from one vocabulary.

    Parameters
    ----------
    words : iterable of str
        The vocabulary: words or synsets' names.
    first, second : array-like of int
        Positions in `words`, of equal length.
    measure : {"path", "lch", "wup", "res", "jcn", "lin", "lesk", "hso"}
        The measure. Those that need information content use the Brown counts.

    Returns
    -------
    ndarray of float32
        For each `i`, the score of `words[first[i]]` with `words[second[i]]`.
    """
    chosen, score = measure_named(measure, "brown")
    words = lowered(words)
    senses = senses_of(words)
    one, other = _positions(first, len(senses)), _positions(second, len(senses))
    if len(one) != len(other):
        raise InputError(f"first has {len(one)} positions and second {len(other)}. Match them.")
    scaled = chosen.scaling(score, np.unique(senses.items))

    # Each pair goes to the block of its rarer word, so a block meets only the commoner words.
    # The forms of one root share their senses, so they stay together.
    degrees = np.bincount(one, minlength=len(senses)) + np.bincount(other, minlength=len(senses))
    family = np.unique(keys_of(roots(words)), return_inverse=True)[1]
    ranked = np.lexsort((family, np.bincount(family, degrees)[family]))
    ranks = np.argsort(ranked).astype(np.int32)
    senses, one, other = senses.take(ranked), ranks[one], ranks[other]
    rarer, commoner = np.minimum(one, other), np.maximum(one, other)
    order = np.argsort(rarer.astype(np.min_scalar_type(len(senses))), kind="stable")
    bounds = bounds_of(np.bincount(rarer, minlength=len(senses)))
    found = np.zeros(len(order), np.float32)

    def fill(block: Ints) -> None:
        pairs = order[bounds[block[0]] : bounds[block[-1] + 1]]
        met = np.bincount(commoner[pairs], minlength=len(senses)) > 0
        partners = senses.take(np.flatnonzero(met))
        tile = _best_senses(chosen, scaled, partners, senses.take(block), np.float32)
        rows = (np.cumsum(met) - 1)[commoner[pairs]]
        found[pairs] = tile[rows, np.searchsorted(block, rarer[pairs])]

    thread_map(fill, _blocks(senses, np.flatnonzero(np.diff(bounds))))
    return found


def _positions(values: ArrayLike, count: int) -> Ints:
    positions = np.asarray(values)
    if positions.size == 0:
        return np.zeros(0, np.int64)
    if positions.ndim != 1 or positions.dtype.kind not in "iu":
        raise InputError("first and second must be flat lists of positions in words.")
    if positions.min() < 0 or positions.max() >= count:
        raise InputError(f"A position is outside the list of {count} words. They count from 0.")
    return positions.astype(np.int64, copy=False)


def _blocks(senses: Ragged, words: Ints) -> list[Ints]:
    """These words, cut into runs with about the same number of senses."""
    costs = np.diff(senses.bounds)[words].clip(1)
    return split_by_cost(words, costs, _BLOCK_SENSES) if len(words) else []


def _best_senses(measure: Measure, score: Score, a: Ragged, b: Ragged, dtype: type) -> Floats:
    """The score of the best pair of senses, for each row of `a` with each row of `b`."""
    best: Floats = np.zeros((len(a), len(b)), dtype)
    kinds_a, kinds_b = (_kinds(measure, side.items) for side in (a, b))
    for kind in set(kinds_b.tolist()):
        lengths_a, synsets_a, slots_a = _restricted(a, kinds_a == kind)
        lengths_b, synsets_b, slots_b = _restricted(b, kinds_b == kind)
        if len(synsets_a):
            held = np.flatnonzero(lengths_a)
            scores: Floats = np.ascontiguousarray(score(synsets_a, synsets_b), dtype)
            by_word = np.ascontiguousarray(_best_rows(scores, slots_a, lengths_a[held]).T)
            best[held] = np.maximum(best[held], _best_rows(by_word, slots_b, lengths_b).T)
    return best


def _kinds(measure: Measure, synsets: Ints) -> Ints:
    """Only synsets of one kind can be related."""
    if measure.crosses_pos:
        return np.zeros(len(synsets), np.uint8)
    return column("synset_types")[synsets]


def _restricted(senses: Ragged, keep: Bools) -> tuple[Ints, Ints, Ints]:
    """How many senses each word keeps, their distinct synsets, and each sense's place in those."""
    lengths = np.bincount(segment_ids(senses.bounds)[keep], minlength=len(senses))
    return lengths, *np.unique(senses.items[keep], return_inverse=True)


def _best_rows(scores: Floats, slots: Ints, lengths: Ints) -> Floats:
    best = np.zeros((len(lengths), scores.shape[1]), scores.dtype)
    return reduce_rows(np.maximum, lambda at: scores[slots[at]], lengths, best)
