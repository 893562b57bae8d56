"""Rename, merge, move and make nodes. Each edit is one transaction, and can be undone."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from purport._runtime.arrays import Ints
from purport.collection import assign
from purport.collection.browse import Offsets, chosen_texts
from purport.collection.describe import MOST, follow_members, name_merge, redescribe
from purport.collection.subclusters import editing
from purport.collection.view import View
from purport.corpus.distinct import canonical
from purport.errors import InputError, LimitError, counted
from purport.store import clusters, documents, history, passages, texts
from purport.store.database import Database
from purport.store.documents import Id
from purport.store.tree import BROAD, FINE, LONGEST_NAME, NORMAL, Node, Tree

JOINT = " & "
# A merge's name speaks for its largest parts: as few as make up this share of it, and at most so
# many, so that it stays short.
MAIN_SHARE = 2 / 3
MAIN_PARTS = 3


@dataclass(frozen=True)
class MoveCount:
    """What a move would take.

    Attributes
    ----------
    documents : int
        The documents that would move, whole or in part.
    passages : int
        What `move` would return. A whole document is one.
    copies : int
        Those of the `passages` that were not chosen, and go because they repeat one that was.
    emptied : tuple of int
        The ids of the clusters that would be left with nothing.
    """

    documents: int
    passages: int
    copies: int
    emptied: tuple[int, ...]


def rename(db: Database, cluster: object, name: str) -> None:
    with editing(db):
        tree, before = clusters.read(db), history.state(db)
        node = tree.find(cluster)
        new = _named(node, name, tree)
        clusters.write(db, [new])
        history.record(db, "rename", f"Renamed “{node.name}” to “{new.name}”", before)


def set_detail(db: Database, detail: str) -> None:
    """Store the level that labels are given at. The tree stays as it is."""
    with editing(db):
        before = history.state(db, None, "detail")
        db.set(detail=detail)
        view = View(db)
        shown = counted(len(view.tree.level(view.depth)), "cluster")
        history.record(db, "recluster", f"Changed to the {detail} level, of {shown}", before)


def merge(db: Database, chosen: Sequence[object], name: str | None) -> int:
    with editing(db):
        tree, totals = clusters.read(db), clusters.uses(db)
        parts = _of_one_depth(map(tree.find, chosen))
        size = {node: sum(totals.get(id, 0) for id in tree.holders(node)) for node in parts}
        ids, named = [node.id for node in parts], [node for node in parts if node.renamed]
        if name is None and named:
            # The user's names for a minority would not be true of the rest.
            few = 2 * sum(size[node] for node in named) < sum(size.values())
            name = JOINT.join(node.name for node in dict.fromkeys([*_main(size) * few, *named]))
        first = replace(parts[0], merged=parts[0].depth != NORMAL)
        if name is not None:
            first = _named(first, name, tree, ids)
        samples = {node: texts.sample(db, tree.holders(node), MOST) for node in _main(size)}
        places = texts.places(db, texts.members(db, ids))
        before = history.state(db, places.copy(), "no_answer")
        if clusters.no_answer(db) in ids:
            db.set(no_answer=None)
        _join(db, tree, parts, places)
        clusters.delete(db, ids[1:])
        clusters.write(db, [first])
        clusters.drop_empty(db)
        redescribe(db, [first.id], anew=True)
        if name is None and first.id in clusters.read(db):
            name_merge(db, first.id, samples)
        if len(above := {node.parent for node in parts}) > 1:
            redescribe(db, above)
        result = clusters.read(db).get(first.id, first).name
        *most, last = (f"“{node.name}”" for node in parts if node.name != result)
        others = f"{', '.join(most)} and {last}" if most else last
        history.record(db, "merge", f"Merged {others} into “{result}”", before)
    return first.id


def _of_one_depth(nodes: Iterable[Node]) -> list[Node]:
    parts = list(dict.fromkeys(nodes))
    if len(parts) < 2:
        raise InputError("Merging takes two or more different clusters. Name them all.")
    for first, other in ((parts[0], each) for each in parts if each.depth != parts[0].depth):
        raise InputError(
            f"“{first.name}” is a {first.kind}, and “{other.name}” is a {other.kind}. "
            "Merge those of one kind, or move the documents."
        )
    return parts


def _join(db: Database, tree: Tree, parts: list[Node], places: np.ndarray) -> None:
    """Give the first part the others' children and texts."""
    first, children = parts[0], [tree[id] for node in parts for id in tree.children[node.id]]
    if first.depth == NORMAL and children:
        # Every text of a divided cluster is in a subcluster, so an undivided part becomes one.
        for node in parts:
            if (own := (places["cluster"] == node.id) & (places["subcluster"] < 0)).any():
                id = places["subcluster"][own] = db.take("next_cluster", 1)
                children.append(replace(node, id=id, renamed=False, depth=FINE))
    clusters.write(db, [replace(node, parent=first.id) for node in children])
    if first.depth == FINE:
        marks = places["merged"][places["cluster"] == first.parent]
        places["cluster"], places["subcluster"] = first.parent, first.id
        # If their cluster is itself a merge, that holds these together as well.
        places["merged"] = marks[0] if marks.any() and marks[0] else db.get("next_edit")
    else:
        places["cluster"], places["merged"] = first.id, db.get("next_edit")
    assign.relocate(db, places)


def _main(size: Mapping[Node, int]) -> list[Node]:
    parts = sorted(size, key=lambda node: -size[node])
    covered = np.cumsum([size[node] for node in parts])
    return parts[: min(int(np.searchsorted(covered, MAIN_SHARE * covered[-1])) + 1, MAIN_PARTS)]


def count_move(view: View, ids: Sequence[Id], cluster: object, at: Offsets) -> MoveCount:
    db, tree, target = view.db, view.tree, view.node(cluster)
    numbers, chosen = np.unique(chosen_texts(db, ids, at), return_counts=True)
    places = texts.places(db, numbers)
    if target is not None:
        places, chosen = (each[~tree.holds(target, places)] for each in (places, chosen))
    uses, totals = documents.copies(db, places["number"]), clusters.uses(db)
    origins = view.placed(places)[0]
    # A node that holds the target loses nothing.
    kept = [] if target is None else tree.above(target)
    emptied = [
        id
        for id in np.unique(origins).tolist()
        if id not in kept
        and uses[origins == id].sum() == sum(totals.get(each, 0) for each in tree.holders(tree[id]))
    ]
    count, copies = int(uses.sum()), int((uses - chosen).sum())
    return MoveCount(len(documents.ids_of(db, places["number"])), count, copies, tuple(emptied))


def move(db: Database, ids: Sequence[Id], cluster: object, at: Offsets) -> int:
    with editing(db):
        node, before = clusters.read(db).find(cluster), history.state(db)
        count, places = _move(db, chosen_texts(db, ids, at), node)
        if count:
            moved = counted(count, "passage" if passages.exist(db) else "document")
            summary = f"Moved {moved} to “{clusters.read(db)[node.id].name}”"
            history.record(db, "move", summary, replace(before, places=places))
    return count


def new_cluster(db: Database, name: str, ids: Sequence[Id], at: Offsets) -> int:
    with editing(db):
        if not ids:
            raise InputError("A new cluster needs a document. Give one id or more.")
        before = history.state(db)
        node = _named(Node(db.take("next_cluster", 1), "", True, ()), name, clusters.read(db))
        clusters.write(db, [node])
        count, places = _move(db, chosen_texts(db, ids, at), node)
        moved = counted(count, "passage" if passages.exist(db) else "document")
        history.record(db, "new", f"Made “{node.name}” of {moved}", replace(before, places=places))
    return node.id


def _move(db: Database, numbers: Ints, node: Node) -> tuple[int, np.ndarray]:
    """Gives how many uses of these texts moved, and where the texts were."""
    tree, sizes = clusters.read(db), clusters.uses(db)
    before = texts.places(db, np.unique(numbers))
    before = before[~tree.holds(node, before)]
    places = before.copy()
    places["merged"], places["subcluster"] = 0, node.id if node.depth == FINE else -1
    if node.depth != BROAD:
        places["cluster"] = node.parent if node.depth == FINE else node.id
    elif own := tree.children[node.id]:
        nearest = assign.nearest_centres(db, places["number"], clusters.sums(db, own))
        places["cluster"] = np.array(own)[nearest]
    else:
        raise InputError(f"The theme “{node.name}” has no cluster to move them to. Choose another.")
    homes = places["subcluster" if node.depth == FINE else "cluster"]
    for id in np.unique(homes).tolist():
        anchor = texts.most_typical_unmoved(db, id)
        places["anchor"][homes == id] = places["number"][homes == id] if anchor is None else anchor
    assign.relocate(db, places)
    clusters.drop_empty(db)
    follow_members(db, sizes)
    return int(documents.copies(db, places["number"]).sum()), before


def _named(node: Node, name: object, tree: Tree, leaving: Sequence[int] = ()) -> Node:
    """No level may show one name twice, but the nodes that are `leaving` give theirs up."""
    if not isinstance(name, str) or not name.strip():
        raise InputError(f"{name!r} cannot be a name. Give a word or a phrase.")
    name = " ".join(canonical(name).split())
    if len(name) > LONGEST_NAME:
        raise LimitError(f"A name has at most {LONGEST_NAME} characters. Give a shorter one.")
    for other in tree.values():
        is_same = other.name.casefold() == name.casefold() and other.id not in (node.id, *leaving)
        if is_same and tree.levels_of(other) & tree.levels_of(node):
            raise InputError(
                f"“{other.name}” is already the name of a {other.kind}. Choose another, or merge "
                "the two."
            )
    return replace(node, name=name, renamed=True)
