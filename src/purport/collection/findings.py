"""A collection's largest subjects, changes and differences, each with its count and a quote."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, islice

import numpy as np

from purport._runtime.arrays import Ints
from purport._runtime.progress import Progress, silent
from purport.collection import browse, columns, layout, statements, trends
from purport.collection.browse import Cluster
from purport.collection.finder import Finder
from purport.collection.quotations import QUOTES, TRIED, Quoter
from purport.collection.statements import Statement
from purport.collection.view import View, Viewing, prepared
from purport.columns.column import Column
from purport.columns.dates import read_dates
from purport.columns.periods import periods_of
from purport.columns.values import check_groups
from purport.errors import InputError, counted
from purport.files import Source
from purport.findings import series
from purport.findings.groups import percent
from purport.findings.results import Finding, Findings, Quotation, QuotedStatement
from purport.language.notes import language_note
from purport.store import clusters, spaces

STATEMENTS = 5
# A change this great in the share of non-answers shows in the other shares, and so is told.
SHIFT = 0.1


def findings(
    viewing: Viewing,
    date: str | None,
    by: str | Iterable[str] | None,
    day_first: bool | None,
    progress: Progress,
) -> Findings:
    if not isinstance(by, Iterable) or isinstance(by, str):
        by = [] if by is None else [by]

    def dated() -> trends.Trends | None:
        if date is None:
            return None
        return trends.trends(viewing, date, None, "clusters", None, day_first, progress)

    with viewing() as view:  # a slip is told before any long work
        if not (view.is_whole or len(view.rows_with_text)):
            raise InputError("No document passes the filter. Widen it.")
        compared = list(dict.fromkeys(columns.comparable(view.db, name, day_first) for name in by))
        dated()
    finder = Finder(viewing, progress, sampling=True)
    with prepared(viewing, finder.groups) as view:
        sizes = {each.text: each.size for each in statements.counted(finder, view)}
        said, read = statements.counted(finder, view, mainly=True), view.at_level(finder.read(view))
        return _Gatherer(viewing, view, said, sizes, read, day_first).gather(dated(), compared)


def check_columns(
    source: Source, date: str | None, by: Sequence[str], day_first: bool | None
) -> None:
    """Refuse, before the documents are clustered, the columns that `findings` would refuse."""
    rows = np.flatnonzero([bool(text) for text in source.texts])
    if date is not None:
        dated = source.table.find(date)
        periods_of(read_dates(source.column(date), dated, day_first).take(rows), None, dated)
    for name in by:
        column = Column(source.table.find(name), source.column(name))
        check_groups(column.values(column.find_type().kind, day_first).take(rows), column.name)


def _subjects(view: View) -> list[Cluster]:
    apart = clusters.no_answer(view.db)
    kept = (each for each in browse.listing(view) if each.size and each.id != apart)
    return sorted(kept, key=lambda each: -each.size)


@dataclass
class _Gatherer:
    """The findings of one state of a collection."""

    viewing: Viewing
    view: View
    said: list[Statement]
    """Each counted in its own cluster alone."""
    sizes: dict[str, int]
    """Their sizes in all clusters."""
    read: np.ndarray
    """The members that they were counted in."""
    day_first: bool | None

    def __post_init__(self) -> None:
        self.db, members = self.view.db, self.view.members
        ranked = members[np.lexsort([-members["score"], members["cluster"]])]
        ids, starts = np.unique(ranked["cluster"], return_index=True)
        self._typical = dict(zip(ids.tolist(), np.split(ranked, starts)[1:], strict=True))
        self._subjects = {each.id: each for each in _subjects(self.view)}
        in_order = sorted(self.said, key=lambda each: each.cluster)
        self._said = {id: list(own) for id, own in groupby(in_order, lambda each: each.cluster)}
        self._ids, self._rows = self.view.ids, self.view.rows_with_text
        self._quoter, self._unit = Quoter(self.db), layout.read(self.db).unit

    def gather(self, dated: trends.Trends | None, compared: list[str]) -> Findings:
        subjects = list(map(self._subject, self._subjects.values()))
        changes = [] if dated is None else list(self._changes(dated))
        found = [(each, name) for name in compared for each in self._differences(name)]
        found.sort(key=lambda pair: pair[0].p)
        differences = [self._difference(*pair) for pair in found]
        most = series.HEAT_VALUES
        tables = (
            trends.crosstab(self.viewing, name, "clusters", None, most, self.day_first, silent)
            for name in compared
        )
        return Findings(
            subjects,
            changes,
            differences,
            list(self._notes(dated)),
            None if dated is None else series.over_time(dated),
            list(map(series.heat_map, tables)),
        )

    def _subject(self, cluster: Cluster) -> Finding:
        share = percent(cluster.size / len(self._rows))
        read = len(np.unique(self.read["row"][self.read["cluster"] == cluster.id]))
        said = tuple(
            self._quoted(each, read)
            for each in self._said.get(cluster.id, [])[:STATEMENTS]
            if each.size > 1
        )
        size, own = counted(cluster.size, "document"), self._typical[cluster.id]
        summary = f"“{cluster.name}” is the subject of {size} ({share})"
        if 2 * (distinct := len(np.unique(own["number"]))) < cluster.size:
            noun = "text" if self._unit == "document" else self._unit
            summary += f", but of only {counted(distinct, f'distinct {noun}')}"
        common = [quote for each in said if each.is_common for quote in each.quotes]
        quote = self._quoter.best(cluster.name, common or self._typical_quotes(own))
        return Finding(
            "subject", cluster.id, cluster.name, cluster.size, f"{summary}.", quote, said
        )

    def _quoted(self, said: Statement, read: int) -> QuotedStatement:
        quotes, more = self._quoter.of_statement(said), self.sizes[said.text] - said.size
        return QuotedStatement(
            said.text, said.size, said.tone, read, quotes, said.entailed, said.verbatim, more
        )

    def _changes(self, dated: trends.Trends) -> Iterator[Finding]:
        dates = trends.dates_in(self.view, dated.column, self.day_first)
        by_date = self._rows[dates.rows[np.argsort(dates.first, kind="stable")]]
        for each in dated.findings:
            if each.direction and (cluster := self._subjects.get(each.cluster)):  # type: ignore[arg-type]
                own = by_date[np.isin(by_date, self._typical[cluster.id]["row"])]
                half = (own if each.direction == "falling" else own[::-1])[: len(own) // 2 + 1]
                quote, named = self._quote(cluster.id, half), (cluster.id, cluster.name)
                yield Finding(
                    each.direction, *named, cluster.size, each.summary, quote, (), dated.column
                )

    def _differences(self, column: str) -> list[trends.Difference]:
        found = trends.differences(self.viewing, column, "clusters", None, self.day_first, silent)
        return [each for each in found if each.cluster in self._subjects]

    def _difference(self, found: trends.Difference, column: str) -> Finding:
        assert found.cluster is not None
        values = trends.values_in(self.view, column, self.day_first)
        rows = self._rows[values.places(found.value)]
        quote, named = self._quote(found.cluster, rows), (found.cluster, found.name)
        return Finding(
            "difference", *named, found.size, found.summary, quote, (), column, found.value
        )

    def _notes(self, dated: trends.Trends | None) -> Iterator[str]:
        if self._unit != "document":
            yield (
                f"A document is in the cluster of each of its {self._unit}s, so shares may add up "
                "to more than 100%. The map shows it in its main one."
            )
        if note := language_note(spaces.settings(self.db)):
            yield (
                f"{note} In other languages a statement is a typical sentence, and counts the "
                "documents on its subject, which may not say the same."
            )
        for each in browse.listing(self.view):
            if each.size and each.id == clusters.no_answer(self.db):
                yield (
                    f"“{each.name}” holds {counted(each.size, 'document')} "
                    f"({percent(each.size / len(self._rows))}), counted in every share but not as "
                    "a subject."
                )
        for trend in dated or ():
            if abs(trend.after - trend.before) >= SHIFT and trend.cluster == clusters.no_answer(
                self.db
            ):
                yield (
                    f"Its share went from {percent(trend.before)} in the first periods to "
                    f"{percent(trend.after)} in the last, which moves every subject's share."
                )
        if len(self.read) < len(self.view.members):
            yield (
                "The collection is large, so statements are counted in a random sample of "
                f"{counted(len(np.unique(self.read['row'])), 'document')}. "
                "Every other count is of all."
            )

    def _quote(self, cluster: int, rows: Ints) -> Quotation:
        """From these documents: what they most often say, or else the most typical."""
        own = self._typical[cluster]
        own = own[np.isin(own["row"], rows, kind="table")]
        ids = {self._ids[row] for row in own["row"].tolist()}
        common = (
            self._quoter.part(*quote)
            for statement in self._said.get(cluster, [])[:STATEMENTS]
            for quote in islice((each for each in statement.quotes if each.id in ids), QUOTES)
        )
        name = self._subjects[cluster].name
        return self._quoter.best(name, chain(common, self._typical_quotes(own)))

    def _typical_quotes(self, members: np.ndarray) -> Iterator[Quotation]:
        for row, start, end in members[:TRIED][["row", "start", "end"]].tolist():
            yield from self._quoter.sentences(self._ids[row], start, end)
