"""Draw the whole tree again. It keeps moves, merges, and the names that clearly fit a new node."""

from dataclasses import replace
from itertools import product, zip_longest

import numpy as np

from purport._runtime.arrays import Ints
from purport._runtime.progress import Progress
from purport.clustering.centres import sums_of
from purport.clustering.themes import themes_of
from purport.collection import assign, subclusters
from purport.collection.describe import described_stored, give_way
from purport.collection.division import (
    CLEAR_FIT,
    Division,
    check_losses,
    divided,
    overlaps,
    set_apart,
)
from purport.errors import check_k
from purport.store import clusters, history, texts
from purport.store.database import Database
from purport.store.tree import BROAD, FINE, NORMAL, Node, Tree

# A name is tried at its own depth first, and among subclusters last, since those must be drawn.
_DEPTHS = sorted(product(range(3), repeat=2), key=lambda pair: (pair[1] == FINE, np.ptp(pair)))


def recluster(db: Database, k: int | None, force: bool, progress: Progress) -> list[int]:
    check_k(k)
    progress("Clustering", 0, 1)
    divided(db, None, k)
    with db.writing():
        subclusters.reserve_ids(db)  # They would go at once, so only `undo` needs them drawn.
        division, apart = divided(db, None, k), set_apart(db)
        earlier = texts.places(db, division.places["number"])
        before = history.state(db, earlier, "no_answer", "detail", "subdivided", "first_subcluster")
        old = Tree.of(node for node in before.nodes if node.id != apart)
        db.set(no_answer=apart, detail="normal" if k is None else None)
        db.set(subdivided=False, first_subcluster=None)
        ids = _redraw(db, old, earlier, division)
        check_losses(division.losses + _carry_names(db, old, earlier), force)
        others = "" if apart is None else " and the non-answers"
        summary = f"Clustered everything again, into {len(ids):,}{others}"
        history.record(db, "recluster", ". ".join([summary, *_at_other_depths(db, old)]), before)
        progress("Clustering", 1, 1)
    return ids


def _redraw(db: Database, old: Tree, earlier: np.ndarray, division: Division) -> list[int]:
    """Write new clusters and themes in place of the old. Only one that clearly fits keeps an id."""
    places, labels = division.places, division.labels(db)
    parents = themes_of(
        sums_of(division.held, labels[division.sample]), texts.seeded(places, labels)
    )
    count = len(parents)
    taken = [node.name for node in clusters.read(db).values() if node.renamed or node.id not in old]
    names = described_stored(db, places["number"], labels, taken, parents)
    themes = np.where(parents < 0, np.arange(count), count + parents)[labels]
    heirs = {
        label: id
        for depth, new in ((NORMAL, labels), (BROAD, themes))
        for id, label in _fitting(old.labels(earlier, depth), new)
        if old[id].depth == depth == (NORMAL if label < count else BROAD)
    }
    ids = [heirs[at] if at in heirs else db.take("next_cluster", 1) for at in range(len(names))]
    above = [None if at < 0 else ids[count + at] for at in parents.tolist()]
    places["cluster"], places["subcluster"] = np.array(ids)[labels], -1
    clusters.relocate(db, places)
    clusters.delete(db, old.keys() - set(ids))
    clusters.write(
        db,
        [
            Node(id, each.name, False, each.concepts, parent, NORMAL if at < count else BROAD)
            for at, (id, each, parent) in enumerate(zip_longest(ids, names, above))
        ],
    )
    assign.relocate(db, places)
    return ids[:count]


def _at_other_depths(db: Database, old: Tree) -> list[str]:
    """Where the user's names have gone that their own level no longer shows."""
    was = {(node.name, node.depth) for node in old.values() if node.renamed}
    given = {name for name, _ in was}
    moved = (n for n in clusters.read(db).values() if (n.name, n.depth) not in was)
    return [f"“{node.name}” is now a {node.kind}" for node in moved if node.name in given]


def _fitting(old: Ints, new: Ints) -> list[tuple[int, int]]:
    one, other, *shares = overlaps(old, new)
    clear = np.minimum(*shares) >= CLEAR_FIT
    return list(zip(one[clear].tolist(), other[clear].tolist(), strict=True))


def _carry_names(db: Database, old: Tree, earlier: np.ndarray) -> list[str]:
    """Give the user's names to the new nodes that they clearly fit, and say which fit none."""
    left = {id: node for id, node in old.items() if node.renamed or node.merged}
    for was, depth in _DEPTHS:
        if not any(node.depth == was for node in left.values()):
            continue
        if depth == FINE and not db.get("subdivided"):
            subclusters.draw(db)
        tree = clusters.read(db)
        now = tree.labels(texts.places(db, earlier["number"]), depth)
        used = {node.name.casefold() for node in tree.level(depth) if node.renamed}
        for id, heir in _fitting(old.labels(earlier, was), now):
            if id not in left or left[id].depth != was or tree[heir].depth != depth:
                continue
            if not left[id].renamed:
                clusters.write(db, [replace(tree[heir], merged=depth != NORMAL)])
            elif tree[heir].renamed or left[id].name.casefold() in used:
                continue
            else:
                clusters.write(db, [replace(tree[heir], name=left[id].name, renamed=True)])
                give_way(db, [heir])
            del left[id]
    return [
        f"The name “{node.name}” would clearly fit no cluster."
        if node.renamed
        else f"The {node.kind} “{node.name}”, which you merged, would be parted."
        for node in left.values()
    ]
