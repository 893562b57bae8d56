"""Name a cluster by the term of the user's vocabulary that its documents' terms are kinds of."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from purport._runtime.arrays import Ints
from purport.concepts.analysis import Analysis
from purport.concepts.counts import tally
from purport.naming.names import Description
from purport.vocabulary import Vocabulary

# A parent is a name if this share of the cluster's documents hold it or a kind of it,
RECALL = 0.6
# if this share of all that do are in the cluster,
PRECISION = 0.5
# and if it covers this many times the documents that any one term does. Else that term will do.
GAIN = 1.5


def by_parents(
    descriptions: list[Description],
    vocabulary: Vocabulary,
    analysis: Analysis,
    labels: Ints,
    taken: Collection[str],
) -> list[Description]:
    """The descriptions, with a parent's name where one fits. `labels` are as for `describe`."""
    found, count = vocabulary.phrases.find(analysis.tokens), len(descriptions) + 1
    terms, column = np.unique(found.value, return_inverse=True)
    below, above, steps = vocabulary.ancestors(terms)
    held = tally(found.document, column, (len(labels), len(terms))).sign()
    under = (held @ tally(below, above, (len(terms), len(vocabulary)))).sign()
    members = tally(labels + 1, np.arange(len(labels)), (count, len(labels)))
    sizes, plain, covered = (
        np.bincount(labels + 1, minlength=count),
        members @ held,
        members @ under,
    )
    holders, height = under.sum(axis=0), np.zeros(len(vocabulary))
    np.maximum.at(height, above, steps)
    names = {each.casefold() for each in (*taken, *(own.name for own in descriptions))}
    result = list(descriptions)
    for label, own in enumerate(descriptions):
        row = covered[[label + 1]]
        least = max(RECALL * sizes[label + 1], GAIN * plain[[label + 1]].data.max(initial=1))
        fitting = (row.data >= least) & (row.data >= PRECISION * holders[row.indices])
        term, hits = row.indices[fitting], row.data[fitting]
        # The best F-measure, and of equals the narrowest term.
        for at in np.lexsort([height[term], -hits / (sizes[label + 1] + holders[term])])[:1]:
            if (name := vocabulary.name(term[at])).casefold() not in names and len(name) <= 80:
                names.add(name.casefold())
                result[label] = replace(own, name=name)
    return result
