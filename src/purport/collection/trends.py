"""A collection's clusters, statements or tones against one of its columns."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain, compress
from typing import Any

import numpy as np

from purport._runtime.arrays import Floats, Ints, Keys
from purport._runtime.parallel import blocks
from purport._runtime.progress import Progress
from purport._runtime.workers import working
from purport.collection import browse, layout
from purport.errors import InputError, unknown
from purport.files import Value
from purport.files.table import find
from purport.store import caches, clusters, documents, texts
from purport.store.database import Database
from purport.trends import by_value, over_time
from purport.trends.by_value import Crosstab, Difference
from purport.trends.dates import SAMPLE, Dates, holds_dates, read_dates, read_limit
from purport.trends.groups import Groups, membership
from purport.trends.over_time import Trend, Trends
from purport.trends.values import Values, check_groups, having, read_values

__all__ = ["Crosstab", "Difference", "Trend", "Trends"]

KINDS = ("clusters", "statements", "tone")
TONES = ("negative", "neutral", "positive")
# Texts whose tones are found and kept at a time.
TONE_BLOCK = 4096


def trends(
    db: Database,
    date: str | None,
    per: str | None,
    of: str,
    cluster: object,
    day_first: bool | None,
    progress: Progress,
) -> Trends:
    with db.reading():  # a slip is told before any long work
        date = _date_column(db, date)
        _dates(db, date, day_first)
    with _grouped(db, of, cluster, progress) as groups:
        return over_time.trends(groups, _dates(db, date, day_first), date, per)


def differences(
    db: Database, column: str, of: str, cluster: object, day_first: bool | None, progress: Progress
) -> list[Difference]:
    column = _comparable(db, column, day_first)
    with _grouped(db, of, cluster, progress) as groups:
        return by_value.differences(groups, _values(db, column, day_first), column)


def crosstab(
    db: Database,
    column: str,
    of: str,
    cluster: object,
    most: int | None,
    day_first: bool | None,
    progress: Progress,
) -> Crosstab:
    most = None if most is None else browse.whole_number("most", most)
    column = _comparable(db, column, day_first)
    with _grouped(db, of, cluster, progress) as groups:
        return by_value.crosstab(groups, _values(db, column, day_first), column, most)


def breakdown(db: Database, column: str, cluster: object) -> dict[str, int]:
    column = _column(db, column)
    try:
        values = _values(db, column, None)
    except InputError:  # dates in doubt, which can still be counted as they are written
        values = read_values(_cells(db, column), column, ranges=False)
    codes = values.codes if cluster is None else values.codes[_inside(db, cluster)]
    counts = np.bincount(codes, minlength=len(values.labels)).tolist()
    pairs = [pair for pair in zip(values.labels, counts, strict=True) if pair[1]]
    return dict(sorted(pairs, key=lambda pair: (-pair[1], pair[0])))


def select(
    db: Database,
    where: Mapping[str, Any],
    date: str | None,
    since: object,
    until: object,
    day_first: bool | None,
) -> Ints:
    """The rows of the documents that have text, these values, and a date within these limits."""
    if not isinstance(where, Mapping):
        raise InputError(f"`where` maps each column to its values, and is not {where!r}.")
    rows = _rows(db)
    chosen = np.ones(len(rows), bool)
    for name, wanted in where.items():
        column, several = _column(db, name), isinstance(wanted, Iterable)
        wanted = wanted if several and not isinstance(wanted, str) else [wanted]
        chosen &= having(_cells(db, column), _values(db, column, day_first), wanted)
    if since is not None or until is not None:
        dates = _dates(db, _date_column(db, date), day_first)
        start = -np.inf if since is None else read_limit(since, "since", day_first)[0]
        end = np.inf if until is None else read_limit(until, "until", day_first)[1]
        within = dates.rows[(dates.first >= start) & (dates.last <= end)]
        chosen &= np.isin(np.arange(len(rows)), within)
    return rows[chosen]


def date_columns(db: Database) -> list[str]:
    def find_them() -> list[str]:
        table, positions = layout.read(db), documents.all_texts(db)[0][_rows(db)]
        sample = documents.at(db, positions[:: len(positions) // (2 * SAMPLE) + 1])
        names = [n for n in table.columns if n not in (*table.text_columns, table.id_column)]
        return [n for n in names if holds_dates([each.columns.get(n) for each in sample], n)]

    return list(db.current("date columns", find_them))


def _date_column(db: Database, date: str | None) -> str:
    if date is not None:
        return _column(db, date)
    if len(found := date_columns(db)) == 1:
        return found[0]
    names = ", ".join(map(repr, found or layout.read(db).columns))
    raise InputError(
        f"Several columns hold dates: {names}." if found else f"No column holds dates: {names}.",
        f"Name {'one' if found else 'the one that does'} with --date (date= in Python).",
        "date",
    )


def _column(db: Database, name: str) -> str:
    if not isinstance(name, str):
        raise InputError(f"A column is named by a string, not by {type(name).__name__}.")
    return find(name, layout.read(db).columns, "column")


def _comparable(db: Database, name: str, day_first: bool | None) -> str:
    with db.reading():
        column = _column(db, name)
        check_groups(_values(db, column, day_first), column)
        return column


def _rows(db: Database) -> Ints:
    """Of the documents that have text. Below, a document is its place among these."""
    return db.current("rows with text", lambda: np.unique(browse.members(db)["row"]))


def _cells(db: Database, column: str) -> list[Value]:
    def read() -> list[Value]:
        cells = [row.get(column) for row in documents.rows(db, None, column)]
        return list(compress(cells, np.isin(np.arange(len(cells)), _rows(db)).tolist()))

    return db.kept("cells", (db.get("revision"), column), read)


def _dates(db: Database, column: str, day_first: bool | None) -> Dates:
    mark = db.get("revision"), day_first
    return db.kept(
        ("dates", column), mark, lambda: read_dates(_cells(db, column), column, day_first)
    )


def _values(db: Database, column: str, day_first: bool | None) -> Values:
    mark = db.get("revision"), day_first
    return db.kept(
        ("values", column), mark, lambda: read_values(_cells(db, column), column, day_first)
    )


def _inside(db: Database, cluster: object) -> Ints:
    members = browse.members(db)
    own = members["row"][np.isin(members["cluster"], browse.leaves(db, cluster))]
    return np.searchsorted(_rows(db), np.unique(own))


def _hashes(db: Database) -> Keys:
    """Copies have the same texts, and so the same sum of a random number for each."""
    members, hashes = browse.members(db), np.zeros(len(_rows(db)), np.uint64)
    keys = np.random.default_rng(0).integers(0, 2**64, members["number"].max(initial=0) + 1, "u8")
    np.add.at(hashes, np.searchsorted(_rows(db), members["row"]), keys[members["number"]])
    return hashes


@contextmanager
def _grouped(db: Database, of: str, cluster: object, progress: Progress) -> Iterator[Groups]:
    """The groups, inside a view of the collection that they are true of."""
    if of not in KINDS:
        raise unknown("kind of group", of, KINDS)
    while True:
        with db.reading():
            revision = db.get("revision")
            chosen = None if cluster is None else browse.leaves(db, cluster)
            memory: dict[str, Any] = db.current("groups", dict)
        # The long steps leave the collection free for others, and are done again if they change it.
        if of != "clusters" and of not in memory:
            memory[of] = _statements(db, progress) if of == "statements" else _tones(db, progress)
        with db.reading():
            if db.get("revision") != revision:
                continue
            if of == "statements":
                yield _statement_groups(db, memory, chosen)
            else:
                yield (
                    _clusters(db, cluster)
                    if of == "clusters"
                    else _tone_groups(db, memory[of], cluster)
                )
            return


def _clusters(db: Database, cluster: object) -> Groups:
    nodes, members = clusters.read(db), browse.members(db)
    ids = sorted(id for id, node in nodes.items() if not node.theme)
    group, document = (
        np.searchsorted(ids, members["cluster"]),
        np.searchsorted(_rows(db), members["row"]),
    )
    chosen = None if cluster is None else clusters.find(nodes, cluster, themes=True)
    if chosen and chosen.theme:
        inside = _inside(db, cluster)
        group, document = np.append(group, [len(ids)] * len(inside)), np.append(document, inside)
        ids.append(chosen.id)
    shown = np.array([chosen is None or id == chosen.id for id in ids], bool)
    held = membership(group, document, (len(ids), len(_rows(db))))
    return Groups([nodes[id].name for id in ids], list(ids), shown, "“{}”", held, _hashes(db))


def _statements(db: Database, progress: Progress) -> Any:
    from purport.collection.statements import statements

    return statements(db, None, None, (None,) * 3, None, partial(working, progress, None, None))


def _statement_groups(db: Database, memory: dict[str, Any], chosen: list[int] | None) -> Groups:
    if not isinstance(said := memory["statements"], Groups):
        ids, rows = browse.ids(db), _rows(db).tolist()
        place = {ids[row]: at for at, row in enumerate(rows)}
        group = np.repeat(np.arange(len(said)), np.array([s.size for s in said], np.int64))
        document = np.fromiter(map(place.__getitem__, chain(*(s.ids for s in said))), np.int64)
        held = membership(group, document, (len(said), len(rows)))
        names, owners = [s.text for s in said], [s.cluster for s in said]
        every = np.ones(len(said), bool)
        said = memory["statements"] = Groups(names, owners, every, "“{}”", held, _hashes(db))
    return said if chosen is None else replace(said, shown=np.isin(said.clusters, chosen))


def _tones(db: Database, progress: Progress) -> Floats | None:
    """Each document's. Each block is kept as it comes. None if the collection has changed."""
    with db.reading():
        revision, numbers = db.get("revision"), documents.all_texts(db)[1][_rows(db)]
        tones, kept = np.full(db.get("next_text"), np.nan, np.float32), caches.tones(db)
    tones[kept["number"]] = kept["tone"]
    lacking = np.unique(numbers[np.isnan(tones[numbers])])
    for block in blocks(len(lacking), TONE_BLOCK):
        from purport.sentiment import tone

        progress("Reading the tone", block.start, len(lacking))
        with db.reading():
            if db.get("revision") != revision:
                return None
            contents = texts.contents(db, own := lacking[block])
        tones[own] = tone(contents)
        db.cache(revision, caches.keep_tones, own, tones[own])
    return tones[numbers]


def _tone_groups(db: Database, tones: Floats, cluster: object) -> Groups:
    from purport.sentiment import NEUTRAL

    group = 1 + (tones > NEUTRAL).astype(np.int64) - (tones < -NEUTRAL)
    held = membership(group, np.arange(len(tones)), (len(TONES), len(tones)))
    groups = Groups(list(TONES), [None] * 3, np.ones(3, bool), "The {} tone", held, _hashes(db))
    if cluster is None:
        return groups
    node = clusters.find(clusters.read(db), cluster, themes=True)
    among = np.isin(np.arange(len(tones)), _inside(db, cluster))
    subject = "In “{}”, the {{}} tone".format(node.name.replace("{", "{{").replace("}", "}}"))
    return replace(groups, clusters=[node.id] * 3, subject=subject, among=among)
