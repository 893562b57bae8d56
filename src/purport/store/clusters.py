"""Clusters and themes: their names and their running totals."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral

import numpy as np

from purport._runtime.arrays import Floats, Ints
from purport.errors import InputError
from purport.store import documents, passages, texts, vectors
from purport.store.database import Database


@dataclass(frozen=True)
class Node:
    """A cluster, or a theme: a parent of clusters. They share one series of ids."""

    id: int
    name: str
    renamed: bool
    """Whether the user gave the name."""
    concepts: tuple[str, ...]
    parent: int | None = None
    theme: bool = False


def read(db: Database) -> dict[int, Node]:
    rows = db.run("SELECT * FROM clusters ORDER BY id").fetchall()
    return {
        id: node_of(id, name, renamed, db.parsed(concepts), parent, theme)
        for id, name, renamed, concepts, parent, theme in rows
    }


def write(db: Database, nodes: Iterable[Node]) -> None:
    rows = [(n.id, n.name, n.renamed, json.dumps(n.concepts), n.parent, n.theme) for n in nodes]
    db.each("INSERT OR REPLACE INTO clusters VALUES (?, ?, ?, ?, ?, ?)", rows)


def delete(db: Database, ids: Iterable[int]) -> None:
    rows = [(id,) for id in ids]
    db.each("DELETE FROM clusters WHERE id = ?", rows)
    db.each("DELETE FROM totals WHERE cluster = ?", rows)


def find(nodes: Mapping[int, Node], cluster: object, themes: bool = False) -> Node:
    """The cluster that a user means by an id, a name or a `Cluster`."""
    cluster = getattr(cluster, "id", cluster)
    node = None
    if isinstance(cluster, Integral) and not isinstance(cluster, bool):
        node = nodes.get(int(cluster))
    elif isinstance(cluster, str):
        by_name = {each.name.casefold(): each for each in nodes.values()}
        node = {str(id): each for id, each in nodes.items()}.get(cluster.strip())
        node = node or by_name.get(" ".join(cluster.split()).casefold())
    if node is None:
        raise InputError(
            f"There is no cluster {cluster!r}.",
            "Give the id or name of one that `show` lists.",
            "cluster",
        )
    if node.theme and not themes:
        raise InputError(
            f"{node.name!r} is a theme, not a cluster.",
            f"Give one of its clusters: {', '.join(map(str, leaves(nodes, node)))}.",
            "cluster",
        )
    return node


def no_answer(db: Database) -> int | None:
    """The cluster of the non-answers, if there is one."""
    return db.value("SELECT id FROM clusters WHERE id = ?", db.get("no_answer"))


def leaves(nodes: Mapping[int, Node], node: Node) -> list[int]:
    """A theme's clusters, or a cluster alone."""
    return [id for id, each in nodes.items() if each.parent == node.id] if node.theme else [node.id]


def sizes(db: Database) -> dict[int, int]:
    """The documents in each cluster that has any."""
    if not passages.exist(db):
        return uses(db)
    sql = """SELECT cluster, count(DISTINCT position) FROM passages JOIN texts ON number = text
             GROUP BY cluster"""
    return dict(db.run(sql).fetchall())


def uses(db: Database) -> dict[int, int]:
    """`sizes`, but a document counts for each of its passages. It is kept as a running total."""
    return dict(db.run("SELECT cluster, documents FROM totals WHERE documents > 0").fetchall())


def sums(db: Database, ids: Sequence[int]) -> Floats:
    """The sum of the vectors of each cluster's texts."""
    found = np.zeros((len(ids), db.get("dimensions")))
    for row, id in enumerate(ids):
        if data := db.value("SELECT sum FROM totals WHERE cluster = ?", id):
            with db.decoding():
                found[row] = np.frombuffer(data, "<i8") / vectors.SCALE
    return found


def count(db: Database, labels: Ints, copies: Ints, held: Floats | None = None) -> None:
    """Add documents, and the vectors of any new texts, to their clusters. Both may be negative."""
    from purport.clustering.centres import sums_of  # Not above: mere reading needs no SciPy.

    if not len(labels):
        return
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
    moved = old["cluster"] != new["cluster"]
    numbers = new["number"][moved]
    for rows, held in vectors.in_blocks(db, numbers):
        copies = documents.copies(db, numbers[rows])
        count(db, old["cluster"][moved][rows], -copies, -held)
        count(db, new["cluster"][moved][rows], copies, held)
    texts.set_places(db, new)


def drop_empty(db: Database) -> None:
    """Drop each cluster without documents and each theme without clusters, unless renamed."""
    nodes, filled = read(db), uses(db)
    kept = {id for id, node in nodes.items() if node.renamed or id in filled}
    delete(db, nodes.keys() - kept - {nodes[id].parent for id in kept})


def node_of(
    id: int, name: str, renamed: int, concepts: list[str], parent: int | None, theme: int
) -> Node:
    return Node(id, name, bool(renamed), tuple(concepts), parent, bool(theme))
