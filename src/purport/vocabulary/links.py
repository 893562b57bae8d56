"""How the terms of two texts are related, in words."""

from collections.abc import Iterator, Sequence

import numpy as np

from purport.text import tokenize
from purport.vocabulary.terms import Vocabulary

# Any two terms meet at the root. A parent further than this from either says little of them.
SHARED_STEPS = 2
# The terms of each side that are tried.
MOST_TERMS = 50


def term_links(vocabulary: Vocabulary, first: Sequence[str], second: Sequence[str]) -> list[str]:
    """Links from the terms in the `first` texts to those in the `second`, the closest first."""
    ones, others = _written(vocabulary, first), _written(vocabulary, second)
    above = {term: _steps(vocabulary, term) for term in {*ones.values(), *others.values()}}

    def found() -> Iterator[tuple[int, str]]:
        for one, term in ones.items():
            for other, far in others.items():
                if one == other:
                    continue
                steps, top = min(
                    (
                        (up + above[far][at], at)
                        for at, up in above[term].items()
                        if at in above[far]
                    ),
                    default=(0, -1),
                )
                if term == far:
                    yield 0, f"{one} and {other} are one term"
                elif far in above[term]:
                    yield above[term][far], f"{one} is a kind of {other}"
                elif term in above[far]:
                    yield above[far][term], f"{other} is a kind of {one}"
                elif top >= 0 and max(above[term][top], above[far][top]) <= SHARED_STEPS:
                    yield steps, f"{one} and {other} are kinds of {vocabulary.name(top)}"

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


def _steps(vocabulary: Vocabulary, term: int) -> dict[int, int]:
    _, terms, steps = vocabulary.ancestors(np.array([term]))
    return dict(zip(terms.tolist(), steps.tolist(), strict=True))
