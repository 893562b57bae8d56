"""Names for the nodes that are made, or change, after the first clustering."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from purport._runtime.arrays import Ints, segment_ids
from purport.collection import phrases
from purport.concepts.analysis import analyse
from purport.corpus.boilerplate import find_boilerplate
from purport.language import language_of
from purport.naming import Description, describe, phrases_of
from purport.naming.parents import by_parents
from purport.naming.scoring import WORD_SHARE
from purport.settings import Settings
from purport.store import clusters, documents, spaces, texts
from purport.store.database import Database
from purport.store.tree import BROAD, FINE, LONGEST_NAME, NORMAL, Node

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
# Subclusters are so small that such a step would be every document.
SUBCLUSTER_STEP = 0.25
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
    place = np.arange(bounds[-1]) - bounds[segment_ids(bounds)]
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
    """A sample of the texts that are not in these clusters or subclusters."""
    places = texts.places(db, texts.sample(db, None, 4 * REST))
    inside = np.isin(places["cluster"], without) | np.isin(places["subcluster"], without)
    return places["number"][~inside][:REST]


def follow_members(db: Database, before: Mapping[int, int]) -> None:
    """Describe again the nodes that have changed much since they had these sizes."""
    tree, now = clusters.read(db), clusters.uses(db)

    def step(sizes: Mapping[int, int], node: Node) -> int:
        size = sum(sizes.get(id, 0) for id in tree.holders(node))
        return int(np.log1p(size) / (SUBCLUSTER_STEP if node.depth == FINE else STEP))

    redescribe(db, [id for id, node in tree.items() if step(before, node) != step(now, node)])


def redescribe(db: Database, ids: Iterable[int | None], anew: bool = False) -> None:
    """Give nodes new concepts, and new automatic names where the old are now worse."""
    ids, earlier = set(ids) - {clusters.no_answer(db)}, clusters.read(db)
    for depth in (NORMAL, BROAD):
        _redescribe(db, [node.id for node in earlier.at_depth(depth) if node.id in ids], anew)
    tree = clusters.read(db)
    _redescribe(db, [node.id for node in tree.at_depth(FINE) if node.id in ids], anew)
    give_way(db, ids)


def give_way(db: Database, ids: Collection[int | None]) -> None:
    """Name again the subclusters whose automatic names these nodes have taken."""
    tree = clusters.read(db)
    above = {
        n.name.casefold() for n in tree.values() if n.id in ids and (n.depth != FINE or n.renamed)
    }
    own = (n for n in tree.at_depth(FINE) if not n.renamed and n.name.casefold() in above)
    _redescribe(db, [node.id for node in own], anew=True)


def taken_names(nodes: Iterable[Node], depth: int) -> list[str]:
    """Those that a new automatic name at this depth must differ from."""
    return [node.name for node in nodes if depth == FINE or node.depth != FINE or node.renamed]


def _redescribe(db: Database, ids: list[int], anew: bool) -> None:
    """Of nodes of one depth."""
    tree = clusters.read(db)
    own = {tree[id]: texts.sample(db, tree.holders(tree[id]), MOST) for id in ids}
    clusters.write(db, [replace(node, concepts=()) for node in own if not len(own[node])])
    if not (own := {node: numbers for node, numbers in own.items() if len(numbers)}):
        return
    parts = [rest(db, [id for node in own for id in tree.holders(node)]), *own.values()]
    labels = np.repeat(np.arange(len(parts)) - 1, list(map(len, parts)))
    others = (node for node in tree.values() if node.renamed or node not in own)
    taken = taken_names(others, tree[ids[0]].depth)
    found = described_stored(db, np.concatenate(parts), labels, taken)
    used = {name.casefold() for name in (*taken, *(each.name for each in found))}
    for (node, numbers), new in zip(own.items(), found, strict=True):
        stays = node.renamed or (
            not anew
            and node.name.casefold() not in used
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
    taken = set(map(str.casefold, taken_names(nodes.values(), nodes[id].depth)))
    if name.casefold() not in taken and len(name) <= LONGEST_NAME:
        clusters.write(db, [replace(nodes[id], name=name)])
        give_way(db, [id])


def _is_as_good(old: str, new: str, contents: list[str]) -> bool:
    return _use(old, contents) >= max(1, NAME_KEPT * _use(new, contents))


def _use(name: str, contents: list[str]) -> int:
    """The texts that hold its least used word."""
    contents = list(map(phrases.folded, contents))
    finders = map(phrases.finder, phrases.words_in(name))
    return min((sum(map(holds, contents)) for holds in finders), default=0)
