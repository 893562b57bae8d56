"""Undo and redo. Each exchanges the collection's state with the one that an edit holds."""

from dataclasses import replace

import numpy as np

from purport.collection import across, remove, supplied
from purport.collection.add import Analysed
from purport.errors import InputError
from purport.store import clusters, documents, history, passages, spaces, texts
from purport.store.database import Database
from purport.store.history import Edit, State

_NONE = {
    "undo": "There is no edit to undo. Removing or replacing documents makes earlier edits final.",
    "redo": "There is no edit to redo. A new edit drops those that were undone before it.",
}


def undo(db: Database, number: int | None) -> Edit:
    with db.writing():
        edit = _next(db, "undo", number)
        before = history.other_side(db, edit)
        after = _counterpart(db, before)
        if before.first_position is None:
            clusters.relocate(db, before.places)
        else:
            history.set_aside_documents(db, edit, before.first_position)
            history.set_aside_texts(db, edit, before.places)
            positions = documents.all_texts(db, before.first_position)[0]
            numbers = documents.texts_of(db, positions)
            documents.delete(db, positions)
            if before.masked is not None:
                across.set_names(db, before.masked)
            remove.release(db, numbers)
        _restore(db, before)
        history.write(db, edit, True, after)
    return edit


def redo(db: Database, number: int | None) -> Edit:
    with db.writing():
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
            labels = texts.places(db, documents.texts_of(db, positions))["cluster"]
            clusters.count(db, labels, np.ones_like(labels))
        before = _counterpart(db, after)
        if after.first_position is not None:
            before = replace(before, masked=masked)
        clusters.relocate(db, after.places)
        _restore(db, after)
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
    return history.state(db, places, *other.meta, first_position=other.first_position)


def _restore(db: Database, state: State) -> None:
    clusters.delete(db, clusters.read(db).keys() - {node.id for node in state.nodes})
    clusters.write(db, state.nodes)
    db.set(**state.meta)
    passages.choose_main(db, state.places["number"])
