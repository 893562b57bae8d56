"""Split a cluster, or cluster everything again, from the stored vectors."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from purport._runtime.arrays import Floats, Ints
from purport._runtime.parallel import one_blas_thread
from purport.clustering import sampled
from purport.clustering.centres import sums_of
from purport.clustering.themes import themes_of
from purport.collection import assign
from purport.collection.describe import described, rest, themed
from purport.collection.edit import relocate, title
from purport.concepts.counts import tally
from purport.errors import InputError, LimitError, check_k
from purport.settings import Settings
from purport.store import clusters, spaces, texts, vectors
from purport.store.clusters import Edit, Node
from purport.store.database import Database

# Above this many texts, a sample of this size is divided and the others join the nearest centre.
SAMPLE = 20_000


@dataclass(frozen=True)
class _Whole:
    """What is to be divided, as it was read."""

    revision: str
    settings: Settings
    nodes: dict[int, Node]
    chosen: Node | None
    """The one cluster, or None for all."""
    places: np.ndarray
    vectors: Floats
    contents: list[str]
    others: list[str]
    next_id: int


@dataclass(frozen=True)
class _Parts:
    labels: Ints
    """For each text of the sample, a place in `nodes`."""
    nodes: list[Node]


def split(db: Database, cluster: object, k: int | None) -> list[int]:
    return _divide(db, lambda nodes: clusters.find(nodes, cluster), k)


def recluster(db: Database, k: int | None) -> list[int]:
    return _divide(db, lambda nodes: None, k)


def _divide(
    db: Database, choose: Callable[[dict[int, Node]], Node | None], k: int | None
) -> list[int]:
    # The long step leaves the collection free for others, and is done again if they change it.
    with db.reading():
        whole = _read(db, choose, k)
    parts = _cut(whole, k)
    with db.writing():
        if db.get("revision") != whole.revision:
            whole = _read(db, choose, k)
            parts = _cut(whole, k)
        return _write(db, whole, parts)


def _read(db: Database, choose: Callable[[dict[int, Node]], Node | None], k: int | None) -> _Whole:
    nodes = clusters.read(db)
    chosen = choose(nodes)
    ids = list(nodes) if chosen is None else [chosen.id]
    numbers = texts.in_fitting_order(db, ids)
    _check(k, len(numbers), chosen)
    return _Whole(
        revision=db.get("revision"),
        settings=spaces.settings(db),
        nodes=nodes,
        chosen=chosen,
        places=texts.places(db, numbers),
        vectors=vectors.read(db, numbers[:SAMPLE]),
        contents=texts.contents(db, numbers[:SAMPLE]),
        others=[] if chosen is None else rest(db, ids),
        next_id=db.get("next_cluster"),
    )


def _check(k: int | None, count: int, chosen: Node | None) -> None:
    fewest, what = (1, "The collection") if chosen is None else (2, f"Cluster {title(chosen)}")
    check_k(k, fewest)
    if (k or fewest) > count:
        raise InputError(
            f"{what} has {count:,} distinct text{'' if count == 1 else 's'}, which cannot make "
            f"{k or fewest:,} clusters."
            + (f" Ask for at most {count:,}." if count >= fewest else "")
        )
    if (k or fewest) > SAMPLE:
        raise LimitError(f"One edit makes at most {SAMPLE:,} clusters. Ask for fewer.")


def _cut(whole: _Whole, k: int | None) -> _Parts:
    with one_blas_thread():
        labels = sampled.cluster(whole.vectors, k, whole.settings.seed)
        if whole.chosen is not None and labels.max() == 0:
            labels = sampled.cluster(whole.vectors, 2, whole.settings.seed)
    labels = np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]
    heirs = _heirs(whole, labels)
    staying = [node for node in whole.nodes.values() if whole.chosen not in (None, node)]
    taken = [node.name for node in (*staying, *heirs.values()) if node.renamed or node in staying]
    sample = np.concatenate([labels, np.full(len(whole.others), -1)])
    nodes, next_id = [], whole.next_id
    for label, each in enumerate(
        described(whole.contents + whole.others, sample, whole.settings, taken)
    ):
        node = heirs.get(label)
        if node is None:
            node = Node(next_id, "", False, (), whole.chosen.parent if whole.chosen else None)
            next_id += 1
        nodes.append(
            replace(node, name=node.name if node.renamed else each.name, concepts=each.concepts)
        )
    if whole.chosen is None:
        parents = themes_of(sums_of(whole.vectors, labels))
        nodes = themed(nodes, parents, whole.contents, labels, whole.settings, next_id)
    return _Parts(labels, nodes)


def _heirs(whole: _Whole, labels: Ints) -> dict[int, Node]:
    """The old cluster whose id and given name each new one takes: the largest overlaps first."""
    ids, old = np.unique(whole.places["cluster"][: len(labels)], return_inverse=True)
    overlap = tally(labels, old, (int(labels.max()) + 1, len(ids))).tocoo()
    heirs: dict[int, Node] = {}
    used = set()
    for at in np.argsort(-overlap.data, kind="stable").tolist():
        label, id = int(overlap.row[at]), int(ids[overlap.col[at]])
        if label not in heirs and id not in used:
            heirs[label] = whole.nodes[id]
            used.add(id)
    return heirs


def _write(db: Database, whole: _Whole, parts: _Parts) -> list[int]:
    ids = [node.id for node in parts.nodes if not node.theme]
    numbers = whole.places["number"]
    centres = sums_of(whole.vectors, parts.labels)
    labels = np.append(parts.labels, assign.nearest_centres(db, numbers[SAMPLE:], centres))
    relocate(db, numbers, np.array(ids)[labels])
    if whole.chosen is None:
        clusters.delete(db, whole.nodes.keys() - ids)
        edit = Edit("recluster", f"Clustered everything again, into {len(ids):,}")
    else:
        edit = Edit("split", f"Split {title(whole.chosen)} into {', '.join(map(str, ids))}")
    clusters.write(db, parts.nodes)
    db.set(next_cluster=max(whole.next_id, *(node.id + 1 for node in parts.nodes)))
    clusters.record(db, edit, whole.nodes.values(), whole.places)
    return ids
