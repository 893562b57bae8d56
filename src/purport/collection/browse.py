"""Read a collection: its clusters, their documents, and what they hold."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest

import numpy as np

from purport._runtime.arrays import Floats, Ints
from purport._runtime.parallel import blocks
from purport.clustering.detail import DETAILS, Detail
from purport.collection import layout, phrases, units
from purport.collection.results import Documents, Named
from purport.collection.units import Membership, Passage
from purport.collection.view import View
from purport.errors import InputError, check_whole
from purport.files import Table
from purport.files.tabular import Listing
from purport.store import clusters, documents, passages, postings, spaces, texts, vectors
from purport.store.database import Database
from purport.store.documents import Document, Id
from purport.store.tree import FINE, NORMAL, Node, scores_at

Offsets = int | Sequence[int] | None
EXAMPLES = 3
# What a code book holds of each cluster: enough to classify by, and few enough to read.
CODE_EXAMPLES = 10
EXAMPLE_CHARACTERS = 2000


@dataclass(frozen=True)
class Cluster:
    """A node of the tree: a theme, a cluster or a subcluster.

    Attributes
    ----------
    id : int
    name : str
    size : int
        Its documents, copies included.
    concepts : tuple of str
        The phrases that set it apart.
    examples : tuple of str
        The texts of its most typical documents.
    parent : int or None
        The id of the node above it.
    detail : {"broad", "normal", "fine"}
        Its depth: that of a theme, a cluster or a subcluster.
    """

    id: int
    name: str
    size: int
    concepts: tuple[str, ...]
    examples: tuple[str, ...]
    parent: int | None
    detail: Detail = "normal"


@dataclass(frozen=True)
class ConceptCount:
    """How many documents hold a phrase as it is written, in any case.

    Attributes
    ----------
    concept : str
    documents : int
        Those of the cluster.
    everywhere : int
        Those of the collection.
    """

    concept: str
    documents: int
    everywhere: int


@dataclass(frozen=True)
class Points:
    """The `ids`, `labels` and unit `vectors` of documents that have text, in their order."""

    ids: list[Id]
    labels: Ints
    vectors: Floats


def as_listing(key: str, nodes: Iterable[Cluster]) -> Listing[Cluster]:
    return Listing(nodes, key=key, item_type=Cluster)


def listing(view: View) -> list[Cluster]:
    """The nodes that the view's level shows."""
    return list(view.kept("clusters", lambda: summaries(view, view.tree.level(view.depth))))


def parents(view: View) -> list[Cluster]:
    """The nodes one depth above those of the view's level, but for any that it shows itself."""

    def read() -> list[Cluster]:
        above = view.tree.at_depth(view.depth - 1)
        return summaries(view, [n for n in above if view.depth not in view.tree.levels_of(n)])

    return list(view.kept("themes", read))


def subclusters(view: View) -> list[Cluster]:
    return list(view.kept("subclusters", lambda: summaries(view, view.tree.at_depth(FINE))))


def summaries(view: View, nodes: Iterable[Node]) -> list[Cluster]:
    totals, found = clusters.uses(view.db), []
    for node in nodes:
        size, typical = _whole(view, node, totals) if view.is_whole else _part(view, node)
        examples = tuple(texts.contents(view.db, np.array(typical[:EXAMPLES], np.int64)))
        # A cluster that stands for itself among subclusters has none of their kind of parent.
        parent = None if view.depth == FINE and view.tree.levels_of(node) > {FINE} else node.parent
        detail = DETAILS[node.depth]
        found.append(Cluster(node.id, node.name, size, node.concepts, examples, parent, detail))
    return found


def _whole(view: View, node: Node, totals: dict[int, int]) -> tuple[int, list[int]]:
    """Its size and its typical texts, by the store's totals and indexes: no other row is read."""
    db, holders = view.db, sorted(view.tree.holders(node), key=lambda id: -totals.get(id, 0))
    typical = zip_longest(*(texts.members(db, [id], EXAMPLES) for id in holders[:EXAMPLES]))
    size = sum(totals.get(id, 0) for id in holders)
    if passages.exist(db):
        size = documents.count_in(db, holders)
    return size, [number for number in chain.from_iterable(typical) if number is not None]


def _part(view: View, node: Node) -> tuple[int, list[int]]:
    own = _typical_first(view.members_of(node))
    return len(np.unique(own["row"])), _distinct(own["number"])[:EXAMPLES].tolist()


def _typical_first(members: np.ndarray) -> np.ndarray:
    return members[np.lexsort([members["number"], -members["score"]])]


def _distinct(values: Ints) -> Ints:
    """Each value once, in their order."""
    return values[np.sort(np.unique(values, return_index=True)[1])]


def document(view: View, id: Id) -> Document:
    return _shown(view, documents.require(view.db, [id])[0])[0]


def _shown(view: View, positions: Ints | list[int]) -> list[Document]:
    """The documents at these positions, each in its node of the view's level."""
    found = documents.at(view.db, positions)
    if view.depth != NORMAL:
        own = [at for at, each in enumerate(found) if each.text is not None]
        numbers = documents.require(view.db, [found[at].id for at in own])[1]
        labels, scores = view.placed(texts.places(view.db, numbers))
        for at, label, score in zip(own, labels.tolist(), scores.tolist(), strict=True):
            found[at] = replace(found[at], cluster=label, score=score)
    return found


def memberships(view: View, id: Id) -> list[Membership]:
    if len(own := passages.read(view.db, documents.require(view.db, [id])[0])):
        own["cluster"], own["score"] = view.placed(texts.places(view.db, own["number"]))
        return units.memberships(own)
    found = document(view, id)
    if found.text is None or found.cluster is None:
        return []
    return [Membership(found.cluster, found.score or 0.0, 0, len(found.text))]


def chosen_texts(db: Database, ids: Sequence[Id], at: Offsets) -> Ints:
    """The text of each passage of these documents, or of the one at an offset in each."""
    positions, numbers = documents.require(db, ids)
    if (numbers < 0).any():
        raise InputError(
            f"The document {ids[int(numbers.argmin())]!r} has no text, so it can be in no "
            "cluster. Leave it out."
        )
    if at is None:
        return documents.texts_of(db, positions)
    offsets = list(at) if isinstance(at, Iterable) else [at]
    if len(ids) != len(offsets) or not passages.exist(db):
        raise InputError(
            "A passage is that of one document, in a collection that is cut into them."
        )
    found = {}
    for row, (id, offset) in enumerate(zip(ids, offsets, strict=True)):
        own, offset = passages.read(db, positions[row : row + 1]), whole_number("at", offset)
        holding = own[(own["start"] <= offset) & (offset < own["end"])]
        if not len(holding):
            starts = ", ".join(map(str, own["start"][:20].tolist()))
            raise InputError(f"No passage of {id!r} stands at {offset}. They start at {starts}.")
        found[holding[["row", "start"]][0].item()] = holding["number"][0]
    return np.array(list(found.values()), np.int64)


def sizes(view: View, of_passages: bool) -> dict[int, int]:
    """Of the nodes that `listing` and `parents` give."""
    shown = (*view.tree.level(view.depth), *view.tree.at_depth(view.depth - 1))
    rows = {node.id: view.members_of(node)["row"] for node in shown}
    return {id: len(own if of_passages else np.unique(own)) for id, own in rows.items()}


def passage_page(view: View, cluster: object, start: int, n: int | None) -> Listing[Passage]:
    own = _typical_first(view.members_of(view.tree.find(cluster)))[_range(start, n)]
    moved = (texts.places(view.db, own["number"])["anchor"] >= 0).tolist()
    rows = own[["row", "cluster", "score", "start"]].tolist()
    found = [
        Passage(label, score, at, at + len(text), view.ids[row], text, by_user)
        for (row, label, score, at), text, by_user in zip(
            rows, texts.contents(view.db, own["number"]), moved, strict=True
        )
    ]
    return Named(found, key="passages", item_type=Passage, tree=view.tree)


def page(view: View, cluster: object, start: int, n: int | None) -> Documents:
    node, wanted = view.node(cluster), _range(start, n)
    if view.is_whole and (node is None or node.depth != FINE):  # Then an index gives the order.
        holders = None if node is None else view.tree.holders(node)
        count = -1 if n is None else wanted.stop - wanted.start
        positions = documents.page(view.db, holders, wanted.start, count)
    else:
        rows = view.rows_with_text
        if node is not None:
            rows = _distinct(_typical_first(view.members_of(node))["row"])
        positions = view.positions[rows[wanted]].tolist()
    found, best = _shown(view, positions), _best_passages(view, node, positions)
    by_id = {each.id: best[at] for each, at in zip(found, positions, strict=True) if at in best}
    return Documents(found, tree=view.tree, layout=layout.read(view.db), best=by_id)


def _best_passages(view: View, node: Node | None, positions: list[int]) -> dict[int, Membership]:
    """By the position of each of these documents, its passage that best fits the node."""
    if node is None or not passages.exist(view.db):
        return {}
    own = passages.read(view.db, np.array(positions, np.int64))
    places = texts.places(view.db, own["number"])
    own["cluster"], own["score"] = view.placed(places)[0], scores_at(places, node.depth)
    own = _typical_first(own[view.tree.holds(node, places)])
    rows, first = np.unique(own["row"], return_index=True)
    return dict(zip(rows.tolist(), units.memberships(own[first]), strict=True))


def _range(start: int, n: int | None) -> slice:
    start = whole_number("start", start)
    return slice(start, None if n is None else start + whole_number("n", n))


def codebook(view: View) -> Table:
    """A cluster's examples are spread over the better half of it, with any that the user moved."""
    db, rows = view.db, []
    for node in view.tree.level(view.depth):
        own = texts.places(db, _distinct(_typical_first(view.members_of(node))["number"]))
        if node.id == clusters.no_answer(db) or not (len(own) or view.is_whole):
            continue
        step = max(1, len(own) // (2 * CODE_EXAMPLES))
        moved = own["number"][own["anchor"] >= 0][:CODE_EXAMPLES]
        numbers = _distinct(np.append(own["number"][::step][:CODE_EXAMPLES], moved))
        examples = [text[:EXAMPLE_CHARACTERS] for text in texts.contents(db, numbers)]
        cells = zip_longest([", ".join(node.concepts) or None], examples)
        rows += [{"code": node.name, "description": a, "example": b} for a, b in cells]
    return Table({name: [row[name] for row in rows] for name in ("code", "description", "example")})


def concept_counts(view: View, cluster: object) -> list[ConceptCount]:
    node = view.tree.find(cluster)
    holders: dict[str, list[int]] = view.db.of_documents("holders", dict)
    if unknown := [concept for concept in node.concepts if concept not in holders]:
        holders |= _holders(view.db, unknown)
    parts = view.members_of(node), view.members
    found = [
        ConceptCount(
            each, *(len(set(p["row"][np.isin(p["number"], holders[each])])) for p in parts)
        )
        for each in node.concepts
    ]
    return sorted((each for each in found if each.documents), key=lambda each: -each.documents)


def _holders(db: Database, concepts: list[str]) -> dict[str, list[int]]:
    """The texts that hold each phrase. Only those that the index finds its words in are read."""
    from purport.concepts.analysis import analyse
    from purport.language import language_of
    from purport.search.keys import root_keys

    language = language_of(spaces.settings(db))
    waiting: dict[int, list[str]] = {}
    for concept in concepts:
        words = analyse([concept], (), language).words.forms
        keys = np.unique(root_keys(words, language))
        counts = np.bincount(postings.find(db, "words", keys)[1]["text"])
        likely = np.flatnonzero(counts == len(keys)) if words else texts.sample(db, None)
        for number in likely.tolist():
            waiting.setdefault(number, []).append(concept)
    found: dict[str, list[int]] = {concept: [] for concept in concepts}
    holds, numbers = {each: phrases.finder(each) for each in concepts}, np.array(sorted(waiting))
    for rows in blocks(len(numbers), vectors.BLOCK_ROWS):
        contents = map(phrases.folded, texts.contents(db, numbers[rows]))
        for number, content in zip(numbers[rows].tolist(), contents, strict=True):
            for concept in filter(lambda each: holds[each](content), waiting[number]):
                found[concept].append(number)
    return found


def points(view: View, most: int | None) -> Points:
    rows, held = view.rows_with_text, view.places
    if most is not None and len(rows) > whole_number("most", most):
        rows = np.sort(np.random.default_rng(0).choice(rows, most, replace=False))
    chosen = [view.ids[row] for row in rows.tolist()]
    return Points(chosen, held["cluster"][rows], vectors.read(view.db, held["number"][rows]))


def whole_number(name: str, value: int) -> int:
    check_whole(name, value, 0)
    return min(int(value), 2**62)
