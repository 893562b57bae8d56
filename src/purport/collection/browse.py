"""Read a collection: its clusters, their documents, and what they hold."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import Protocol

import numpy as np

from purport._runtime.arrays import Floats, Ints
from purport._runtime.parallel import blocks
from purport.collection import layout, phrases, units
from purport.collection.layout import Layout
from purport.collection.rows import with_first, with_memberships, with_results
from purport.collection.units import Membership, Passage
from purport.concepts.distinct import distinct
from purport.errors import InputError, check_whole
from purport.files import Table, Value
from purport.files.table import fold, free_name, matching
from purport.report.headline import headline as headline
from purport.settings import Settings
from purport.store import clusters, documents, passages, postings, spaces, texts, vectors
from purport.store.database import Database
from purport.store.documents import Document, Id
from purport.store.passages import MEMBER

Offsets = int | Sequence[int] | None
EXAMPLES = 3
# The column that every collection has, unless its table has one of that name.
LANGUAGE = "language"
# What a code book holds of each cluster: enough to classify by, and few enough to read.
CODE_EXAMPLES = 10
EXAMPLE_CHARACTERS = 2000


@dataclass(frozen=True)
class Cluster:
    """A cluster, or a theme: the parent of several.

    Attributes
    ----------
    id : int
    name : str
    size : int
        Its documents, copies included.
    concepts : tuple of str
        The phrases that set it apart.
    examples : tuple of str
        The texts of its most typical documents.
    parent : int or None
        The id of its theme.
    """

    id: int
    name: str
    size: int
    concepts: tuple[str, ...]
    examples: tuple[str, ...]
    parent: int | None


@dataclass(frozen=True)
class ConceptCount:
    """How many documents hold a phrase as it is written, in any case.

    Attributes
    ----------
    concept : str
    documents : int
        Those of the cluster.
    everywhere : int
        Those of the collection.
    """

    concept: str
    documents: int
    everywhere: int


@dataclass(frozen=True)
class Points:
    """The `ids`, `labels` and unit `vectors` of documents that have text, in their order."""

    ids: list[Id]
    labels: Ints
    vectors: Floats


class Contents(Protocol):
    """A collection's result, whether it is stored or has just been found."""

    def __len__(self) -> int: ...
    @property
    def with_text(self) -> int: ...
    @property
    def settings(self) -> Settings: ...
    @property
    def texts(self) -> Sequence[str | None]: ...
    @property
    def members(self) -> np.ndarray: ...
    @property
    def labels(self) -> Ints: ...
    @property
    def scores(self) -> Floats: ...
    @property
    def ids(self) -> list[Id]: ...
    @property
    def clusters(self) -> list[Cluster]: ...
    @property
    def layout(self) -> Layout: ...
    @property
    def table(self) -> Table: ...
    @property
    def frame_index(self) -> list[Value]: ...


class Stored:
    """The `Contents` of a store, for use inside one transaction."""

    def __init__(self, db: Database) -> None:
        self.db = db

    def __len__(self) -> int:
        return documents.total(self.db)

    with_text = property(lambda self: documents.with_text(self.db))
    settings = property(lambda self: spaces.settings(self.db))
    texts = property(lambda self: [each.text for each in page(self.db, None, 0, None, None)])
    members = property(lambda self: members(self.db))
    labels = property(lambda self: places(self.db)["cluster"])
    ids = property(lambda self: ids(self.db))
    clusters = property(lambda self: listing(self.db, themes=False))
    layout = property(lambda self: layout.read(self.db))
    table = property(lambda self: layout.table(self.db))
    frame_index = property(lambda self: documents.frame_index(self.db))

    @property
    def scores(self) -> Floats:
        found = places(self.db)
        return np.where(found["number"] < 0, np.nan, found["score"].astype(float))


def results(contents: Contents, with_ids: bool, wide: bool = False) -> Table:
    table = contents.table
    if with_ids:
        name = free_name(layout.EXPORTED_IDS, set(map(fold, table.columns)))
        table = with_first(table, name, contents.ids)
    if "," in contents.settings.language and not matching(LANGUAGE, table.columns):
        table = table.with_columns({LANGUAGE: languages(contents)})
    names = {each.id: each.name for each in contents.clusters}
    table = with_results(table, contents.labels, contents.scores, names)
    several = contents.layout.unit != "document"
    if not (several or wide):
        return table
    return with_memberships(table, contents.members, names, several, wide)


def languages(contents: Contents) -> list[Value]:
    """The code of each document's language, or None if it has no text."""
    from purport.language import text_codes

    corpus = distinct(contents.texts)
    codes: list[Value] = [*text_codes(corpus.texts, contents.settings.language.split(",")), None]
    return [codes[at] for at in corpus.row.tolist()]


def summaries(db: Database, ids: Iterable[int]) -> list[Cluster]:
    nodes, sizes = clusters.read(db), clusters.uses(db)
    found = []
    for node in (nodes[id] for id in ids):
        leaves = sorted(clusters.leaves(nodes, node), key=lambda id: -sizes.get(id, 0))
        typical = zip_longest(*(texts.members(db, [id], EXAMPLES) for id in leaves[:EXAMPLES]))
        shown = [number for number in chain.from_iterable(typical) if number is not None]
        examples = tuple(texts.contents(db, np.array(shown[:EXAMPLES], np.int64)))
        size = sum(sizes.get(id, 0) for id in leaves)
        if passages.exist(db):
            size = documents.count_in(db, leaves)
        found.append(Cluster(node.id, node.name, size, node.concepts, examples, node.parent))
    return found


def listing(db: Database, themes: bool) -> list[Cluster]:
    def read() -> list[Cluster]:
        return summaries(db, [id for id, node in clusters.read(db).items() if node.theme == themes])

    return list(db.current("themes" if themes else "clusters", read))


def places(db: Database) -> np.ndarray:
    return db.current("places", lambda: documents.all_places(db))


def members(db: Database) -> np.ndarray:
    """A `MEMBER` for each clustered text of each document, in order. A whole one's `end` is 0."""

    def read() -> np.ndarray:
        if len(found := passages.read(db)):
            found["row"] = np.searchsorted(documents.all_texts(db)[0], found["row"])
            return found
        rows = np.flatnonzero(places(db)["number"] >= 0)
        found = np.zeros(len(rows), MEMBER)
        found["row"] = rows
        for name in ("number", "cluster", "score"):
            found[name] = places(db)[name][rows]
        return found

    return db.current("members", read)


def memberships(db: Database, id: Id) -> list[Membership]:
    if len(own := passages.read(db, documents.require(db, [id])[0])):
        return units.memberships(own)
    found = documents.get(db, id)
    if found.text is None or found.cluster is None:
        return []
    return [Membership(found.cluster, found.score or 0.0, 0, len(found.text))]


def chosen_texts(db: Database, ids: Sequence[Id], at: Offsets) -> Ints:
    """The text of each passage of these documents, or of the one at an offset in each."""
    positions, numbers = documents.require(db, ids)
    if (numbers < 0).any():
        raise InputError(
            f"The document {ids[int(numbers.argmin())]!r} has no text, so it can be in no "
            "cluster. Leave it out."
        )
    if at is None:
        return documents.texts_of(db, positions)
    offsets = list(at) if isinstance(at, Iterable) else [at]
    if len(ids) != len(offsets) or not passages.exist(db):
        raise InputError(
            "A passage is that of one document, in a collection that is cut into them."
        )
    found = {}
    for row, (id, offset) in enumerate(zip(ids, offsets, strict=True)):
        own, offset = passages.read(db, positions[row : row + 1]), whole_number("at", offset)
        holding = own[(own["start"] <= offset) & (offset < own["end"])]
        if not len(holding):
            starts = ", ".join(map(str, own["start"][:20].tolist()))
            raise InputError(f"No passage of {id!r} stands at {offset}. They start at {starts}.")
        found[holding[["row", "start"]][0].item()] = holding["number"][0]
    return np.array(list(found.values()), np.int64)


def ids(db: Database) -> list[Id]:
    return db.current("ids", lambda: documents.all_ids(db))


def leaves(db: Database, cluster: object) -> list[int]:
    nodes = clusters.read(db)
    return clusters.leaves(nodes, clusters.find(nodes, cluster, themes=True))


def members_of(db: Database, within: Iterable[Id] | None) -> np.ndarray:
    """The `members` of these documents, or of all. An id that is not there has none."""
    if within is None:
        return members(db)
    rows = db.current("rows by id", lambda: {str(id): row for row, id in enumerate(ids(db))})
    return members(db)[np.isin(members(db)["row"], [rows.get(str(id), -1) for id in within])]


def sizes(db: Database, within: Iterable[Id] | None, of_passages: bool = False) -> dict[int, int]:
    own, nodes, found = members_of(db, within), clusters.read(db), {}
    for id, node in nodes.items():
        rows = own["row"][np.isin(own["cluster"], clusters.leaves(nodes, node))]
        found[id] = len(rows if of_passages else np.unique(rows))
    return found


def passage_page(
    db: Database, cluster: object, start: int, n: int | None, within: Iterable[Id] | None
) -> list[Passage]:
    own = members_of(db, within)
    own = own[np.isin(own["cluster"], leaves(db, cluster))]
    order = np.lexsort([own["number"], -own["score"]])[whole_number("start", start) :]
    own, every = own[order[: None if n is None else whole_number("n", n)]], ids(db)
    moved = (texts.places(db, own["number"])["anchor"] >= 0).tolist()
    rows = own[["row", "cluster", "score", "start"]].tolist()
    return [
        Passage(label, score, at, at + len(text), every[row], text, by_user)
        for (row, label, score, at), text, by_user in zip(
            rows, texts.contents(db, own["number"]), moved, strict=True
        )
    ]


def page(
    db: Database, cluster: object, start: int, n: int | None, within: Iterable[Id] | None
) -> list[Document]:
    chosen = None if cluster is None else leaves(db, cluster)
    start, count = whole_number("start", start), -1 if n is None else whole_number("n", n)
    if within is None:
        return documents.at(db, documents.page(db, chosen, start, count))
    every = np.array(documents.page(db, chosen, 0, -1), np.int64)
    allowed = documents.all_texts(db)[0][members_of(db, within)["row"]]
    return documents.at(db, every[np.isin(every, allowed)][start:][:n])


def codebook(db: Database) -> Table:
    """A cluster's examples are spread over the better half of it, with any that the user moved."""
    rows = []
    for cluster in listing(db, themes=False):
        if cluster.id == clusters.no_answer(db):
            continue
        own = texts.places(db, texts.members(db, [cluster.id]))
        step = max(1, len(own) // (2 * CODE_EXAMPLES))
        moved = own["number"][own["anchor"] >= 0][:CODE_EXAMPLES]
        numbers = list(dict.fromkeys([*own["number"][::step][:CODE_EXAMPLES].tolist(), *moved]))
        examples = [
            text[:EXAMPLE_CHARACTERS] for text in texts.contents(db, np.array(numbers, int))
        ]
        cells = zip_longest([", ".join(cluster.concepts) or None], examples)
        rows += [{"code": cluster.name, "description": a, "example": b} for a, b in cells]
    return Table({name: [row[name] for row in rows] for name in ("code", "description", "example")})


def concept_counts(db: Database, cluster: object) -> list[ConceptCount]:
    node = clusters.find(clusters.read(db), cluster, themes=True)
    mark = db.get("next_text"), db.get("texts")
    holders: dict[str, list[int]] = db.kept("holders", mark, dict)
    if unknown := [concept for concept in node.concepts if concept not in holders]:
        holders |= _holders(db, unknown)
    every = members(db)
    parts = every[np.isin(every["cluster"], leaves(db, cluster))], every
    found = [
        ConceptCount(
            each, *(len(set(p["row"][np.isin(p["number"], holders[each])])) for p in parts)
        )
        for each in node.concepts
    ]
    return sorted((each for each in found if each.documents), key=lambda each: -each.documents)


def _holders(db: Database, concepts: list[str]) -> dict[str, list[int]]:
    """The texts that hold each phrase. Only those that the index finds its words in are read."""
    from purport.concepts.analysis import analyse
    from purport.language import language_of
    from purport.search.keys import root_keys

    language = language_of(spaces.settings(db))
    waiting: dict[int, list[str]] = {}
    for concept in concepts:
        words = analyse([concept], (), language).words.forms
        keys = np.unique(root_keys(words, language))
        counts = np.bincount(postings.find(db, "words", keys)[1]["text"])
        likely = np.flatnonzero(counts == len(keys)) if words else texts.sample(db, None)
        for number in likely.tolist():
            waiting.setdefault(number, []).append(concept)
    found: dict[str, list[int]] = {concept: [] for concept in concepts}
    holds, numbers = {each: phrases.finder(each) for each in concepts}, np.array(sorted(waiting))
    for rows in blocks(len(numbers), vectors.BLOCK_ROWS):
        contents = map(phrases.folded, texts.contents(db, numbers[rows]))
        for number, content in zip(numbers[rows].tolist(), contents, strict=True):
            for concept in filter(lambda each: holds[each](content), waiting[number]):
                found[concept].append(number)
    return found


def points(db: Database, most: int | None) -> Points:
    held = places(db)
    rows = np.flatnonzero(held["number"] >= 0)
    if most is not None and len(rows) > whole_number("most", most):
        rows = np.sort(np.random.default_rng(0).choice(rows, most, replace=False))
    every = ids(db)
    chosen = [every[row] for row in rows.tolist()]
    return Points(chosen, held["cluster"][rows], vectors.read(db, held["number"][rows]))


def whole_number(name: str, value: int) -> int:
    check_whole(name, value, 0)
    return min(int(value), 2**62)
