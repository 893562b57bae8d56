"""A view's clusters, statements or tones against one of its columns, or against the other rows."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from purport._runtime.arrays import Bools, Ints, Keys
from purport._runtime.progress import Progress
from purport.collection import browse, columns, tones
from purport.collection.view import View, Viewing, prepared
from purport.columns.dates import Dates, left_out
from purport.columns.values import Values, membership
from purport.errors import InputError, unknown
from purport.findings import by_value, over_time
from purport.findings.by_value import Crosstab, Difference
from purport.findings.groups import Groups
from purport.findings.over_time import Trend, Trends
from purport.store.tree import Node

__all__ = ["Crosstab", "Difference", "Trend", "Trends"]

if TYPE_CHECKING:
    from purport.collection.finder import Finder

KINDS = ("clusters", "statements", "tone")


def trends(
    viewing: Viewing,
    date: str | None,
    per: str | None,
    of: str,
    cluster: object,
    day_first: bool | None,
    progress: Progress,
) -> Trends:
    with viewing() as view:  # a slip is told before any long work
        date = columns.date_column(view.db, date)
        dates_in(view, date, day_first)
    with _grouped(viewing, of, cluster, progress) as (view, groups):
        found = over_time.trends(groups, dates_in(view, date, day_first), date, per)
        found.of = of
        if groups.among is not None:
            toneless = np.count_nonzero(~groups.among[inside(view, view.node(cluster))])
            found.notes += (*left_out(int(toneless), "in another language than English"),)
        return found


def differences(
    viewing: Viewing,
    column: str | None,
    of: str,
    cluster: object,
    day_first: bool | None,
    progress: Progress,
) -> list[Difference]:
    if column is None:
        with _against_the_rest(viewing, of, cluster, progress) as compared:
            return by_value.against_the_rest(*compared)
    with _by_value(viewing, column, of, cluster, day_first, progress) as valued:
        return by_value.differences(*valued)


def crosstab(
    viewing: Viewing,
    column: str | None,
    of: str,
    cluster: object,
    most: int | None,
    day_first: bool | None,
    progress: Progress,
) -> Crosstab:
    most = None if most is None else browse.whole_number("most", most)
    if column is None:
        with _against_the_rest(viewing, of, cluster, progress) as compared:
            return by_value.crosstab_against_the_rest(*compared)
    with _by_value(viewing, column, of, cluster, day_first, progress) as valued:
        return by_value.crosstab(*valued, most)


def breakdown(view: View, column: str, cluster: object) -> dict[str, int]:
    rows = view.rows[np.unique(view.members_of(view.node(cluster))["row"])]
    return columns.breakdown(view.db, column, rows)


def dates_in(view: View, column: str, day_first: bool | None) -> Dates:
    """Of the view's documents that have text, as `values_in` is."""
    return columns.dates_in(view.db, column, day_first, _documents(view))


def values_in(view: View, column: str, day_first: bool | None) -> Values:
    return columns.values_in(view.db, column, day_first, _documents(view))


def inside(view: View, node: Node | None) -> Ints:
    """The places, among the documents that have text, of those in a node or in any."""
    return np.searchsorted(view.rows_with_text, np.unique(view.members_of(node)["row"]))


def _documents(view: View) -> Ints:
    if not len(view.rows_with_text):
        raise InputError("No document passes the filter. Widen it.")
    return view.rows[view.rows_with_text]


@contextmanager
def _by_value(
    viewing: Viewing,
    column: str,
    of: str,
    cluster: object,
    day_first: bool | None,
    progress: Progress,
) -> Iterator[tuple[Groups, Values, str]]:
    with viewing() as view:
        column = columns.comparable(view.db, column, day_first)
        _documents(view)
    with _grouped(viewing, of, cluster, progress) as (view, groups):
        yield groups, values_in(view, column, day_first), column


@contextmanager
def _against_the_rest(
    viewing: Viewing, of: str, cluster: object, progress: Progress
) -> Iterator[tuple[Groups, Bools, str]]:
    """The groups of all the documents, which of those the view has, and what chose them."""

    def chosen(view: View) -> Bools:
        found = np.isin(view.widened().rows_with_text, _documents(view))
        if found.all():
            raise InputError(
                "There are no other documents to compare these with.",
                "Name a column with `column=`, or choose some rows with `select`.",
                "column",
            )
        return found

    @contextmanager
    def widely() -> Iterator[View]:
        with viewing() as view:
            yield view.widened()

    with viewing() as view:
        chosen(view)
    with _grouped(widely, of, cluster, progress) as (_, groups), viewing() as view:
        yield groups, chosen(view), " and ".join(view.scope.conditions)


@contextmanager
def _grouped(
    viewing: Viewing, of: str, cluster: object, progress: Progress
) -> Iterator[tuple[View, Groups]]:
    """The groups, inside the view that they are true of."""
    if of not in KINDS:
        raise unknown("kind of group", of, KINDS)
    with viewing() as view:
        node = view.node(cluster)
    prepare: Callable[[], object] = tuple
    if of == "statements":
        from purport.collection.finder import Finder  # Not above: it imports the models.

        prepare = (finder := Finder(viewing, progress, node)).groups
    elif of == "tone":
        prepare = partial(tones.prepare, viewing, progress)
    with prepared(viewing, prepare) as view:
        node = view.node(cluster)
        if of == "clusters":
            yield view, _clusters(view, node)
        elif of == "statements":
            yield view, _statement_groups(view, finder)
        else:
            prepare()
            yield view, _tone_groups(view, node)


def _hashes(view: View) -> Keys:
    """Copies have the same texts, and so the same sum of a random number for each."""
    members, hashes = view.members, np.zeros(len(view.rows_with_text), np.uint64)
    keys = np.random.default_rng(0).integers(0, 2**64, members["number"].max(initial=0) + 1, "u8")
    np.add.at(hashes, np.searchsorted(view.rows_with_text, members["row"]), keys[members["number"]])
    return hashes


def _clusters(view: View, chosen: Node | None) -> Groups:
    ids = [node.id for node in view.tree.level(view.depth)]
    group = np.searchsorted(ids, view.members["cluster"])
    document = np.searchsorted(view.rows_with_text, view.members["row"])
    if chosen and chosen.id not in ids:
        own = inside(view, chosen)
        group, document = np.append(group, np.full(len(own), len(ids))), np.append(document, own)
        ids.append(chosen.id)
    shown = np.array([chosen is None or id == chosen.id for id in ids], bool)
    held = membership(group, document, (len(ids), len(view.rows_with_text)))
    names = [view.tree[id].name for id in ids]
    return Groups(names, _quoted(names), list(ids), shown, held, _hashes(view))


def _quoted(names: list[str]) -> list[str]:
    return [f"“{name}”" for name in names]


def _statement_groups(view: View, finder: "Finder") -> Groups:
    from purport.collection.statements import counted

    def read() -> Groups:
        said, rows = counted(finder, view), view.rows_with_text.tolist()
        place = {view.ids[row]: at for at, row in enumerate(rows)}
        group = np.repeat(np.arange(len(said)), np.array([s.size for s in said], np.int64))
        document = np.fromiter(map(place.__getitem__, chain(*(s.ids for s in said))), np.int64)
        held = membership(group, document, (len(said), len(rows)))
        names, owners = [s.text for s in said], [s.cluster for s in said]
        subjects = [f"“{s.text}”" if s.entailed else f"The subject of “{s.text}”" for s in said]
        return Groups(names, subjects, list(owners), np.ones(len(said), bool), held, _hashes(view))

    return read() if finder.node else view.kept("statement groups", read)


def _tone_groups(view: View, node: Node | None) -> Groups:
    labels = tones.of_documents(view, node)[view.rows_with_text]
    if not (among := labels >= 0).any():
        raise InputError(
            "Tone is read in English alone, and none of those documents is in English.",
            "Count clusters or statements instead.",
            "of",
        )
    held = membership(labels[among], np.flatnonzero(among), (len(tones.TONES), len(labels)))
    within = f" in “{node.name}”" if node else ""
    subjects = [f"{name.capitalize()} tone{within}" for name in tones.TONES]
    owners, shown = [node.id if node else None] * len(subjects), np.ones(len(subjects), bool)
    return Groups(list(tones.TONES), subjects, owners, shown, held, _hashes(view), among)
