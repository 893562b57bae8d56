"""Preambles, signatures and footers: passages that many documents share and none is about."""

from dataclasses import dataclass

import numpy as np

from purport._runtime.arrays import Bools, Ints, Keys, bounds_of, lookup, ranges
from purport._runtime.serialise import tagged
from purport.concepts.content_words import Words, keys_of
from purport.concepts.counts import Occurrences, tally
from purport.concepts.phrases import running_keys

# A passage is shared when this many documents hold it, and this share of them.
FEWEST_DOCUMENTS = 4
LEAST_SHARE = 0.005
# Passages are whole sentences, and runs of these many content words. Nobody writes the long run
# twice by chance. The short one finds what stands around a name or date that varies.
SHORT_RUN = 4
LONG_RUN = 9
# With a larger share of numbers it is a table or a score, whose wording tells the subject.
MOST_NUMBERS = 0.25
# Boilerplate keeps its place: in this share of its documents it stands the same distance from the
# start or the end, give or take a name. Quotations and stock sentences move about.
ANCHORED_SHARE = 0.35
SLACK_WORDS = 6
# A short shared passage may be the very subject ("Cannot log in."). Then its words also turn up
# in other wordings, so it is boilerplate only if this share of their uses is in shared passages,
EXCLUSIVE_SHARE = 0.7
# or if it is in so many documents that no subject would be put in the same words.
WIDESPREAD_DOCUMENTS = 10
WIDESPREAD_SHARE = 0.1
# A document keeps its least shared word, and all that are shared by under this many times as many.
RARER_BY = 2


@tagged("boilerplate")
@dataclass(frozen=True)
class Boilerplate:
    """The keys of a corpus's boilerplate passages, sorted, and the documents that hold each."""

    keys: Keys
    df: Ints

    def covers(self, words: Words) -> Bools:
        """Which words stand in boilerplate. Never all of a document's."""
        shared = np.zeros(len(words.form), np.int64)
        if not len(self.keys):
            return shared > 0
        passages = _passages(words)
        known = lookup(self.keys, passages.key)
        found, df = passages.where(known >= 0), self.df[known[known >= 0]]
        np.maximum.at(
            shared, ranges(found.start, found.end), np.repeat(df, found.end - found.start)
        )
        # Numbers are no subject: a form letter with only its order number left is kept whole.
        rank = np.where(words.numeric[words.form], shared.max(initial=0), shared)
        least = np.full(len(words.documents) - 1, shared.max(initial=0))
        np.minimum.at(least, words.document, rank)
        return (shared > 0) & (shared >= RARER_BY * least[words.document])


def find_boilerplate(words: Words) -> Boilerplate:
    documents = len(words.documents) - 1
    passages = _passages(words)
    fewest = max(FEWEST_DOCUMENTS, LEAST_SHARE * documents)
    # Sorting alone is quick, and rules out nearly every passage.
    keys, uses = np.unique(passages.key, return_counts=True)
    keys = keys[uses >= fewest]
    passage = lookup(keys, passages.key)
    passages, passage = passages.where(passage >= 0), passage[passage >= 0]
    df = np.diff(tally(passage, words.document[passages.start], (len(keys), documents)).indptr)
    shared = _anchored(words, passages, passage, len(keys)) >= np.maximum(
        FEWEST_DOCUMENTS - 1, ANCHORED_SHARE * df
    )
    shared = (shared & (df >= fewest))[passage]
    passages, passage = passages.where(shared), passage[shared]

    inside = np.zeros(len(words.form), bool)
    inside[ranges(passages.start, passages.end)] = True
    forms = len(words.forms)
    share = np.bincount(words.form, inside, forms) / np.bincount(words.form, minlength=forms)
    sums = np.concatenate([[0], np.cumsum(share[words.form])])
    length = passages.end - passages.start
    exclusive = sums[passages.end] - sums[passages.start] >= EXCLUSIVE_SHARE * length
    widespread = df[passage] >= max(WIDESPREAD_DOCUMENTS, WIDESPREAD_SHARE * documents)
    kept = np.unique(passage[exclusive | widespread | (length >= LONG_RUN)])
    return Boilerplate(keys[kept], df[kept])


def _anchored(words: Words, passages: Occurrences, passage: Ints, count: int) -> Ints:
    """For each passage, the most documents that hold it in one place."""
    bounds, document = words.sentences[words.documents], words.document[passages.start]
    most = np.zeros(count)
    for distance in (passages.start - bounds[document], bounds[document + 1] - passages.end):
        place = distance // SLACK_WORDS
        uses = tally(passage, place, (count, int(place.max(initial=0)) + 1)).tocoo()
        np.maximum.at(most, uses.row, uses.data)
    return most.astype(np.int64)


def _passages(words: Words) -> Occurrences:
    """Each sentence and each run. All numbers count as one word, since forms fill them in."""
    sums = running_keys(words, np.where(words.numeric, np.uint64(1), keys_of(words.forms)))
    filled = np.flatnonzero(np.diff(words.sentences))
    start, end = words.sentences[filled], words.sentences[filled + 1]
    # Inverted, so that a sentence does not match the same words inside a longer one.
    passages = Occurrences(~(sums[end] - sums[start]), start, end)
    for length in (SHORT_RUN, LONG_RUN):
        start = np.arange(max(len(words.form) - length + 1, 0))
        start = start[words.document[start] == words.document[start + length - 1]]
        passages += Occurrences(sums[start + length] - sums[start], start, start + length)
    numbers = bounds_of(words.numeric[words.form])
    most = MOST_NUMBERS * (passages.end - passages.start)
    return passages.where(numbers[passages.end] - numbers[passages.start] <= most)
