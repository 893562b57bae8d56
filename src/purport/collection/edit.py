"""Rename, merge, move and undo. Each edit is one transaction, and notes how to take it back."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from purport._runtime.arrays import Ints
from purport.collection import assign
from purport.collection.describe import redescribe
from purport.concepts.distinct import canonical
from purport.errors import InputError, LimitError
from purport.store import clusters, documents, texts
from purport.store.clusters import Before, Edit, Node
from purport.store.database import Database
from purport.store.documents import Id

LONGEST_NAME = 200


def rename(db: Database, cluster: object, name: str) -> None:
    with db.writing():
        nodes = clusters.read(db)
        node = clusters.find(nodes, cluster, themes=True)
        new = _named(node, name, nodes.values())
        clusters.write(db, [new])
        edit = Edit("rename", f"Renamed {title(node)} to {new.name!r}")
        clusters.record(db, edit, nodes.values(), texts.placed(np.zeros(0, int), 0, 0))


def merge(db: Database, chosen: Sequence[object], name: str | None) -> int:
    with db.writing():
        nodes = clusters.read(db)
        parts = list(dict.fromkeys(clusters.find(nodes, each) for each in chosen))
        if len(parts) < 2:
            raise InputError("Merging takes two or more different clusters. Name them all.")
        ids, first = [node.id for node in parts], parts[0]
        if name is None:
            name = next((node.name for node in parts if node.renamed), None)
        if name is not None:
            first = _named(first, name, (node for node in nodes.values() if node.id not in ids))
        before = texts.places(db, texts.members(db, ids))
        relocate(db, before["number"], first.id)
        clusters.delete(db, ids[1:])
        clusters.write(db, [first])
        redescribe(db, first.id, name=not first.renamed)
        clusters.drop_empty(db)
        edit = Edit("merge", f"Merged {', '.join(map(title, parts[1:]))} into {title(parts[0])}")
        clusters.record(db, edit, nodes.values(), before)
    return first.id


def move(db: Database, ids: Sequence[Id], cluster: object) -> int:
    with db.writing():
        nodes = clusters.read(db)
        node = clusters.find(nodes, cluster)
        _, numbers = documents.require(db, ids)
        if (numbers < 0).any():
            raise InputError(
                f"The document {ids[int(numbers.argmin())]!r} has no text, so it can be in no "
                "cluster. Leave it out."
            )
        before = texts.places(db, np.unique(numbers))
        before = before[before["cluster"] != node.id]
        count = int(documents.copies(db, before["number"]).sum())
        if count:
            relocate(db, before["number"], node.id)
            clusters.drop_empty(db)
            summary = f"Moved {count:,} document{'' if count == 1 else 's'} to {title(node)}"
            clusters.record(db, Edit("move", summary), nodes.values(), before)
    return count


def undo(db: Database) -> Edit:
    with db.writing():
        last = clusters.pop_edit(db)
        if last is None:
            raise InputError(
                "There is no edit to undo. Adding and removing documents cannot be undone, and "
                "removing makes the edits before it final."
            )
        edit, before = last
        touched = np.unique(texts.places(db, before.places["number"])["cluster"]).tolist()
        clusters.relocate(db, before.places)
        if edit.kind != "move":
            _place_later_texts(db, before, touched)
        _restore(db, before)
    return edit


def relocate(db: Database, numbers: Ints, labels: Ints | int) -> None:
    """Put texts in clusters, and score them there."""
    clusters.relocate(db, texts.placed(numbers, labels, 0))
    assign.rescore(db, numbers)


def title(node: Node) -> str:
    return f"{node.id} ({node.name})"


def _place_later_texts(db: Database, before: Before, touched: list[int]) -> None:
    """Texts added since to the clusters that the edit made go to the nearest that it replaced."""
    members = texts.members(db, touched)
    later = members[members >= before.next_text]
    if len(later):
        restored = np.unique(before.places["cluster"])
        centres = clusters.sums(db, restored.tolist())
        relocate(db, later, restored[assign.nearest_centres(db, later, centres)])


def _restore(db: Database, before: Before) -> None:
    old = {node.id for node in before.nodes}
    clusters.delete(
        db, [id for id in clusters.read(db) if id < before.next_cluster and id not in old]
    )
    clusters.write(db, before.nodes)


def _named(node: Node, name: object, nodes: Iterable[Node]) -> Node:
    if not isinstance(name, str) or not name.strip():
        raise InputError(f"{name!r} cannot be a name. Give a word or a phrase.")
    name = " ".join(canonical(name).split())
    if len(name) > LONGEST_NAME:
        raise LimitError(f"A name has at most {LONGEST_NAME} characters. Shorten this one.")
    for other in nodes:
        if other.id != node.id and other.name.casefold() == name.casefold():
            raise InputError(
                f"{name!r} is already the name of {other.id}. Choose another, or merge the two."
            )
    return replace(node, name=name, renamed=True)
