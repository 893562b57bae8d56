"""Which phrases stand in which terms: all of a phrase's words, in any order, with any between.

The phrases form a tree of prefixes, each phrase with its rarest word first. All the terms walk
down it together, so a term meets only the phrases that it could hold, however many there are.
"""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from purport._runtime.arrays import (
    Bools,
    Ints,
    Keys,
    bounds_of,
    lookup,
    ranges,
    running_sums,
    segment_ids,
    split_by_cost,
)
from purport._runtime.parallel import thread_map
from purport._runtime.serialise import tagged
from purport.concepts.content_words import Words
from purport.concepts.counts import Concepts, Occurrences, count, single_words
from purport.concepts.phrases import running_keys
from purport.concepts.terms import Terms

MATCHES = ("exact", "partial")
LONGEST_TERM = 100
"""A longer term is a table or text without stops. It counts as several, since a term's cost grows
with the square of its length."""
# Pairs of words that one thread tries at a time.
BLOCK_PAIRS = 1_000_000


@tagged("phrases")
@dataclass(frozen=True)
class Phrases:
    """The terms of two words or more that a corpus holds, as keys."""

    words: Keys
    """Their words, sorted."""
    ranks: Ints
    """Each word's place, from the rarest."""
    prefixes: Keys
    """The first word of each phrase, then the first two of each, and so on, each level sorted."""
    levels: Ints
    """Bounds of the levels."""
    whole: Bools
    """Which prefixes are phrases."""


def concepts_of(
    words: Words, keys: Keys, terms: Terms, own: Phrases, corpus: Phrases | None = None
) -> Concepts:
    """Each document's terms and their words, which is exact matching. With `corpus`, also any of
    its phrases whose words all stand in one of the document's terms, which is partial matching.

    `keys` has the concept of each of `words.forms`, and `own` is the batch's `phrases_of`.
    """
    terms = bounded(terms)
    found, times = _find(words, keys, terms, own)
    if corpus is not own:
        kept = held(words, found, whole_terms(words, keys, terms))
        found, times = found.where(kept), times[kept]
        if corpus is not None:
            more, more_times = _find(words, keys, terms, corpus)
            found, times = _once(found + more, np.concatenate([times, more_times]))

    singles = single_words(words, keys)
    singles = singles.where(held(words, singles, singles.where(ranges(terms.start, terms.end))))
    return counted(words, terms, singles + found, np.append(np.ones(len(singles.key)), times))


def counted(words: Words, terms: Terms, occurrences: Occurrences, times: np.ndarray) -> Concepts:
    """`count`, where each occurrence adds this much to tf."""
    concepts = count(words, terms, occurrences)
    tf = concepts.tf.copy()
    tf.data = np.bincount(concepts.entry, times, tf.nnz).astype(np.float32)
    return replace(concepts, tf=tf)


def held(words: Words, occurrences: Occurrences, among: Occurrences) -> Bools:
    """Which occurrences are of a concept that their document has `among` these."""

    def pairs(each: Occurrences) -> Keys:
        return each.key + words.document[each.start].astype(np.uint64)

    # Keys are spread over 64 bits, so adding a document's number makes a key for the pair.
    return lookup(np.unique(pairs(among)), pairs(occurrences)) >= 0


def bounded(terms: Terms) -> Terms:
    """The terms, with each that is longer than `LONGEST_TERM` cut into parts."""
    bounds = bounds_of(-((terms.start - terms.end) // LONGEST_TERM))
    term = segment_ids(bounds)
    start = terms.start[term] + (np.arange(len(term)) - bounds[term]) * LONGEST_TERM
    end = np.minimum(start + LONGEST_TERM, terms.end[term])
    return Terms(start, end, terms.structure[term], terms.role[term])


def phrases_of(words: Words, keys: Keys, terms: Terms) -> Phrases:
    terms = bounded(terms)
    start, end = (each[terms.end - terms.start > 1] for each in (terms.start, terms.end))
    bounds = bounds_of(end - start)
    term = segment_ids(bounds)
    known, word, uses = np.unique(
        keys[words.form[ranges(start, end)]], return_inverse=True, return_counts=True
    )
    ranks = np.argsort(np.argsort(uses, kind="stable")).astype(np.int32)
    sums = running_sums(known[word[np.lexsort([ranks[word], term])]])
    prefix, level = sums[1:] - sums[bounds[term]], np.arange(len(term)) - bounds[term]
    prefixes, first = np.unique(prefix, return_index=True)
    order = np.argsort(level[first], kind="stable")
    whole = lookup(np.unique(prefix[bounds[1:] - 1]), prefixes[order]) >= 0
    return Phrases(known, ranks, prefixes[order], bounds_of(np.bincount(level[first])), whole)


def whole_terms(words: Words, keys: Keys, terms: Terms) -> Occurrences:
    """Each term as a concept."""
    sums = running_keys(words, keys)
    return Occurrences(sums[terms.end] - sums[terms.start], terms.start, terms.end)


def lengths_of(keys: Keys, *sources: Phrases) -> Ints:
    """The words in each of these sorted concepts: 1 unless it is among the phrases."""
    lengths = np.ones(len(keys), np.int64)
    for phrases in sources:
        concept = lookup(keys, phrases.prefixes)
        lengths[concept[concept >= 0]] = segment_ids(phrases.levels)[concept >= 0] + 1
    return lengths


def _find(words: Words, keys: Keys, terms: Terms, phrases: Phrases) -> tuple[Occurrences, Ints]:
    """The phrases in each term, and what each adds to tf.

    That is how often the term has all its words. A term inside another adds nothing more.
    """
    size = len(words.form) + 1
    start, back = np.divmod(np.unique(terms.start * size + (size - 1 - terms.end)), size)
    end = size - 1 - back
    start, end = start[end - start > 1], end[end - start > 1]
    outermost = end > np.maximum.accumulate(np.append([0], end))[:-1]
    rank = np.append(phrases.ranks, [-1])[lookup(phrases.words, keys)]

    def walk(block: Ints) -> tuple[Keys, Ints, Ints, Ints]:
        place = ranges(start[block], end[block])
        term = np.repeat(block, end[block] - start[block])
        order = np.lexsort([rank[words.form[place]], term])
        order = order[rank[words.form[place[order]]] >= 0]
        place, term = place[order], term[order]
        key, first, last, times, item = _walk(keys[words.form[place]], place, term, phrases)
        return key, first, last + 1, times * outermost[term[item]]

    blocks = split_by_cost(np.arange(len(start)), (end - start) ** 2, 2 * BLOCK_PAIRS)
    parts = thread_map(walk, blocks)
    key, first, after, times = map(np.concatenate, zip(*parts, strict=True))
    return _once(Occurrences(key, first, after), times)


def _walk(key: Keys, place: Ints, term: Ints, phrases: Phrases) -> list[np.ndarray]:
    """Each match's key, first and last place, times and last item.

    The items are the terms' words, each term's in order of rank.
    """
    items = np.arange(len(key))
    opens = (np.diff(term, prepend=-1) != 0) | (np.diff(key, prepend=np.uint64(0)) != 0)
    run = np.cumsum(opens) - 1
    # A phrase that has a word twice needs its second copy too, so it fits half as often.
    supply = np.bincount(run)[run] // (items - np.flatnonzero(opens)[run] + 1)
    stop = np.searchsorted(term, term, "right")

    item = items[opens]
    prefix, first, last, times = key[item], place[item], place[item], supply[item]
    matches = [(prefix[:0], first[:0], last[:0], times[:0], item[:0])]
    for depth, (low, high) in enumerate(pairwise(phrases.levels.tolist())):
        if depth:
            source, after = np.repeat(np.arange(len(item)), stop[item] - item - 1), item + 1
            item = ranges(after, stop[item])
            prefix = prefix[source] + key[item]
        else:
            source, after = np.arange(len(item)), item
        node = lookup(phrases.prefixes[low:high], prefix)
        alive = np.flatnonzero(node >= 0)
        # Of a word's copies only the next unused one is taken, or a match would be found twice.
        alive = alive[opens[item[alive]] | (item[alive] == after[source[alive]])]
        if not len(alive):
            break
        source, item, prefix = source[alive], item[alive], prefix[alive]
        first, last = np.minimum(first[source], place[item]), np.maximum(last[source], place[item])
        times = np.minimum(times[source], supply[item])
        whole = phrases.whole[low + node[alive]]
        matches.append((prefix[whole], first[whole], last[whole], times[whole], item[whole]))
    return [np.concatenate(column) for column in zip(*matches, strict=True)]


def _once(found: Occurrences, times: Ints) -> tuple[Occurrences, Ints]:
    """Each occurrence once, with the most that it was said to add."""
    order = np.lexsort(
        [-times, found.key, found.start * (LONGEST_TERM + 1) + found.end - found.start]
    )
    found, times = found.where(order), times[order]
    new = np.ones(len(order), bool)
    new[1:] = (np.diff(found.key) != 0) | (np.diff(found.start) != 0) | (np.diff(found.end) != 0)
    return found.where(new), times[new]
