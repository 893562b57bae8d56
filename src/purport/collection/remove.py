"""Remove documents, and everything in the file that only their texts gave it."""

from collections.abc import Iterable, Sequence

import numpy as np

from purport._runtime.arrays import Ints
from purport.collection import across, layout, phrases
from purport.collection.describe import follow_members, redescribe
from purport.collection.subclusters import editing
from purport.naming import phrases_of
from purport.store import (
    caches,
    clusters,
    documents,
    embeddings,
    history,
    index,
    spaces,
    texts,
    vectors,
)
from purport.store.database import Database, stamp
from purport.store.documents import Id
from purport.text import unwrap


def remove(db: Database, ids: Sequence[Id], renaming: bool = True) -> int:
    with editing(db):
        positions = np.unique(documents.require(db, ids)[0])
        if len(positions):
            numbers = documents.texts_of(db, positions)
            documents.delete(db, positions)
            release_for_good(db, numbers, renaming)
    return len(positions)


def release(db: Database, numbers: Ints) -> list[str]:
    """Account for documents that held these texts and are gone. Gives the texts that went too."""
    numbers, gone = np.unique(numbers, return_counts=True)
    places = texts.places(db, numbers)
    clusters.count(db, places, -gone)
    last = documents.copies(db, numbers) == 0
    numbers, places = numbers[last], places[last]
    contents = texts.contents(db, numbers)
    if contents:
        for rows, held in vectors.in_blocks(db, numbers):
            clusters.count(db, places[rows], np.zeros(len(held), int), -held)
        caches.delete(db, numbers)
        index.delete(db, numbers)
        vectors.delete(db, numbers)
        texts.delete(db, numbers)
    across.set_names(db, across.in_texts(db, spaces.settings(db).masked))
    return contents


def release_for_good(db: Database, numbers: Ints, renaming: bool = True) -> None:
    """`release`, and leave no trace of the texts or of the documents' cells.

    Without `renaming`, an automatic name changes only if it would be such a trace.
    """
    sizes = clusters.uses(db)
    removed = release(db, numbers)
    clusters.drop_empty(db)
    # The edits hold old names and rows, and would put back texts that are gone.
    history.forget(db)
    embeddings.drop_unused(db)
    layout.drop_unused_columns(db)
    if renaming:
        follow_members(db, sizes)
    # Names are worded from the message, whose markup may spell a word otherwise.
    spellings = [*removed, *map(unwrap, removed)]
    redescribe(db, _quoting(db, phrases.folded("\0".join(spellings))))
    db.set(unscrubbed=stamp())


def _quoting(db: Database, removed: str) -> list[int]:
    """The clusters whose automatic name or key concepts have a wording that went with the text."""
    quoted = {}
    for node in clusters.read(db).values():
        own = [*node.concepts, *([] if node.renamed else phrases_of(node.name))]
        wordings = {*own, *(word for phrase in own for word in phrases.words_in(phrase))}
        quoted[node.id] = {each for each in wordings if phrases.finder(each)(removed)}
    lost = _absent(set().union(*quoted.values()), (content for _, content in texts.scan(db)))
    return [id for id, wordings in quoted.items() if wordings & lost]


def _absent(wordings: set[str], contents: Iterable[str]) -> set[str]:
    """Those that no text holds. Most are common, so the search seldom goes far."""
    finders = {each: phrases.finder(each) for each in wordings}
    for content in map(phrases.folded, contents):
        if not finders:
            break
        finders = {each: holds for each, holds in finders.items() if not holds(content)}
    return set(finders)
