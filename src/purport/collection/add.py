"""Add documents to a collection. Old documents stay where they are."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from purport._runtime.arrays import Bools, Floats, Ints, Keys, unit
from purport._runtime.progress import Progress, silent
from purport._runtime.work import Work
from purport.clustering.novelty import NEIGHBOURS, Known, new_themes
from purport.collection import across, assign, browse, identifiers, layout, remove, supplied
from purport.collection.browse import Cluster
from purport.collection.describe import described, rest
from purport.collection.overlap import Overlap, Pairing, pair
from purport.collection.rows import Rows, clusters_by_row, with_results
from purport.collection.subclusters import editing
from purport.collection.units import Units
from purport.collection.view import View
from purport.corpus.distinct import Distinct, distinct
from purport.corpus.non_answers import NO_ANSWER, are_non_answers
from purport.errors import counted
from purport.files import Table, cell_text
from purport.files.table import JOINER, MEMBERSHIPS, fold, free_name
from purport.files.tabular import Tabular, plain
from purport.store import clusters, documents, embeddings, history, index, spaces, texts, vectors
from purport.store.database import Database
from purport.store.documents import Document, Id
from purport.store.tree import NORMAL, Node
from purport.vectors.embedder import Embedder


@dataclass(frozen=True)
class Added(Tabular):
    """What `add` did.

    Attributes
    ----------
    ids, labels, scores
        An item for each row given. A row that was there already has that document's.
    clusters : list of list of int
        All of each row's clusters, which may be several where passages are clustered.
    added, replaced, skipped : int
        The rows that are new, that updated a document, and that were there already.
    new_clusters : list of Cluster
        The clusters made for new subjects.
    names : dict of int to str
        Each cluster's name, by its id.
    unit : str
        What the collection clusters.
    """

    ids: list[Id]
    labels: Ints
    scores: Floats
    added: int
    replaced: int
    skipped: int
    new_clusters: list[Cluster]
    clusters: list[list[int]]
    names: dict[int, str] = field(repr=False)
    unit: str = field(repr=False)

    def to_table(self) -> Table:
        """Give each row's id, with the result columns of the collection's table."""
        table = with_results(Table({"id": list(self.ids)}), self.labels, self.scores, self.names)
        cells = (JOINER.join(self.names[id] for id in each) or None for each in self.clusters)
        return table if self.unit == "document" else table.with_columns({MEMBERSHIPS: cells})

    def to_dict(self) -> dict[str, Any]:
        """Give it in JSON's types, as `--json` prints it."""
        shown = ("added", "replaced", "skipped", "new_clusters")
        rows = list(self.to_table().rows())
        return {name: plain(getattr(self, name)) for name in shown} | {"documents": rows}


@dataclass(frozen=True)
class Analysed:
    """Texts that a collection lacks, ready to be kept."""

    embedder: Embedder
    contents: Sequence[str]
    vectors: Floats
    batches: list[index.Batch]
    supplied: Floats | None

    @classmethod
    def of(
        cls,
        db: Database,
        contents: Sequence[str],
        own: Floats | None,
        masked: Iterable[str] = (),
        progress: Progress = silent,
    ) -> "Analysed":
        """`own` are the user's embeddings of them, and `masked` more names to pass over."""
        with db.reading():
            embedder, held, batches = spaces.embedder(db), [], []
        reader = replace(embedder, settings=across.masking(embedder.settings, masked))
        for embedding in reader.transform(contents, Work(progress), own):
            held.append(embedding.vectors)
            batches.append(index.batch_of(embedding, embedder.settings.vocabulary))
        return cls(embedder, contents, np.vstack(held), batches, own)

    def keep(self, db: Database, keys: Keys, places: np.ndarray) -> None:
        if self.supplied is not None:
            embeddings.write(db, keys, self.supplied)
        index.add(db, places["number"], self.batches)
        clusters.count(db, places, np.zeros(len(places), int), self.vectors)
        texts.insert(db, keys, self.contents, places, np.zeros(len(places), int))
        vectors.add(db, places["number"], self.vectors)


def overlap(db: Database, rows: Rows) -> Overlap:
    return _paired(db, rows, distinct(rows.texts), False, None)[1].overlap()


def add(
    db: Database,
    given: Rows,
    replacing: bool,
    repeats: str | None,
    progress: Progress,
    matrix: Any = None,
) -> Added:
    with db.reading():
        unit = layout.read(db).unit
    units = Units.of(given.texts, unit, Work(progress))
    corpus, own = units.corpus, supplied.given(db, matrix, units)
    # The long step leaves the collection free for others, and is done again if they add or remove.
    with db.reading():
        stamp, numbers = db.get("documents_stamp"), texts.find(db, corpus.keys)
        rows, pairing = _paired(db, given, units.whole_texts(), replacing, repeats)
        positions = pairing.settled(rows, replacing, repeats)
        masked = across.new_names(db, rows)
    analysed = _analysed(db, corpus, numbers, None, own, masked, progress)
    with editing(db):
        if db.get("documents_stamp") != stamp:
            numbers = texts.find(db, corpus.keys)
            rows, pairing = _paired(db, given, units.whole_texts(), replacing, repeats)
            positions = pairing.settled(rows, replacing, repeats)
            analysed = _analysed(db, corpus, numbers, analysed, own, masked, progress)
        first, new, fresh = documents.next_position(db), numbers < 0, positions < 0
        before = history.state(db, None, "layout", "no_answer", first_position=first)
        if analysed:
            across.set_names(db, [*spaces.settings(db).masked, *masked])
        there = np.flatnonzero(~fresh).tolist()
        known = dict(zip(there, documents.at(db, positions[there]), strict=True))
        rows = identifiers.settled(db, rows, layout.read(db), pairing.ids, known)
        changed = np.zeros(len(positions), bool)
        if replacing:
            changed = _differing(rows, positions, known) | pairing.changed
        released = documents.texts_of(db, positions[changed])
        positions = np.where(fresh, first + np.cumsum(fresh) - 1, np.where(changed, positions, -1))

        founded = []
        if analysed:
            amended = {at: positions[at] for at in np.flatnonzero(changed).tolist()}
            moves = _kept_moves(db, units, numbers, analysed.vectors, amended)
            founded = _add_texts(db, corpus, numbers, analysed, moves)
        places = texts.places(db, numbers)
        members = units.members(corpus, places["cluster"], places["score"])
        members["number"] = numbers[members["number"]]
        if (positions >= 0).any():
            layout.write(db, layout.read(db), rows, units, members, positions)
        joined = texts.places(db, members["number"][positions[members["row"]] >= 0])
        clusters.count(db, joined, np.ones(len(joined), np.int64))
        added, replaced = int(np.count_nonzero(fresh)), int(np.count_nonzero(changed))
        if replaced:
            remove.release_for_good(db, released)
        elif added:
            before = replace(before, places=places[new])
            history.record(db, "add", f"Added {counted(added, 'document')}", before)
        view = View(db)
        members, main = units.shown(places, *view.placed(places))
        return Added(
            ids=rows.ids or [],
            labels=main["cluster"],
            scores=main["score"].astype(float),
            added=added,
            replaced=replaced,
            skipped=len(positions) - added - replaced,
            new_clusters=browse.summaries(view, map(view.tree.__getitem__, founded)),
            clusters=clusters_by_row(members, len(main)),
            names={node.id: node.name for node in view.tree.level(view.depth)},
            unit=layout.read(db).unit,
        )


def _paired(
    db: Database, rows: Rows, wholes: Distinct, replacing: bool, repeats: str | None
) -> tuple[Rows, Pairing]:
    """The rows under the collection's columns, and what they repeat."""
    shape = layout.read(db)
    if shape.unit == "document":
        numbers = texts.find(db, wholes.keys)
        text = wholes.spread(np.where(numbers < 0, -2 - np.arange(len(numbers)), numbers), -1)
    else:
        text = layout.whole_keys(wholes)
    rows = layout.conformed(rows, shape)
    return rows, pair(db, rows, shape, text, replacing, repeats)


def _analysed(
    db: Database,
    corpus: Distinct,
    numbers: Ints,
    earlier: Analysed | None,
    own: Floats | None,
    masked: list[str],
    progress: Progress,
) -> Analysed | None:
    contents = [corpus.texts[at] for at in np.flatnonzero(numbers < 0).tolist()]
    if earlier and earlier.contents == contents and earlier.embedder is spaces.embedder(db):
        return earlier
    own = supplied.encoded(db, contents, progress) if own is None else own[numbers < 0]
    return Analysed.of(db, contents, own, masked, progress) if contents else None


def _differing(rows: Rows, positions: Ints, known: dict[int, Document]) -> Bools:
    """The rows that differ in a cell from the document that they are. Only its first one counts."""
    differs = np.zeros(len(positions), bool)
    for at in known.keys() & set(np.unique(positions, return_index=True)[1].tolist()):
        old, row = known[at].columns, rows.table.row(at)
        differs[at] = any(cell_text(old.get(name)) != cell_text(row[name]) for name in row)
    return differs


def _kept_moves(
    db: Database, units: Units, numbers: Ints, held: Floats, amended: dict[int, int]
) -> np.ndarray:
    """A place for each new text, in cluster -1 unless it amends a text that the user had moved.

    `amended` has the position of each replaced row's document. Of a row's new passages, the one
    most like the moved one takes its place.
    """
    moves, slot = texts.placed(np.full(len(held), -1), -1, 0), np.cumsum(numbers < 0) - 1
    for row, position in amended.items():
        own = units.corpus.row[units.bounds[row] : units.bounds[row + 1]]
        own = own[own >= 0]
        if len(new := slot[own[numbers[own] < 0]]):
            gone = np.setdiff1d(documents.texts_of(db, np.array([position])), numbers[own])
            places = texts.places(db, gone)
            if len(moved := places[places["anchor"] >= 0]):
                moves[new[(vectors.read(db, moved["number"]) @ held[new].T).argmax(1)]] = moved
    return moves


def _add_texts(
    db: Database, corpus: Distinct, numbers: Ints, analysed: Analysed, moves: np.ndarray
) -> list[int]:
    """Keep the new texts, and fill in their `numbers`. Gives the clusters that they found."""
    new, held = np.flatnonzero(numbers < 0), analysed.vectors
    numbers[new] = db.take("next_text", len(new)) + np.arange(len(new))
    places, neighbours, similarity = assign.voted(db, held)
    labels, places["number"] = places["cluster"], numbers[new]
    answers = ~are_non_answers(analysed.contents, analysed.embedder.settings.language)
    theme = np.full(len(new), -1)
    moved = moves["cluster"] >= 0
    if (free := answers & ~moved).any():
        seen = held[free], neighbours[free], similarity[free]
        theme[free] = new_themes(*seen, _known(db), analysed.embedder.settings.seed)
    if not (answers | moved).all():
        labels[~answers] = _no_answer(db)
    labels[moved] = moves["cluster"][moved]
    founded = _found_clusters(db, analysed.contents, theme)
    labels[theme >= 0] = np.array(founded, int)[theme[theme >= 0]]
    nearest = texts.places(db, neighbours[:, 0])
    places["merged"] = np.where((nearest["cluster"] == labels) & ~moved, nearest["merged"], 0)
    places["anchor"], places["subcluster"][moved] = moves["anchor"], moves["subcluster"][moved]
    assign.into_subclusters(db, places, held)
    analysed.keep(db, corpus.keys[new], places)
    texts.set_places(db, assign.scored(db, held, places, corpus.copies[new]))
    return founded


def _no_answer(db: Database) -> int:
    """The cluster of the non-answers, which is made if need be."""
    if (id := clusters.no_answer(db)) is None:
        id, taken = db.take("next_cluster", 1), {each.name for each in clusters.read(db).values()}
        clusters.write(db, [Node(id, free_name(NO_ANSWER, set(map(fold, taken))), False, ())])
        db.set(no_answer=id)
    return id


def _known(db: Database) -> Known:
    def nearest(numbers: Ints) -> Floats:
        return vectors.neighbours(db, vectors.read(db, numbers), NEIGHBOURS + 1)[1][:, 1:]

    filled = clusters.uses(db)
    ids = [node.id for node in clusters.read(db).at_depth(NORMAL) if node.id in filled]
    return Known(db.get("texts"), unit(clusters.sums(db, ids)), nearest)


def _found_clusters(db: Database, contents: Sequence[str], theme: Ints) -> list[int]:
    """Make a named cluster for each new theme among these texts, and give their ids."""
    if theme.max() < 0:
        return []
    others = texts.contents(db, rest(db))
    sample = np.concatenate([np.full(len(others), -1), theme])
    taken = [node.name for node in clusters.read(db).values()]
    names = described([*others, *contents], sample, spaces.settings(db), taken)
    first = db.take("next_cluster", len(names))
    nodes = [Node(id, each.name, False, each.concepts) for id, each in enumerate(names, first)]
    clusters.write(db, nodes)
    return [node.id for node in nodes]
