"""Split a node into several of its own depth. The largest part keeps its id, and a given name."""

from dataclasses import replace

import numpy as np

from purport._runtime.arrays import Ints
from purport._runtime.progress import Progress
from purport.clustering import themes
from purport.collection import assign
from purport.collection.describe import follow_members, redescribe
from purport.collection.division import CLEAR_FIT, check_count, check_losses, divided, overlaps
from purport.collection.subclusters import editing
from purport.errors import check_k, counted
from purport.store import clusters, history, texts
from purport.store.database import Database
from purport.store.tree import BROAD, FINE, Node, Tree


def split(
    db: Database, cluster: object, k: int | None, force: bool, progress: Progress
) -> list[int]:
    check_k(k, 2)
    progress("Clustering", 0, 1)
    with db.reading():
        known = [node for node in clusters.read(db).named(cluster) if node.depth != BROAD]
    if len(known) == 1:
        divided(db, known[0], k)
    with editing(db):
        tree = clusters.read(db)
        node, sizes = tree.find(cluster), clusters.uses(db)
        before = history.state(db, texts.places(db, texts.members(db, [node.id])), "no_answer")
        if node.id == clusters.no_answer(db):
            db.set(no_answer=None)
        ids = _of_theme(db, tree, node, k) if node.depth == BROAD else _of_texts(db, node, k, force)
        nameless = [each.id for each in clusters.read(db).values() if not each.name]
        redescribe(db, [*ids, *nameless], anew=True)
        follow_members(db, sizes | {id: n for id, n in clusters.uses(db).items() if id in ids})
        history.record(db, "split", f"Split “{node.name}” into {len(ids):,}", before)
        progress("Clustering", 1, 1)
    return ids


def _parts(db: Database, node: Node, count: int) -> Ints:
    """Write the new parts, as yet without names. Gives the ids of all."""
    ids = db.take("next_cluster", count - 1) + np.arange(count - 1)
    new = [Node(id, "", False, (), node.parent, node.depth) for id in ids.tolist()]
    clusters.write(db, [replace(node, merged=False), *new])
    return np.append(node.id, ids)


def _of_theme(db: Database, tree: Tree, theme: Node, k: int | None) -> list[int]:
    totals = clusters.uses(db)
    own = [id for id in tree.children[theme.id] if id in totals]
    check_count(k, theme, len(own), counted(len(own), "cluster"))
    labels = themes.joined(clusters.sums(db, own), k or 2)
    sizes = np.bincount(labels, [totals[id] for id in own])
    ids = _parts(db, theme, len(sizes))
    parents = ids[np.argsort(np.argsort(-sizes, kind="stable"))[labels]].tolist()
    clusters.write(db, [replace(tree[id], parent=to) for id, to in zip(own, parents, strict=True)])
    return ids.tolist()


def _of_texts(db: Database, node: Node, k: int | None, force: bool) -> list[int]:
    division = divided(db, node, k)
    places, labels = division.places, division.labels(db)
    ids = _parts(db, node, int(labels.max()) + 1)
    places["subcluster" if node.depth == FINE else "cluster"] = ids[labels]
    if node.depth != FINE and (places["subcluster"] >= 0).any():
        check_losses(_divide_children(db, places), force)
    assign.relocate(db, places)
    clusters.drop_empty(db, [FINE])
    _drop_only_children(db, places)
    return ids.tolist()


def _divide_children(db: Database, places: np.ndarray) -> list[str]:
    """Each subcluster goes to the part that has most of it. Says which names that makes false."""
    tree, losses = clusters.read(db), []
    child, part, share, _ = overlaps(places["subcluster"], places["cluster"])
    best = np.lexsort([-share, child])
    for at in best[np.unique(child[best], return_index=True)[1]].tolist():
        node = replace(tree[int(child[at])], parent=int(part[at]))
        if node.renamed and share[at] < CLEAR_FIT:
            losses.append(f"The subcluster “{node.name}” would be cut up, and lose its name.")
            node = replace(node, name="", renamed=False)
        clusters.write(db, [node])
    return losses


def _drop_only_children(db: Database, places: np.ndarray) -> None:
    """A subcluster that is all of its cluster tells nothing more, unless the user named it."""
    tree = clusters.read(db)
    own = (tree.children[id] for id in np.unique(places["cluster"]).tolist())
    alone = [ids[0] for ids in own if len(ids) == 1 and not tree[ids[0]].renamed]
    freed = texts.places(db, texts.members(db, alone))
    freed["subcluster"], freed["subscore"] = -1, 0
    clusters.relocate(db, freed)
    clusters.delete(db, alone)
