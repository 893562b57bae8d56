"""Names for clusters and themes that are made after the first clustering."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from purport._runtime.arrays import Ints, owners
from purport.concepts.analysis import analyse
from purport.concepts.boilerplate import find_boilerplate
from purport.naming import Description, describe
from purport.settings import Settings
from purport.store import clusters, spaces, texts
from purport.store.clusters import Node
from purport.store.database import Database

# Names come from a sample, so that an edit takes the same time in a collection of any size:
# these many texts in all, within these bounds for each cluster,
SAMPLE = 2400
FEWEST, MOST = 30, 300
# and these many of the other clusters', to tell what is special from what is everywhere.
REST = 400
# The sentences of each text whose parts of speech come from the labeller.
LABELLED_SENTENCES = 3


def described(
    contents: Sequence[str], labels: Ints, settings: Settings, taken: Collection[str]
) -> list[Description]:
    """`describe` for texts in a random order. Those labelled -1 are the rest."""
    quota = min(MOST, max(FEWEST, SAMPLE // (int(labels.max()) + 1)))
    order = np.argsort(labels, kind="stable")
    rank = np.arange(len(order)) - np.searchsorted(labels[order], labels[order])
    chosen = np.sort(order[rank < np.where(labels[order] < 0, REST, quota)])
    analysis = analyse([contents[at] for at in chosen.tolist()], settings.stop_words)
    bounds = analysis.tokens.documents
    place = np.arange(bounds[-1]) - bounds[owners(bounds)]
    analysis = analysis.with_roles(place < LABELLED_SENTENCES)
    boilerplate = find_boilerplate(analysis.words).covers(analysis.words)
    return describe(analysis, labels[chosen], boilerplate, taken)


def rest(db: Database, without: Sequence[int] = ()) -> list[str]:
    """A sample of the texts that are not in these clusters."""
    numbers = texts.sample(db, None, 4 * REST)
    others = ~np.isin(texts.places(db, numbers)["cluster"], without)
    return texts.contents(db, numbers[others][:REST])


def description(db: Database, leaves: Sequence[int], taken: Collection[str]) -> Description:
    """Of these stored clusters, taken together."""
    own = texts.contents(db, texts.sample(db, leaves, MOST))
    others = rest(db, leaves)
    labels = np.repeat([0, -1], [len(own), len(others)])
    return described(own + others, labels, spaces.settings(db), taken)[0]


def redescribe(db: Database, id: int, name: bool = True) -> None:
    """Give a stored cluster or theme new concepts, and a new name if asked."""
    nodes = clusters.read(db)
    leaves = clusters.leaves(nodes, nodes[id])
    new = Description(nodes[id].name, ())
    if clusters.sizes(db).keys() & leaves:
        new = description(db, leaves, [each.name for each in nodes.values() if each.id != id])
    node = replace(nodes[id], concepts=new.concepts)
    clusters.write(db, [replace(node, name=new.name) if name else node])


def themed(
    nodes: Sequence[Node],
    parents: Ints,
    contents: Sequence[str],
    labels: Ints,
    settings: Settings,
    first_id: int,
) -> list[Node]:
    """Clusters with their parents set, then the themes. `labels` are places in `nodes`."""
    found = [
        replace(node, parent=None if parent < 0 else first_id + parent)
        for node, parent in zip(nodes, parents.tolist(), strict=True)
    ]
    if parents.max() >= 0:
        names = described(contents, parents[labels], settings, [node.name for node in nodes])
        found += [
            Node(id, each.name, False, each.concepts, theme=True)
            for id, each in enumerate(names, first_id)
        ]
    return found
