"""A new collection that starts at the broad or the fine level."""

from dataclasses import replace

import numpy as np

from purport.collection import browse, subclusters
from purport.collection.knowledge import Namer, names_by
from purport.collection.view import View
from purport.store import clusters, texts
from purport.store.database import Database
from purport.store.tree import FINE


def start_at(db: Database, namer: Namer | None) -> None:
    """Number the stored level's nodes from 0, the largest first, and let the namer name them."""
    with db.writing():
        if View(db).depth == FINE:
            subclusters.draw(db)
        view, last = View(db), clusters.no_answer(db)
        level = browse.summaries(view, view.tree.level(view.depth))
        first = [each.id for each in sorted(level, key=lambda each: (each.id == last, -each.size))]
        _renumber(db, list(dict.fromkeys([*first, *view.tree])))
    if namer is not None:
        with db.writing():
            tree, level = (
                (view := View(db)).tree,
                browse.summaries(view, view.tree.level(view.depth)),
            )
            fixed = {clusters.no_answer(db), *(id for id in tree if tree[id].renamed)}
            names = names_by(namer, level, fixed).items()
            clusters.write(db, [replace(tree[id], name=name, renamed=True) for id, name in names])


def _renumber(db: Database, order: list[int]) -> None:
    """The nodes have the ids from 0 with no gap, and get them again in this order."""
    tree, new = clusters.read(db), [*np.argsort(order).tolist(), -1]
    totals, places = db.run("SELECT * FROM totals").fetchall(), texts.all_places(db)
    for column in ("cluster", "subcluster"):
        places[column] = np.array(new)[places[column]]
    texts.set_places(db, places)
    clusters.delete(db, tree)
    db.each("INSERT INTO totals VALUES (?, ?, ?)", ((new[id], *rest) for id, *rest in totals))
    parents = {id: None if node.parent is None else new[node.parent] for id, node in tree.items()}
    clusters.write(db, [replace(node, id=new[id], parent=parents[id]) for id, node in tree.items()])
    if (no_answer := db.get("no_answer")) is not None:
        db.set(no_answer=new[no_answer])
