"""Add documents to a collection. Old documents stay where they are."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from purport._runtime.arrays import Bools, Floats, Ints, unit
from purport._runtime.parallel import blocks
from purport._runtime.progress import Progress
from purport.clustering.novelty import NEIGHBOURS, Known, new_themes
from purport.collection import assign, browse, layout, remove
from purport.collection.browse import Cluster
from purport.collection.describe import described, rest
from purport.collection.rows import Rows
from purport.concepts.distinct import Distinct, distinct
from purport.errors import InputError
from purport.files import Value, cell_text
from purport.store import clusters, documents, index, spaces, texts, vectors
from purport.store.clusters import Node
from purport.store.database import Database
from purport.store.documents import Id

# This many different rows in the order in which the collection has them are no coincidence.
REPEATED_RUN = 3


@dataclass(frozen=True)
class Added:
    """What `add` did. `ids`, `labels` and `scores` have an item for each document given."""

    ids: list[Id]
    labels: Ints
    scores: Floats
    added: int
    replaced: int
    skipped: int
    """The documents that were there already."""
    new_clusters: list[Cluster]


@dataclass(frozen=True)
class _Arrivals:
    """The texts that a collection lacks, analysed."""

    reader: assign.Reader
    new: Ints
    """Their places among the distinct texts given."""
    vectors: Floats
    batches: list[index.Batch]


def add(db: Database, rows: Rows, replacing: bool, progress: Progress) -> Added:
    corpus = distinct(rows.texts)
    # The long step leaves the collection free for others, and is done again if they change it.
    with db.reading():
        numbers = texts.find(db, corpus.keys)
        if given := layout.conformed(rows, layout.read(db)).ids:
            _present(db, given, corpus, numbers, replacing)
    arrivals = _analysed(db, corpus, numbers, progress)
    with db.writing():
        shape = layout.read(db)
        rows = layout.conformed(rows, shape)
        numbers = texts.find(db, corpus.keys)
        if rows.ids is None:
            rows = replace(rows, ids=_serials(db, rows, shape.columns, corpus, numbers))
        elif rows.from_file:
            rows = replace(rows, ids=_known_paths(db, rows.ids, corpus.spread(numbers, -1)))
        ids = rows.ids or []
        positions, held, changed = _present(db, ids, corpus, numbers, replacing)
        if replacing:
            changed |= _other_columns(db, rows, positions)
        kept = np.flatnonzero(changed | (positions < 0))

        same = arrivals and np.array_equal(arrivals.new, np.flatnonzero(numbers < 0))
        if not (arrivals and same and arrivals.reader.is_current(db)):
            arrivals = _analysed(db, corpus, numbers, progress)
        founded = _add_texts(db, corpus, numbers, arrivals) if arrivals else []
        some = replace(rows, ids=[ids[at] for at in kept], table=rows.table.take(kept))
        layout.write(db, shape, some, corpus.texts, corpus.row[kept], numbers, positions[kept])
        places = texts.places(db, numbers)
        labels = corpus.spread(places["cluster"], -1)
        joined = labels[kept][labels[kept] >= 0]
        clusters.count(db, joined, np.ones_like(joined))
        remove.release(db, held[changed])
        return Added(
            ids=ids,
            labels=labels,
            scores=corpus.spread(places["score"], np.nan),
            added=int(np.count_nonzero(positions < 0)),
            replaced=int(np.count_nonzero(changed)),
            skipped=len(ids) - len(kept),
            new_clusters=browse.summaries(db, founded),
        )


def _present(
    db: Database, ids: list[Id], corpus: Distinct, numbers: Ints, replacing: bool
) -> tuple[Ints, Ints, Bools]:
    """Each id's position and text in the collection, or -1, and whether it comes with another."""
    positions, held = documents.look_up(db, ids)
    changed = (positions >= 0) & (held != corpus.spread(np.where(numbers < 0, -2, numbers), -1))
    if changed.any() and not replacing:
        raise InputError(
            f"The id {ids[int(changed.argmax())]!r} is already in the collection with other "
            f"text ({np.count_nonzero(changed):,} such in all). To update such documents, use "
            "--replace (in Python, replace=True); otherwise give the new ones other ids."
        )
    return positions, held, changed


def _analysed(
    db: Database, corpus: Distinct, numbers: Ints, progress: Progress
) -> _Arrivals | None:
    new = np.flatnonzero(numbers < 0)
    if not len(new):
        return None
    reader, held, batches = assign.Reader.of(db), [], []
    parts = blocks(len(new), assign.BATCH_TEXTS)
    for done, rows in enumerate(parts):
        progress("Adding", done, len(parts))
        embedding = reader.embed([corpus.texts[at] for at in new[rows].tolist()])
        held.append(embedding.vectors)
        batches.append(index.batch_of(embedding))
    return _Arrivals(reader, new, np.vstack(held), batches)


def _add_texts(db: Database, corpus: Distinct, numbers: Ints, arrivals: _Arrivals) -> list[int]:
    """Keep the arrivals, and fill in their `numbers`. Gives the clusters that they found."""
    new, held = arrivals.new, arrivals.vectors
    contents = [corpus.texts[at] for at in new.tolist()]
    own = numbers[new] = db.take("next_text", len(new)) + np.arange(len(new))
    index.add(db, own, arrivals.batches)
    labels, neighbours, similarity = assign.voted(db, held)
    theme = new_themes(held, neighbours, similarity, _known(db), arrivals.reader.settings.seed)
    founded = _found_clusters(db, contents, theme)
    labels[theme >= 0] = np.array(founded, int)[theme[theme >= 0]]
    clusters.count(db, labels, np.zeros_like(labels), held)
    places = texts.placed(own, labels, assign.scored(db, held, labels))
    texts.insert(db, own, corpus.keys[new], contents, places, np.zeros_like(own))
    vectors.add(db, own, held)
    return founded


def _known(db: Database) -> Known:
    def nearest(numbers: Ints) -> Floats:
        return vectors.neighbours(db, vectors.read(db, numbers), NEIGHBOURS + 1)[1][:, 1:]

    return Known(db.get("texts"), unit(clusters.sums(db, list(clusters.sizes(db)))), nearest)


def _found_clusters(db: Database, contents: list[str], theme: Ints) -> list[int]:
    """Make a named cluster for each new theme among these texts, and give their ids."""
    if theme.max() < 0:
        return []
    others = rest(db)
    sample = np.concatenate([np.full(len(others), -1), theme])
    names = described(others + contents, sample, spaces.settings(db), clusters.names(db))
    first = db.take("next_cluster", len(names))
    nodes = [Node(id, each.name, False, each.concepts) for id, each in enumerate(names, first)]
    clusters.write(db, nodes)
    return [node.id for node in nodes]


def _serials(
    db: Database, rows: Rows, columns: list[str], corpus: Distinct, numbers: Ints
) -> list[Id]:
    """Ids for rows that have none: that of the document each repeats, or else a new one.

    Two people may give the same answer, so equal rows count as repeats only if the batch as a
    whole overlaps the collection: mostly, or in a run of rows.
    """
    shared = [name for name in rows.table.columns if name in columns]
    shared = [name for name in shared if name not in rows.text_columns]

    def signature(number: int, row: dict[str, Value]) -> tuple[object, ...]:
        return (number, *(cell_text(row.get(name)) for name in shared))

    number = corpus.spread(np.where(numbers < 0, -2 - np.arange(len(numbers)), numbers), -1)
    signatures = [signature(*pair) for pair in zip(number.tolist(), rows.table.rows(), strict=True)]
    waiting: dict[tuple[object, ...], list[tuple[int, Id]]] = {}
    for known in np.unique(number[number >= -1]).tolist():
        positions = documents.holding(db, known)[::-1]
        for position, document in zip(positions, documents.at(db, positions), strict=True):
            twins = waiting.setdefault(signature(known, document.columns), [])
            twins.append((position, document.id))
    kinds = Counter(signatures)
    for kind, twins in waiting.items():
        del twins[kinds[kind] :]  # a batch repeats the latest copies
    mostly = 2 * len(kinds.keys() & waiting.keys()) > min(len(kinds), db.get("texts"))
    found = [waiting[each].pop() if waiting.get(each) else None for each in signatures]
    if not mostly and not _has_run(found, number):
        found = [None] * len(found)
    fresh = found.count(None)
    serials = iter(range(first := db.take("next_id", fresh), first + fresh))
    return [next(serials) if twin is None else twin[1] for twin in found]


def _known_paths(db: Database, ids: list[Id], number: Ints) -> list[Id]:
    """The ids, but a file that is there already, read from another folder, keeps the id it has."""
    found, taken = list(ids), set(map(str, ids))
    strangers = (documents.look_up(db, ids)[0] < 0) & (number >= 0)

    @cache
    def by_name(text: int) -> dict[str, list[str]]:
        holders: dict[str, list[str]] = {}
        for each in documents.at(db, documents.holding(db, text)):
            holders.setdefault(str(each.id).rpartition("/")[2], []).append(str(each.id))
        return holders

    for at in np.flatnonzero(strangers).tolist():
        path = str(ids[at])
        for id in by_name(int(number[at])).get(path.rpartition("/")[2], ()):
            if id not in taken and (id.endswith(f"/{path}") or path.endswith(f"/{id}")):
                found[at] = id
                taken.add(id)
                break
    return found


def _has_run(found: list[tuple[int, Id] | None], number: Ints) -> bool:
    run: set[int] = set()
    previous = -1
    for twin, text in zip(found, number.tolist(), strict=True):
        position = -1 if twin is None else twin[0]
        if position != previous + 1:
            run.clear()
        run.add(text)
        previous = position
        if len(run) >= REPEATED_RUN:
            return True
    return False


def _other_columns(db: Database, rows: Rows, positions: Ints) -> Bools:
    """Which rows differ from the documents at their positions in any of their columns."""
    differs = np.zeros(len(positions), bool)
    there = np.flatnonzero(positions >= 0)
    for at, document in zip(there.tolist(), documents.at(db, positions[there]), strict=True):
        row = rows.table.row(at)
        differs[at] = any(cell_text(document.columns.get(n)) != cell_text(row[n]) for n in row)
    return differs
