"""A collection's clusters, statements or tones against one of its columns."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from purport._runtime.arrays import Floats, Ints, Keys
from purport._runtime.parallel import blocks
from purport._runtime.progress import Progress
from purport._runtime.workers import working
from purport.collection import browse, columns
from purport.errors import InputError, unknown
from purport.store import caches, clusters, spaces, texts
from purport.store.database import Database
from purport.trends import by_value, over_time
from purport.trends.by_value import Crosstab, Difference
from purport.trends.dates import left_out
from purport.trends.groups import Groups, membership
from purport.trends.over_time import Trend, Trends

__all__ = ["Crosstab", "Difference", "Trend", "Trends"]

KINDS = ("clusters", "statements", "tone")
TONES = ("negative", "neutral", "positive")
# Texts whose tones are found and kept at a time.
TONE_BLOCK = 4096
# Kept as the tone of a text in another language. NaN marks one that is still to be read.
NO_TONE = np.inf


def trends(
    db: Database,
    date: str | None,
    per: str | None,
    of: str,
    cluster: object,
    day_first: bool | None,
    progress: Progress,
) -> Trends:
    with columns.reading(db):  # a slip is told before any long work
        date = columns.date_column(db, date)
        columns.dates_in(db, date, day_first, columns.rows_with_text(db))
    with _grouped(db, of, cluster, progress) as groups:
        found = over_time.trends(
            groups, columns.dates_in(db, date, day_first, columns.rows_with_text(db)), date, per
        )
        if groups.among is not None:
            toneless = np.count_nonzero(~groups.among[_inside(db, cluster)])
            found.notes += (*left_out(int(toneless), "in another language than English"),)
        return found


def differences(
    db: Database, column: str, of: str, cluster: object, day_first: bool | None, progress: Progress
) -> list[Difference]:
    column = columns.comparable(db, column, day_first)
    with _grouped(db, of, cluster, progress) as groups:
        return by_value.differences(
            groups, columns.values_in(db, column, day_first, columns.rows_with_text(db)), column
        )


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
    column = columns.comparable(db, column, day_first)
    with _grouped(db, of, cluster, progress) as groups:
        return by_value.crosstab(
            groups,
            columns.values_in(db, column, day_first, columns.rows_with_text(db)),
            column,
            most,
        )


def _inside(db: Database, cluster: object) -> Ints:
    """The places, among the documents that have text, of those in a cluster or in any."""
    members = browse.members(db)
    if cluster is not None:
        members = members[np.isin(members["cluster"], browse.leaves(db, cluster))]
    return np.searchsorted(columns.rows_with_text(db), np.unique(members["row"]))


def _hashes(db: Database) -> Keys:
    """Copies have the same texts, and so the same sum of a random number for each."""
    members, hashes = browse.members(db), np.zeros(len(columns.rows_with_text(db)), np.uint64)
    keys = np.random.default_rng(0).integers(0, 2**64, members["number"].max(initial=0) + 1, "u8")
    np.add.at(
        hashes, np.searchsorted(columns.rows_with_text(db), members["row"]), keys[members["number"]]
    )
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
            if of == "clusters":
                yield _clusters(db, cluster)
            elif of == "statements":
                yield _statement_groups(db, memory, chosen)
            else:
                yield _tone_groups(db, memory[of], cluster)
            return


def _clusters(db: Database, cluster: object) -> Groups:
    nodes, members = clusters.read(db), browse.members(db)
    ids = sorted(id for id, node in nodes.items() if not node.theme)
    group, document = (
        np.searchsorted(ids, members["cluster"]),
        np.searchsorted(columns.rows_with_text(db), members["row"]),
    )
    chosen = None if cluster is None else clusters.find(nodes, cluster, themes=True)
    if chosen and chosen.theme:
        inside = _inside(db, cluster)
        group, document = np.append(group, [len(ids)] * len(inside)), np.append(document, inside)
        ids.append(chosen.id)
    shown = np.array([chosen is None or id == chosen.id for id in ids], bool)
    held = membership(group, document, (len(ids), len(columns.rows_with_text(db))))
    names = [nodes[id].name for id in ids]
    return Groups(names, _quoted(names), list(ids), shown, held, _hashes(db))


def _quoted(names: list[str]) -> list[str]:
    return [f"“{name}”" for name in names]


def _statements(db: Database, progress: Progress) -> Any:
    from purport.collection.statements import statements

    return statements(db, None, None, (None,) * 3, None, partial(working, progress, None, None))


def _statement_groups(db: Database, memory: dict[str, Any], chosen: list[int] | None) -> Groups:
    if not isinstance(said := memory["statements"], Groups):
        ids, rows = browse.ids(db), columns.rows_with_text(db).tolist()
        place = {ids[row]: at for at, row in enumerate(rows)}
        group = np.repeat(np.arange(len(said)), np.array([s.size for s in said], np.int64))
        document = np.fromiter(map(place.__getitem__, chain(*(s.ids for s in said))), np.int64)
        held = membership(group, document, (len(said), len(rows)))
        names, owners = [s.text for s in said], [s.cluster for s in said]
        every = np.ones(len(said), bool)
        said = memory["statements"] = Groups(
            names, _quoted(names), owners, every, held, _hashes(db)
        )
    return said if chosen is None else replace(said, shown=np.isin(np.array(said.clusters), chosen))


def _tones(db: Database, progress: Progress) -> Floats | None:
    """Each member's. Each block is kept as it comes. None if the collection has changed."""
    from purport.sentiment import tone

    with db.reading():
        revision, numbers = db.get("revision"), browse.members(db)["number"]
        tones, kept = np.full(db.get("next_text"), np.nan, np.float32), caches.tones(db)
        language = spaces.settings(db).language
    tones[kept["number"]] = kept["tone"]
    lacking = np.unique(numbers[np.isnan(tones[numbers])])
    for block in blocks(len(lacking), TONE_BLOCK):
        progress("Reading the tone", block.start, len(lacking))
        with db.reading():
            if db.get("revision") != revision:
                return None
            contents = texts.contents(db, own := lacking[block])
        tones[own] = np.nan_to_num(tone(contents, language=language), nan=NO_TONE)
        db.cache(revision, caches.keep_tones, own, tones[own])
    return tones[numbers]


def _tone_groups(db: Database, tones: Floats, cluster: object) -> Groups:
    """A document's tone is that of its passages in the cluster. The strongest count most."""
    from purport.sentiment import tone_labels

    members, count = browse.members(db), len(columns.rows_with_text(db))
    node = None if cluster is None else clusters.find(clusters.read(db), cluster, themes=True)
    own = np.isin(members["cluster"], browse.leaves(db, node.id)) if node else True
    if not (own := own & (tones != NO_TONE)).any():
        raise InputError(
            "Tone is read in English alone, and none of those documents is in English.",
            "Count clusters or statements instead.",
            "of",
        )
    document, tones = (
        np.searchsorted(columns.rows_with_text(db), members["row"][own]),
        tones[own].astype(float),
    )
    total, weight = (np.bincount(document, w, count) for w in (tones * abs(tones), abs(tones)))
    labels = tone_labels((total / np.maximum(weight, 1e-9)).tolist())
    group = np.array([TONES.index(label) for label in labels], np.int64)
    held = membership(group, np.arange(count), (len(TONES), count))
    within = f" in “{node.name}”" if node else ""
    subjects = [f"{name.capitalize()} tone{within}" for name in TONES]
    owners, among = (
        [node.id if node else None] * len(TONES),
        np.bincount(document, minlength=count) > 0,
    )
    return Groups(
        list(TONES), subjects, owners, np.ones(len(TONES), bool), held, _hashes(db), among
    )
