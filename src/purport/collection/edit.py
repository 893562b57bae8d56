"""Rename, merge and move. Each edit is one transaction, and notes how to take it back."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from purport.collection import assign, given_names
from purport.collection.describe import follow_members, redescribe
from purport.collection.given_names import JOINT, LONGEST_NAME
from purport.concepts.distinct import canonical
from purport.errors import InputError, LimitError, counted
from purport.store import clusters, documents, history, texts
from purport.store.clusters import Node
from purport.store.database import Database
from purport.store.documents import Id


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
        if name is None:
            name = JOINT.join(node.name for node in parts if node.renamed) or None
        if name is not None:
            first = _named(first, name, (node for node in nodes.values() if node.id not in ids))
        places = texts.places(db, texts.members(db, ids))
        before = history.state(db, places.copy(), "spare_names")
        given_names.remember(db, given_names.read(db, parts))
        given_names.forget(db, first.name)
        places["cluster"], places["merged"] = first.id, db.get("next_edit")
        assign.relocate(db, places)
        clusters.delete(db, ids[1:])
        clusters.write(db, [first])
        clusters.drop_empty(db)
        redescribe(db, [first.id], anew=True)
        if len(themes := {node.parent for node in parts}) > 1:
            redescribe(db, themes)
        others = ", ".join(f"“{node.name}”" for node in parts[1:])
        history.record(db, "merge", f"Merged {others} into “{parts[0].name}”", before)
    return first.id


def move(db: Database, ids: Sequence[Id], cluster: object) -> int:
    with db.writing():
        node = clusters.find(clusters.read(db), cluster)
        _, numbers = documents.require(db, ids)
        if (numbers < 0).any():
            raise InputError(
                f"The document {ids[int(numbers.argmin())]!r} has no text, so it can be in no "
                "cluster. Leave it out."
            )
        places = texts.places(db, np.unique(numbers))
        places = places[places["cluster"] != node.id]
        count = int(documents.copies(db, places["number"]).sum())
        if count:
            before, sizes = history.state(db, places.copy()), clusters.sizes(db)
            anchor = texts.most_typical_unmoved(db, node.id)
            places["cluster"], places["merged"] = node.id, 0
            places["anchor"] = places["number"] if anchor is None else anchor
            assign.relocate(db, places)
            clusters.drop_empty(db)
            follow_members(db, sizes)
            name = clusters.read(db)[node.id].name
            history.record(db, "move", f"Moved {counted(count, 'document')} to “{name}”", before)
    return count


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
