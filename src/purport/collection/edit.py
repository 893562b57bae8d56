"""Rename, merge, move and make clusters. Each edit is one transaction, and can be undone."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from purport._runtime.arrays import Ints
from purport.collection import assign, given_names
from purport.collection.browse import Offsets, chosen_texts
from purport.collection.describe import MOST, follow_members, name_merge, redescribe
from purport.collection.given_names import JOINT, LONGEST_NAME, TRUE_SHARE
from purport.concepts.distinct import canonical
from purport.errors import InputError, LimitError, counted
from purport.store import clusters, documents, history, passages, texts
from purport.store.clusters import Node
from purport.store.database import Database
from purport.store.documents import Id

# A merge's name speaks for at most this many of its parts, so that it stays short.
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
    with db.writing():
        nodes, before = clusters.read(db), history.state(db, None, "spare_names")
        node = clusters.find(nodes, cluster, themes=True)
        new = _named(node, name, nodes.values())
        clusters.write(db, [new])
        given_names.forget(db, node.name, new.name)
        history.record(db, "rename", f"Renamed “{node.name}” to “{new.name}”", before)


def merge(db: Database, chosen: Sequence[object], name: str | None) -> int:
    with db.writing():
        nodes = clusters.read(db)
        parts = list(dict.fromkeys(clusters.find(nodes, each) for each in chosen))
        if len(parts) < 2:
            raise InputError("Merging takes two or more different clusters. Name them all.")
        ids, first = [node.id for node in parts], parts[0]
        sizes, named = clusters.uses(db), [node for node in parts if node.renamed]
        size = {node: sizes.get(node.id, 0) for node in parts}
        if name is None and named:
            # The user's names for a minority would not be true of the rest.
            few = 2 * sum(size[node] for node in named) < sum(size.values())
            name = JOINT.join(node.name for node in dict.fromkeys([*_main(size) * few, *named]))
        if name is not None:
            first = _named(first, name, (node for node in nodes.values() if node.id not in ids))
        places = texts.places(db, texts.members(db, ids))
        before = history.state(db, places.copy(), "spare_names", "no_answer")
        if clusters.no_answer(db) in ids:
            db.set(no_answer=None)
        given_names.remember(db, given_names.read(db, parts))
        if name is not None:
            given_names.forget(db, first.name)
        samples = {node: texts.sample(db, [node.id], MOST) for node in _main(size)}
        places["cluster"], places["merged"] = first.id, db.get("next_edit")
        assign.relocate(db, places)
        clusters.delete(db, ids[1:])
        clusters.write(db, [first])
        clusters.drop_empty(db)
        redescribe(db, [first.id], anew=True)
        if name is None:
            name_merge(db, first.id, samples)
        if len(themes := {node.parent for node in parts}) > 1:
            redescribe(db, themes)
        result = clusters.read(db).get(first.id, first).name
        *most, last = (f"“{node.name}”" for node in parts if node.name != result)
        others = f"{', '.join(most)} and {last}" if most else last
        history.record(db, "merge", f"Merged {others} into “{result}”", before)
    return first.id


def _main(size: Mapping[Node, int]) -> list[Node]:
    """The largest parts of a merge: as few as make up `TRUE_SHARE` of it."""
    parts = sorted(size, key=lambda node: -size[node])
    covered = np.cumsum([size[node] for node in parts])
    return parts[: min(int(np.searchsorted(covered, TRUE_SHARE * covered[-1])) + 1, MAIN_PARTS)]


def count_move(db: Database, ids: Sequence[Id], cluster: object, at: Offsets) -> MoveCount:
    target = None if cluster is None else clusters.find(clusters.read(db), cluster).id
    numbers, chosen = np.unique(chosen_texts(db, ids, at), return_counts=True)
    origins = texts.places(db, numbers)["cluster"]
    numbers, chosen, origins = (each[origins != target] for each in (numbers, chosen, origins))
    uses = documents.copies(db, numbers)
    emptied = (id for id, size in clusters.uses(db).items() if uses[origins == id].sum() == size)
    count, copies = int(uses.sum()), int((uses - chosen).sum())
    return MoveCount(len(documents.ids_of(db, numbers)), count, copies, tuple(emptied))


def move(db: Database, ids: Sequence[Id], cluster: object, at: Offsets) -> int:
    with db.writing():
        node, before = clusters.find(clusters.read(db), cluster), history.state(db)
        count, places = _move(db, chosen_texts(db, ids, at), node.id)
        if count:
            moved = counted(count, "passage" if passages.exist(db) else "document")
            summary = f"Moved {moved} to “{clusters.read(db)[node.id].name}”"
            history.record(db, "move", summary, replace(before, places=places))
    return count


def new_cluster(db: Database, name: str, ids: Sequence[Id], at: Offsets) -> int:
    with db.writing():
        if not ids:
            raise InputError("A new cluster needs a document. Give one id or more.")
        before = history.state(db, None, "spare_names")
        node = _named(Node(db.take("next_cluster", 1), "", True, ()), name, before.nodes)
        clusters.write(db, [node])
        given_names.forget(db, node.name)
        count, places = _move(db, chosen_texts(db, ids, at), node.id)
        moved = counted(count, "passage" if passages.exist(db) else "document")
        history.record(db, "new", f"Made “{node.name}” of {moved}", replace(before, places=places))
    return node.id


def _move(db: Database, numbers: Ints, cluster: int) -> tuple[int, np.ndarray]:
    """Gives how many uses of these texts moved, and where the texts were."""
    before, sizes = texts.places(db, np.unique(numbers)), clusters.uses(db)
    before = before[before["cluster"] != cluster]
    places, anchor = before.copy(), texts.most_typical_unmoved(db, cluster)
    places["cluster"], places["merged"] = cluster, 0
    places["anchor"] = places["number"] if anchor is None else anchor
    assign.relocate(db, places)
    clusters.drop_empty(db)
    follow_members(db, sizes)
    return int(documents.copies(db, places["number"]).sum()), before


def _named(node: Node, name: object, nodes: Iterable[Node]) -> Node:
    if not isinstance(name, str) or not name.strip():
        raise InputError(f"{name!r} cannot be a name. Give a word or a phrase.")
    name = " ".join(canonical(name).split())
    if len(name) > LONGEST_NAME:
        raise LimitError(f"A name has at most {LONGEST_NAME} characters. Give a shorter one.")
    for other in nodes:
        if other.id != node.id and other.name.casefold() == name.casefold():
            kind = "theme" if other.theme else "cluster"
            raise InputError(
                f"“{other.name}” is already the name of a {kind}. Choose another, or merge the two."
            )
    return replace(node, name=name, renamed=True)
