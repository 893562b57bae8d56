"""The tree's nodes as they are stored, and the running totals of its clusters and subclusters."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import astuple
from typing import Any

import numpy as np

from purport._runtime.arrays import Floats, Ints
from purport.store import documents, texts, vectors
from purport.store.database import Database
from purport.store.tree import BROAD, FINE, NORMAL, Node, Tree


def read(db: Database) -> Tree:
    rows = db.run("SELECT * FROM clusters ORDER BY id").fetchall()
    concepts = db.parsed(f"[{','.join(row[3] for row in rows)}]")
    with db.decoding():
        return Tree.of(node_of(*r[:3], own, *r[4:]) for r, own in zip(rows, concepts, strict=True))


def node_of(id: int, name: str, renamed: int, concepts: list[str], *rest: Any) -> Node:
    parent, depth, merged = rest
    return Node(id, name, bool(renamed), tuple(concepts), parent, depth, bool(merged))


def write(db: Database, nodes: Iterable[Node]) -> None:
    rows = [(*row[:3], json.dumps(row[3]), *row[4:]) for row in map(astuple, nodes)]
    db.each("INSERT OR REPLACE INTO clusters VALUES (?, ?, ?, ?, ?, ?, ?)", rows)


def delete(db: Database, ids: Iterable[int]) -> None:
    rows = [(id,) for id in ids]
    db.each("DELETE FROM clusters WHERE id = ?", rows)
    db.each("DELETE FROM totals WHERE cluster = ?", rows)


def no_answer(db: Database) -> int | None:
    """The cluster of the non-answers, if there is one."""
    return db.value("SELECT id FROM clusters WHERE id = ?", db.get("no_answer"))


def uses(db: Database) -> dict[int, int]:
    """How many times documents hold the texts of each cluster and subcluster that has any."""
    return dict(db.run("SELECT cluster, documents FROM totals WHERE documents > 0").fetchall())


def sums(db: Database, ids: Sequence[int]) -> Floats:
    """The sum of the vectors of each cluster's or subcluster's texts."""
    found = np.zeros((len(ids), db.get("dimensions")))
    for row, id in enumerate(ids):
        if data := db.value("SELECT sum FROM totals WHERE cluster = ?", id):
            with db.decoding():
                found[row] = np.frombuffer(data, "<i8") / vectors.SCALE
    return found


def count(db: Database, places: np.ndarray, copies: Ints, held: Floats | None = None) -> None:
    """Add documents, and the vectors of any new texts, to their places. Both may be negative."""
    for labels in (places["cluster"], places["subcluster"]):
        if (own := labels >= 0).any():
            count_in(db, labels[own], copies[own], None if held is None else held[own])


def count_in(db: Database, labels: Ints, copies: Ints, held: Floats | None) -> None:
    from purport.clustering.centres import sums_of  # Not above: mere reading needs no SciPy.

    ids, label = np.unique(labels, return_inverse=True)
    totals, known = sums(db, ids.tolist()), uses(db)
    if held is not None:
        totals += sums_of(held.astype(np.float64), label)
    rows = zip(ids.tolist(), np.bincount(label, copies).tolist(), totals, strict=True)
    db.each(
        "INSERT OR REPLACE INTO totals VALUES (?, ?, ?)",
        (
            (id, known.get(id, 0) + int(more), (total * vectors.SCALE).astype("<i8").tobytes())
            for id, more, total in rows
        ),
    )


def clear_totals(db: Database) -> None:
    db.run("DELETE FROM totals")


def relocate(db: Database, new: np.ndarray) -> None:
    """Put texts in new places, and keep the totals true."""
    old = texts.places(db, new["number"])
    moved = (old["cluster"] != new["cluster"]) | (old["subcluster"] != new["subcluster"])
    numbers = new["number"][moved]
    for rows, held in vectors.in_blocks(db, numbers):
        copies = documents.copies(db, numbers[rows])
        count(db, old[moved][rows], -copies, -held)
        count(db, new[moved][rows], copies, held)
    texts.set_places(db, new)


def drop_empty(db: Database, depths: Sequence[int] = (FINE, NORMAL, BROAD)) -> None:
    """Drop each node that has no documents, no name of the user's, and no child that stays."""
    filled = uses(db)
    for depth in depths:
        tree = read(db)
        empty = (node for node in tree.at_depth(depth) if node.id not in filled)
        delete(db, [node.id for node in empty if not (node.renamed or tree.children[node.id])])
