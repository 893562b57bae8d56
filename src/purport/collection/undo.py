"""Undo and redo. Each exchanges the collection's state with the one that an edit holds."""

from dataclasses import replace

import numpy as np

from purport.collection import across, assign, remove, supplied
from purport.collection.add import Analysed
from purport.collection.subclusters import editing
from purport.errors import InputError
from purport.store import clusters, documents, history, passages, spaces, texts
from purport.store.database import Database
from purport.store.history import Edit, State
from purport.store.tree import FINE, Node

_NONE = {
    "undo": "There is no edit to undo. Removing or replacing documents makes earlier edits final.",
    "redo": "There is no edit to redo. A new edit drops those that were undone before it.",
}


def undo(db: Database, number: int | None) -> Edit:
    with editing(db):
        edit = _next(db, "undo", number)
        before = history.other_side(db, edit)
        after = _counterpart(db, before)
        if before.first_position is not None:
            history.set_aside_documents(db, edit, before.first_position)
            history.set_aside_texts(db, edit, before.places)
            positions = documents.all_texts(db, before.first_position)[0]
            numbers = documents.texts_of(db, positions)
            documents.delete(db, positions)
            if before.masked is not None:
                across.set_names(db, before.masked)
            remove.release(db, numbers)
            before = replace(before, places=before.places[:0])
        _restore(db, edit, before)
        history.write(db, edit, True, after)
    return edit


def redo(db: Database, number: int | None) -> Edit:
    with editing(db):
        edit = _next(db, "redo", number)
        after = history.other_side(db, edit)
        masked = spaces.settings(db).masked
        if after.first_position is not None:
            across.set_names(db, after.masked or masked)
            keys, contents = history.bring_back(db, edit)
            if contents:
                Analysed.of(db, contents, supplied.stored(db, contents)).keep(
                    db, keys, after.places
                )
            positions = documents.all_texts(db, after.first_position)[0]
            places = texts.places(db, documents.texts_of(db, positions))
            clusters.count(db, places, np.ones(len(places), np.int64))
        before = _counterpart(db, after)
        if after.first_position is not None:
            before = replace(before, masked=masked)
        _restore(db, edit, after)
        history.write(db, edit, False, before)
    return edit


def _next(db: Database, action: str, number: int | None) -> Edit:
    edits = history.listing(db, undone=action == "redo")
    if not edits:
        raise InputError(_NONE[action])
    if number is not None and number != edits[-1].number:
        raise InputError(
            f"That edit is no longer the next to {action}, so nothing was changed. The next is: "
            f"{edits[-1].summary}.",
            f"Its number is {edits[-1].number}.",
            "number",
        )
    return edits[-1]


def _counterpart(db: Database, other: State) -> State:
    """The same part of the collection, as it is now."""
    places = texts.places(db, other.places["number"])
    return history.state(db, places, *other.meta, "subdivided", first_position=other.first_position)


def _restore(db: Database, edit: Edit, state: State) -> None:
    nodes, places = state.nodes, state.places
    if state.undivided:
        nodes, places = _with_subclusters(db, edit, state)
    gone = clusters.read(db).keys() - {node.id for node in nodes}
    clusters.write(db, nodes)
    clusters.relocate(db, places)
    clusters.delete(db, gone)
    db.set(**state.meta)
    if state.undivided:
        _fit_subclusters(db, places)
    passages.choose_main(db, places["number"])


def _with_subclusters(db: Database, edit: Edit, state: State) -> tuple[list[Node], np.ndarray]:
    """A state from before there were any keeps today's, in the clusters that it has.

    Those of the clusters that it draws anew are left to be drawn again.
    """
    now, places = texts.places(db, state.places["number"]), state.places.copy()
    parents = {node.id for node in state.nodes}
    if edit.kind == "recluster":
        parents -= set(now["cluster"].tolist())
        db.set(subdivided=False)
    kept = [node for node in clusters.read(db).at_depth(FINE) if node.parent in parents]
    stays = (now["cluster"] == places["cluster"]) & np.isin(now["cluster"], list(parents))
    places["subcluster"][stays] = now["subcluster"][stays]
    return [*state.nodes, *kept], places


def _fit_subclusters(db: Database, places: np.ndarray) -> None:
    """Find subclusters and their scores for these texts, which keep their scores in the cluster."""
    assign.relocate(db, places.copy())
    fitted = texts.places(db, places["number"])
    fitted["score"] = places["score"]
    texts.set_places(db, fitted)
    clusters.drop_empty(db, [FINE])
