"""Choose each cluster's name and key concepts from its shortlist."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import chain, count

import numpy as np

from purport._runtime.arrays import Bools, Ints
from purport.concepts.analysis import Analysis
from purport.concepts.content_words import split_token
from purport.naming.candidates import find_candidates
from purport.naming.context import read_context
from purport.naming.keywords import find_key_words, stems_of
from purport.naming.shortlists import Shortlist, shortlists
from purport.naming.spelling import spell

KEY_CONCEPTS = 8
# For a cluster whose texts have no content word at all.
NAMELESS = "miscellaneous"

# What two names share if a reader would take them for the same.
Stems = frozenset[str]


@dataclass(frozen=True)
class Description:
    name: str
    concepts: tuple[str, ...]


def describe(
    analysis: Analysis, labels: Ints, boilerplate: Bools, taken: Collection[str] = ()
) -> list[Description]:
    """A description of each cluster, from label 0 up, by what sets it apart from the rest.

    Documents with the label -1 only serve as the rest. No name repeats another, or one `taken`.
    """
    labels = labels.astype(np.int64)
    keys = find_key_words(analysis.words, labels, boilerplate)
    context = read_context(analysis, keys)
    found = find_candidates(keys, context, analysis.words.document[keys.places])
    used = {_stems_in(name) for name in taken}
    chosen = []
    for shortlist in shortlists(keys, found, np.bincount(labels[labels >= 0])):
        stems = [
            frozenset([keys.stem[row] for row in parts if row >= 0])
            for parts in found.parts[shortlist.phrases].tolist()
        ]
        name = _unused(shortlist, stems, used)
        chosen.append([shortlist.phrases[each].tolist() for each in (name, _varied(stems))])

    phrases = sorted({phrase for name, concepts in chosen for phrase in name + concepts})
    written = spell(analysis, keys.places, context, found, np.array(phrases, np.int64))
    wording = dict(zip(phrases, written, strict=True)).__getitem__
    names = {name.lower() for name in taken}
    descriptions = []
    for name, concepts in chosen:
        best = " & ".join(map(wording, name)) or NAMELESS
        numbered = chain([best], (f"{best} {number}" for number in count(2)))
        free = next(each for each in numbered if each.lower() not in names)
        names.add(free.lower())
        descriptions.append(Description(free, tuple(map(wording, concepts))))
    return descriptions


def _stems_in(name: str) -> Stems:
    return frozenset(stems_of([word for token in name.split() for word in split_token(token)]))


def _unused(shortlist: Shortlist, stems: list[Stems], used: set[Stems]) -> list[int]:
    """The one or two phrases of the best name that is unlike those `used`, which it then joins."""
    scores = shortlist.scores.copy()
    while scores.max(initial=-np.inf) > -np.inf:
        first, second = divmod(int(scores.argmax()), len(stems))
        if stems[first] | stems[second] not in used:
            # Its first half alone would read as the same name, cut short.
            used |= {stems[first], stems[first] | stems[second]}
            return sorted({first, second})
        scores[first, second] = -np.inf
    return [0] if stems else []


def _varied(stems: list[Stems]) -> list[int]:
    """The best phrases, each of which has mostly new words."""
    kept: list[int] = []
    seen: set[str] = set()
    for at, words in enumerate(stems):
        if 2 * len(words - seen) >= len(words) and len(kept) < KEY_CONCEPTS:
            kept.append(at)
            seen |= words
    return kept
