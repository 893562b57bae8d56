"""Each group's share of the documents with each value of a column, and where that stands out."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from purport._runtime.arrays import Bools, Floats, Ints
from purport.columns.values import Values
from purport.files import Table
from purport.files.tabular import Tabular, plain, table_of
from purport.findings.groups import Groups, percent
from purport.findings.over_time import NAME_COLUMNS, check_cells
from purport.findings.significance import excess_test

REST = "the rest"


@dataclass(frozen=True)
class Difference:
    """A cluster, statement or tone that is commoner with one value. It prints as its `summary`.

    Attributes
    ----------
    cluster : int or None
        Its cluster's id. For the tone of the whole collection it is None.
    value : str
        In its commonest spelling, or the name of a range.
    size : int
        Its documents that have the value, copies included.
    lift : float
        `share` over its share of all the documents. It is above 1.
    name : str
        The cluster's name, the statement's text or the tone.
    total : int
        All the documents that have the value, and text.
    share, elsewhere : float
        Its share of those, and of the others.
    p : float
        The test's p-value, before the correction for many tests.
    summary : str
        A sentence that says so.
    """

    cluster: int | None
    value: str
    size: int
    lift: float
    name: str
    total: int
    share: float
    elsewhere: float
    p: float
    summary: str

    def __str__(self) -> str:
        return self.summary


@dataclass(frozen=True, eq=False)
class Crosstab(Tabular):
    """Documents counted by cluster, statement or tone (the rows) and by value (the columns).

    Attributes
    ----------
    column : str
    clusters, names : tuple
        Each row's, as in a `Difference`.
    values : tuple of str
        Numbers and dates in their order, and other values with the commonest first. An empty cell
        is "".
    counts : ndarray of int
        Copies are included.
    sizes : ndarray of int
        Each row's documents, whatever their value.
    totals : ndarray of int
        Each value's documents that have text. One with several choices is in the total of each.
    documents : int
        All the documents that have text.
    copies : int
        Those that repeat another's text. They are counted, but are no evidence.
    marked : ndarray of bool
        The cells that `differences` reports.
    of : {"clusters", "statements", "tone"}
    """

    column: str
    clusters: tuple[int | None, ...]
    names: tuple[str, ...]
    values: tuple[str, ...]
    counts: Ints
    sizes: Ints
    totals: Ints
    documents: int
    copies: int
    marked: np.ndarray
    of: str = "clusters"

    @property
    def shares(self) -> Floats:
        """Each count out of its value's documents."""
        return self.counts / self.totals

    @property
    def lifts(self) -> Floats:
        """Each share over its row's share of all the documents."""
        return self.shares * self.documents / np.maximum(self.sizes, 1)[:, None]

    def to_table(self) -> Table:
        """Give a row for each cell, as a `files.Table`."""
        columns = f"cluster {NAME_COLUMNS[self.of]} value total count share lift stands_out"
        cells = (self.counts, self.shares, self.lifts, self.marked)
        rows = (
            (id, name, *each)
            for id, name, *own in zip(self.clusters, self.names, *cells, strict=True)
            for each in zip(self.values, *(a.tolist() for a in (self.totals, *own)), strict=True)
        )
        return table_of(columns.split(), rows)

    def to_dict(self) -> dict[str, Any]:
        """Give it in JSON's types, as `--json` prints it."""
        shared = ("column", "of", "values", "totals", "copies")
        rows = zip(self.clusters, self.names, self.counts.tolist(), strict=True)
        return {name: plain(getattr(self, name)) for name in shared} | {
            "rows": [{"cluster": id, "name": name, "counts": own} for id, name, own in rows]
        }


def differences(groups: Groups, values: Values, column: str) -> list[Difference]:
    return _differences(
        groups, values, f"{column} {'is' if values.choices is None else 'includes'} "
    )


def against_the_rest(groups: Groups, chosen: Bools, phrase: str) -> list[Difference]:
    """What is commoner among the chosen documents, which the phrase describes, than elsewhere."""
    return _differences(groups, _two_sides(chosen, phrase), "")


def crosstab_against_the_rest(groups: Groups, chosen: Bools, phrase: str) -> Crosstab:
    """Its values are the phrase and "the rest", but for one that has no documents."""
    table = crosstab(groups, _two_sides(chosen, phrase), "selection", None)
    return replace(table, values=tuple(value or REST for value in table.values))


def _two_sides(chosen: Bools, phrase: str) -> Values:
    """The others stand as an empty cell, which is counted and is never a finding."""
    return Values([phrase, ""], np.where(chosen, 0, 1))


def _differences(groups: Groups, values: Values, lead: str) -> list[Difference]:
    found = []
    documents = len(values.codes) if groups.among is None else int(groups.among.sum())
    cells = (each.tolist() for each in _cells(groups, values))
    for row, code, size, whole, total, p in zip(*cells, strict=True):
        name, value = groups.names[row], values.labels[code]
        share, elsewhere = size / total, (whole - size) / (documents - total)
        rest = f"against {percent(elsewhere)} elsewhere" if elsewhere else "and is nowhere else"
        summary = (
            f"{groups.subjects[row]} is {percent(share)} of documents where {lead}"
            f"{value} ({size:,} of {total:,}), {rest}."
        )
        lift, cluster = share * documents / whole, groups.clusters[row]
        found.append(
            Difference(cluster, value, size, lift, name, total, share, elsewhere, p, summary)
        )
    return sorted(found, key=lambda each: (-round(each.lift, 9), -each.size))


def crosstab(groups: Groups, values: Values, column: str, most: int | None) -> Crosstab:
    table, totals, sizes, documents = _counted(groups.count, values)
    rows, kept = np.flatnonzero(groups.shown), np.sort(np.argsort(-totals, kind="stable")[:most])
    kept = kept[totals[kept] > 0]
    check_cells(len(rows), len(kept), "Choose a column with fewer values, or one cluster.")
    row, code = _cells(groups, values)[:2]
    marked, own = np.zeros((len(rows), len(kept)), bool), np.isin(code, kept)
    marked[np.searchsorted(rows, row[own]), np.searchsorted(kept, code[own])] = True
    texts = groups.texts if groups.among is None else groups.texts[groups.among]
    return Crosstab(
        column,
        tuple(groups.clusters[at] for at in rows.tolist()),
        tuple(groups.names[at] for at in rows.tolist()),
        tuple(values.labels[at] for at in kept.tolist()),
        table[rows][:, kept].toarray(),
        sizes[rows],
        totals[kept],
        documents,
        len(texts) - len(np.unique(texts)),
        marked,
    )


def _cells(groups: Groups, values: Values) -> list[np.ndarray]:
    """The cells to report: each one's group, value, count, group's size, value's size and p."""
    table, totals, sizes, documents = _counted(groups.count, values)
    row, code, p = excess_test(*_counted(groups.evidence, values), values.filled)
    counts = table[row, code] if len(row) else row
    # With the copies back in, the table must still show it.
    own = groups.shown[row] & (counts * documents > sizes[row] * totals[code])
    return [each[own] for each in (row, code, counts, sizes[row], totals[code], p)]


def _counted(
    count: Callable[[Ints, Ints, int], tuple[sparse.csr_array, Ints]], values: Values
) -> tuple[sparse.csr_array, Ints, Ints, int]:
    """Documents by group and label, by label, by group, and in all."""
    table, totals = count(np.arange(len(values.codes)), values.codes, values.width)
    sizes, documents = table.sum(axis=1), int(totals.sum())
    if values.choices is not None:
        table, totals = table @ values.choices, totals @ values.choices
    return table, totals, sizes, documents
