"""Names for clusters and themes that are made, or change, after the first clustering."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from purport._runtime.arrays import Ints, owners
from purport.collection import phrases
from purport.collection.given_names import LONGEST_NAME
from purport.concepts.analysis import analyse
from purport.concepts.boilerplate import find_boilerplate
from purport.language import language_of
from purport.naming import Description, describe, phrases_of
from purport.naming.parents import by_parents
from purport.naming.scoring import WORD_SHARE
from purport.settings import Settings
from purport.store import clusters, documents, spaces, texts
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
# A cluster is described again each time that its size has changed by about this share.
STEP = 0.03
# It keeps its name while that is at least this much as widely used as the best name now.
NAME_KEPT = 0.75


def described(
    contents: Sequence[str],
    labels: Ints,
    settings: Settings,
    taken: Collection[str],
    copies: Ints | None = None,
    parents: Ints | None = None,
) -> list[Description]:
    """`describe` for texts in a random order. Those labelled -1 are the rest.

    With each cluster's theme as `parents`, the themes' descriptions follow the clusters'.
    """
    chosen = _sample(labels)
    analysis = analyse(
        [contents[at] for at in chosen.tolist()],
        settings.stop_words,
        language_of(settings),
        settings.masked,
    )
    bounds = analysis.tokens.documents
    place = np.arange(bounds[-1]) - bounds[owners(bounds)]
    analysis = analysis.with_roles(place < LABELLED_SENTENCES)
    boilerplate = find_boilerplate(analysis.words).covers(analysis.words)
    weights = None if copies is None else copies[chosen]

    def of(groups: Ints, taken: Collection[str]) -> list[Description]:
        found = describe(analysis, groups, boilerplate, taken, weights)
        if settings.vocabulary is None:
            return found
        return by_parents(found, settings.vocabulary, analysis, groups, taken)

    found = of(labels[chosen], taken)
    if parents is not None and parents.max() >= 0:
        found += of(parents[labels[chosen]], [*taken, *(each.name for each in found)])
    return found


def described_stored(
    db: Database, numbers: Ints, labels: Ints, taken: Collection[str], parents: Ints | None = None
) -> list[Description]:
    """`described` for stored texts, of which only the sample is read."""
    chosen = _sample(labels)
    contents, copies = texts.contents(db, numbers[chosen]), documents.copies(db, numbers[chosen])
    return described(contents, labels[chosen], spaces.settings(db), taken, copies, parents)


def _sample(labels: Ints) -> Ints:
    quota = min(MOST, max(FEWEST, SAMPLE // (int(labels.max()) + 1)))
    order = np.argsort(labels, kind="stable")
    rank = np.arange(len(order)) - np.searchsorted(labels[order], labels[order])
    return np.sort(order[rank < np.where(labels[order] < 0, REST, quota)])


def rest(db: Database, without: Sequence[int] = ()) -> Ints:
    """A sample of the texts that are not in these clusters."""
    numbers = texts.sample(db, None, 4 * REST)
    return numbers[~np.isin(texts.places(db, numbers)["cluster"], without)][:REST]


def follow_members(db: Database, before: Mapping[int, int]) -> None:
    """Describe again the clusters and themes that have changed much since they had these sizes."""
    nodes, now = clusters.read(db), clusters.uses(db)

    def step(sizes: Mapping[int, int], leaves: list[int]) -> int:
        return int(np.log1p(sum(sizes.get(id, 0) for id in leaves)) / STEP)

    below = {id: clusters.leaves(nodes, node) for id, node in nodes.items()}
    redescribe(db, [id for id, own in below.items() if step(before, own) != step(now, own)])


def redescribe(db: Database, ids: Iterable[int | None], anew: bool = False) -> None:
    """Give clusters or themes new concepts, and new automatic names where the old are now worse."""
    ids = set(ids) - {clusters.no_answer(db)}
    for themes in (False, True):
        nodes = clusters.read(db)
        chosen = [node for id, node in nodes.items() if id in ids and node.theme == themes]
        below = {node: clusters.leaves(nodes, node) for node in chosen}
        own = {node: texts.sample(db, leaves, MOST) for node, leaves in below.items()}
        clusters.write(db, [replace(node, concepts=()) for node in own if not len(own[node])])
        if not (own := {node: numbers for node, numbers in own.items() if len(numbers)}):
            continue
        parts = [rest(db, [id for leaves in below.values() for id in leaves]), *own.values()]
        labels = np.repeat(np.arange(len(parts)) - 1, list(map(len, parts)))
        taken = [node.name for node in nodes.values() if node.renamed or node not in own]
        found = described_stored(db, np.concatenate(parts), labels, taken)
        new_names = {each.name.casefold() for each in found}
        for (node, numbers), new in zip(own.items(), found, strict=True):
            stays = node.renamed or (
                not anew
                and node.name.casefold() not in new_names
                and _is_as_good(node.name, new.name, texts.contents(db, numbers))
            )
            name = node.name if stays else new.name
            clusters.write(db, [replace(node, name=name, concepts=new.concepts)])


def name_merge(db: Database, id: int, samples: Mapping[Node, Ints]) -> None:
    """Keep a merged cluster's new name if it is true of each main part, or else use theirs.

    A new name is what sets the cluster apart, which may be all in one small part. `samples` has
    some texts of each main part.
    """
    nodes = clusters.read(db)

    def is_true(numbers: Ints) -> bool:
        contents = texts.contents(db, numbers)
        uses = (_use(phrase, contents) for phrase in phrases_of(nodes[id].name))
        return max(uses) >= WORD_SHARE * len(contents)

    if all(map(is_true, samples.values())):
        return
    *most, last = dict.fromkeys(phrases_of(node.name)[0] for node in samples)
    name = f"{', '.join(most)} & {last}" if most else next(iter(samples)).name
    taken = {node.name.casefold() for node in nodes.values()}
    if name.casefold() not in taken and len(name) <= LONGEST_NAME:
        clusters.write(db, [replace(nodes[id], name=name)])


def _is_as_good(old: str, new: str, contents: list[str]) -> bool:
    return _use(old, contents) >= max(1, NAME_KEPT * _use(new, contents))


def _use(name: str, contents: list[str]) -> int:
    """The texts that hold its least used word."""
    contents = list(map(phrases.folded, contents))
    finders = map(phrases.finder, phrases.words_in(name))
    return min((sum(map(holds, contents)) for holds in finders), default=0)
