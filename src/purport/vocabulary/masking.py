"""Find the names that go with a column's values, such as each row's firm, and blank them."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from purport import wordnet
from purport._runtime.arrays import Bools, Ints, Keys, lookup, ranges
from purport.text import Tokens
from purport.vocabulary.phrases import Stream, Trie, folded, words_in

MOST_WORDS = 6
# A phrase tells a value if this share of the documents that hold it have that value, and it is this
# many times as common with the value as without. The value's own words need less of each.
PRECISION, OWN_PRECISION = 0.8, 0.5
LIFT, OWN_LIFT = 10, 3
# Other words need this log-likelihood ratio too, which chance gives one word in a million,
EVIDENCE = 12.0
# and must be in this share of the value's documents. A subject that only one firm has is a finding,
# so ordinary words need more than a proper name or a word that no dictionary has.
NAME_SHARE, WORD_SHARE = 0.02, 0.25
# Words are one name if this share of the rarest one's uses are in it: "Bank of America" is, and
# "Chase card" is not.
COHESION = 0.7


def blanked(texts: Sequence[str], tokens: Tokens, names: tuple[str, ...]) -> list[str]:
    """The texts with spaces in place of these names, so that no offset changes."""
    found, result = _trie(names).find(tokens, overlapping=True), list(texts)
    spans = tokens.start[found.start].tolist(), tokens.end[found.end - 1].tolist()
    parts: dict[int, list[str]] = {}
    for at, start, end in zip(found.document.tolist(), *spans, strict=True):
        own = parts.setdefault(at, list(texts[at]))
        own[start:end] = " " * (end - start)
    for at, own in parts.items():
        result[at] = "".join(own)
    return result


@lru_cache(maxsize=4)
def _trie(names: tuple[str, ...]) -> Trie:
    return Trie.of(names)


def names_in(tokens: Tokens, value: Ints, values: Sequence[str]) -> list[str]:
    """The phrases that tell a document's value, given as its place in `values`, or as -1."""
    stream = Stream.of(tokens)
    sizes, total = np.bincount(value + 1, minlength=len(values) + 1)[1:], np.sum(value >= 0)
    own_words = [set(map(folded, words_in(each))) for each in values]
    _, word, uses = np.unique(stream.keys, False, True, True)
    proper, covered = _proper(stream, word), np.zeros(len(word), bool)
    start: Ints = np.flatnonzero(value[stream.document] >= 0)
    runs: list[tuple[Ints, Keys]] = [(start, stream.keys[start])]
    for length in range(1, MOST_WORDS):
        runs.append(stream.longer(*runs[-1], length))
    spelled = np.unique(Trie.of([w for each in own_words for w in each]).keys)
    in_values = lookup(spelled, stream.keys) >= 0
    names = []
    for length, (start, keys) in reversed(list(enumerate(runs, 1))):
        _, first, phrase, count = np.unique(keys, True, True, True)
        inside = start[first][:, None] + np.arange(length)
        cohesive = (count >= COHESION * uses[word[inside]].min(axis=1)) & (count > 2)
        tried = (cohesive | in_values[inside].all(axis=1))[phrase]
        start, phrase = start[tried], phrase[tried]
        some, best, hits, held = _commonest(phrase, stream.document[start], value)
        size, inside = sizes[best], inside[some]
        share, elsewhere = hits / size, (held - hits) / np.maximum(total - size, 1)
        evidence = hits * np.log(hits / held * total / size)
        evidence += (held - hits) * np.log((elsewhere * total / held).clip(1e-9))
        telling = cohesive[some] & (hits >= PRECISION * held) & (share >= LIFT * elsewhere)
        least = np.where(proper[inside].any(axis=1), NAME_SHARE, WORD_SHARE)
        telling &= (evidence >= EVIDENCE) & (share >= least)
        likely = (hits >= OWN_PRECISION * held) & (share >= OWN_LIFT * elsewhere)
        # A word of a longer name may be an ordinary one elsewhere, as in "First Direct".
        free = ~covered[start]
        rest = np.bincount(phrase[free], minlength=len(count))[some]
        place = np.searchsorted(some, phrase[free])
        kept = np.bincount(place, value[stream.document[start[free]]] == best[place], len(some))
        chosen = []
        for at in np.flatnonzero((telling | likely) & (kept >= PRECISION**2 * rest)).tolist():
            words = [stream.forms[form] for form in stream.form[inside[at]].tolist()]
            is_own = own_words[best[at]].issuperset(map(folded, words))
            # What stands only inside a longer name is kept for later texts, if it reads as a name.
            is_name = 1 < length <= 3 and min(len(words[0]), len(words[-1])) > 2
            is_part = not (rest[at] or is_name or proper[inside[at][[0, -1]]].all())
            if (telling[at] or is_own) and not is_part:
                chosen.append(some[at])
                names.append(" ".join(words).lower())
        start = start[np.isin(phrase, chosen)]
        covered[ranges(start, start + length)] = True
    return sorted(set(names))


def _commonest(phrase: Ints, document: Ints, value: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """Each distinct phrase, its commonest value, its documents with that value, and all of them."""
    phrase, document = np.divmod(np.unique(phrase * len(value) + document), len(value))
    width = int(value.max(initial=0)) + 1
    pairs, hits = np.unique(phrase * width + value[document], return_counts=True)
    order = np.lexsort([-hits, pairs // width])
    some, first = np.unique(pairs[order] // width, return_index=True)
    return some, pairs[order][first] % width, hits[order][first], np.bincount(phrase)[some]


def _proper(stream: Stream, word: Ints) -> Bools:
    """Which words are capitalised as a rule, or are in no dictionary. Short ones are neither."""
    lower = [each.lower() for each in stream.forms]
    capital = np.array([each[0].isupper() for each in stream.forms], bool)[stream.form]
    long = np.array([len(each) > 2 for each in lower], bool)
    unknown = (wordnet.first_senses(lower) < 0)[stream.form]
    usually = np.bincount(word, capital) >= PRECISION * np.bincount(word)
    return (usually[word] | unknown) & long[stream.form]
