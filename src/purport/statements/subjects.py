"""In a language that has no entailment: groups of near texts, each with a typical sentence."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

import numpy as np

from purport._runtime.arrays import Floats, Ints
from purport.clauses.negation import NEGATORS
from purport.corpus.near_copies import words
from purport.statements.candidates import near_groups
from purport.statements.groups import Group, Texts
from purport.statements.quotes import cut
from purport.statements.summary import LONGEST_WORDING, budget

# Texts are on one subject if their vectors have this cosine.
NEAR = 0.6
# The nearest texts, of which one gives the wording.
TRIED = 12


def subjects(texts: Texts, rows: Ints, vectors: Floats) -> list[Group]:
    """Of these rows and their vectors. A text with a negator stays apart from one without."""
    messages = [texts.messages[row] for row in rows.tolist()]
    denying = np.array([not NEGATORS.isdisjoint(words(each)) for each in messages], bool)
    near = near_groups(vectors, texts.copies[rows].astype(np.float32), denying, NEAR)
    shared = (own for own in near if texts.copies[rows[own]].sum() > 1)
    found: dict[str, Group] = {}
    for own in islice(shared, budget(len(rows))):
        nearest = own[np.argsort(-vectors[own] @ vectors[own].sum(axis=0), kind="stable")]
        for group in _worded(texts, rows[nearest]):
            found.setdefault(group.text, group)
    return list(found.values())


def _worded(texts: Texts, rows: Ints) -> Iterator[Group]:
    """By the short sentence whose words the others use most. Each text's quote is likest to it."""
    messages = [texts.messages[row] for row in rows.tolist()]
    owner, spans = np.split(cut(messages), [1], axis=1)
    owner = owner.ravel()
    written = [messages[at][a:b] for at, (a, b) in zip(owner, spans.tolist(), strict=True)]
    held = [set(words(each)) for each in written]
    uses = Counter(word for message in messages for word in set(words(message)))

    def typical(at: int) -> float:
        return sum(uses[word] - 1 for word in held[at]) / max(len(written[at]), LONGEST_WORDING / 2)

    if tried := [at for at in np.flatnonzero(owner < TRIED).tolist() if held[at]]:
        best = max(tried, key=typical)
        order = np.lexsort([np.array([-len(each & held[best]) for each in held]), owner])
        quoted = order[np.unique(owner[order], return_index=True)[1]]
        own, text = rows[owner[quoted]], " ".join(written[best].split()).rstrip(".。!")
        denied = not NEGATORS.isdisjoint(held[best])
        yield Group(text, denied, None, own, 0 * own, *texts.quotes(own, spans[quoted]))
