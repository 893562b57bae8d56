"""Remove documents, and everything in the file that only their texts gave it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from purport._runtime.arrays import Ints
from purport.collection.describe import redescribe
from purport.store import clusters, documents, index, texts, vectors
from purport.store.database import Database, stamp
from purport.store.documents import Id


def remove(db: Database, ids: Sequence[Id]) -> int:
    with db.writing():
        positions, numbers = documents.require(db, ids)
        positions, first = np.unique(positions, return_index=True)
        documents.delete(db, positions)
        release(db, numbers[first])
        if len(positions):
            db.set(unscrubbed=stamp())
    return len(positions)


def release(db: Database, numbers: Ints) -> None:
    """Account for documents that held these texts and are gone. A text goes with its last copy."""
    numbers, gone = np.unique(numbers[numbers >= 0], return_counts=True)
    labels = texts.places(db, numbers)["cluster"]
    clusters.count(db, labels, -gone)
    last = documents.copies(db, numbers) == 0
    if not last.any():
        return
    numbers, labels = numbers[last], labels[last]
    for rows, held in vectors.in_blocks(db, numbers):
        clusters.count(db, labels[rows], np.zeros(len(held), int), -held)
    contents = texts.contents(db, numbers)
    index.delete(db, numbers)
    vectors.delete(db, numbers)
    texts.delete(db, numbers)
    clusters.drop_empty(db)
    # They hold old names, and would put back texts that are gone.
    clusters.forget_edits(db)
    _forget_wordings(db, contents)
    db.set(unscrubbed=stamp())


def _forget_wordings(db: Database, removed: list[str]) -> None:
    """Replace each name and key concept that has a wording which only the removed texts had."""
    nodes = clusters.read(db).values()
    gone = _folded("\0".join(removed))
    phrases = {part for node in nodes for part in (*node.concepts, *node.name.split(" & "))}
    quoted = {phrase: {each for each in _wordings(phrase) if each in gone} for phrase in phrases}
    lost = _absent(set().union(*quoted.values()), (content for _, content in texts.scan(db)))
    for node in nodes:
        concepts = tuple(each for each in node.concepts if not quoted[each] & lost)
        if not node.renamed and any(quoted[part] & lost for part in node.name.split(" & ")):
            redescribe(db, node.id)
        elif concepts != node.concepts:
            clusters.write(db, [replace(node, concepts=concepts)])


def _folded(text: str) -> str:
    return " ".join(text.casefold().replace("-", " ").split())


def _wordings(phrase: str) -> set[str]:
    return {_folded(phrase), *_folded(phrase).split()}


def _absent(wordings: set[str], contents: Iterable[str]) -> set[str]:
    """Those that no text holds. Most are common, so the search seldom goes far."""
    for content in contents:
        if not wordings:
            break
        folded = _folded(content)
        wordings = {each for each in wordings if each not in folded}
    return wordings
