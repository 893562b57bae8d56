"""How the terms of two texts are related, in words."""

from collections.abc import Iterator, Sequence

import numpy as np

from purport.text import tokenize
from purport.vocabulary.terms import Relation, Vocabulary

# Any two terms meet at the root. A parent further than this from either says little of them.
SHARED_STEPS = 2
# The terms of each side that are tried.
MOST_TERMS = 50

_ONE = {Relation.KIND: "is a kind of", Relation.PART: "is part of", Relation.BROADER: "comes under"}
_BOTH = {(Relation.KIND,) * 2: "are kinds of", (Relation.PART,) * 2: "are parts of"}


def term_links(vocabulary: Vocabulary, first: Sequence[str], second: Sequence[str]) -> list[str]:
    """Links from the terms in the `first` texts to those in the `second`, the closest first."""
    ones, others = _written(vocabulary, first), _written(vocabulary, second)
    above = {term: vocabulary.related(term) for term in {*ones.values(), *others.values()}}

    def found() -> Iterator[tuple[int, str]]:
        for one, term in ones.items():
            for other, far in others.items():
                if one == other:
                    continue
                shared = (
                    (steps + above[far][at][1], at)
                    for at, (_, steps) in above[term].items()
                    if at in above[far] and max(steps, above[far][at][1]) <= SHARED_STEPS
                )
                if term == far:
                    yield 0, f"{one} and {other} are one term"
                elif link := above[term].get(far):
                    yield link[1], f"{one} {_ONE[link[0]]} {other}"
                elif link := above[far].get(term):
                    yield link[1], f"{other} {_ONE[link[0]]} {one}"
                elif nearest := min(shared, default=None):
                    steps, top = nearest
                    how = _BOTH.get((above[term][top][0], above[far][top][0]), "come under")
                    yield steps, f"{one} and {other} {how} {vocabulary.name(top)}"

    return list(dict.fromkeys(link for _, link in sorted(found(), key=lambda each: each[0])))


def _written(vocabulary: Vocabulary, texts: Sequence[str]) -> dict[str, int]:
    """Each distinct wording of a term, with that term."""
    tokens = tokenize(texts)
    found = vocabulary.phrases.find(tokens)
    spans = found.document, tokens.start[found.start], tokens.end[found.end - 1], found.value
    written: dict[str, int] = {}
    for at, start, end, term in np.column_stack(spans).tolist():
        if len(written) < MOST_TERMS:
            phrase = " ".join(texts[at][start:end].split())
            own = (each for each in vocabulary.wordings(term) if each.lower() == phrase.lower())
            written[next(own, phrase.lower())] = term
    return written
