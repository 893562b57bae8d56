"""A collection's summary and charts, as a notebook shows them."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from purport import files
from purport.collection import Cluster
from purport.collection.coverage import Coverage
from purport.collection.reading import ClusterRef, Reading
from purport.errors import counted
from purport.files.formats import extension
from purport.findings import series
from purport.findings.groups import percent
from purport.findings.results import excerpt
from purport.report import chart_data, drawing
from purport.report.drawing import Bar, Drawing
from purport.report.elements import Html, element, figure, page, titled

SUMMARY_ROWS = 25
SUMMARY_CONCEPTS = 5
SUMMARY_SUBCLUSTERS = 8
BREAKDOWN_VALUES = 5000
# In pixels. A frame cannot size itself, so its height is reckoned from its rows.
ROW, MARGIN, TALLEST = 34, 112, 580
# A chart over time is as tall as this many rows, and this many stand side by side.
TIME_ROWS, TIME_COLUMNS = 4, 3
_LEFT = "text-align:left"


@dataclass(frozen=True)
class Chart:
    """One chart. A notebook shows it in a frame that can reach nothing else.

    Attributes
    ----------
    html : str
        A whole page, which can be saved and opened offline.
    title : str
        Its heading.
    height : int
        The height of the frame, in pixels.
    """

    html: str = field(repr=False)
    title: str
    height: int
    _draw: Callable[[], Drawing] = field(repr=False, compare=False)
    _note: str = field(repr=False, compare=False)

    def to_svg(self) -> str:
        """Draw it as SVG, with every row and in light colours. It needs no browser.

        Returns
        -------
        str
            The file's text. Names are text in it, which slide programs can edit.
        """
        return drawing.svg(self.title, self._note, self._draw())

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it to a file, whole or not at all.

        Parameters
        ----------
        path : str or path
            It ends in .svg, or for the page in .html or .htm. A file that is there is replaced.
        """
        files.check_output(os.fspath(path), extensions=["svg", "html", "htm"])
        content = self.to_svg() if extension(Path(path)) == "svg" else self.html
        with files.replacing(os.fspath(path)) as draft:
            draft.write_bytes(content.encode())

    def _repr_html_(self) -> str:
        style = f"width:100%;height:{self.height}px;border:0"
        frame = {"srcdoc": self.html, "sandbox": "allow-scripts allow-downloads"}
        return str(element("iframe", style=style, title=self.title, **frame))


def summary_html(collection: Reading) -> str:
    """A table of the largest clusters. It needs no script, so it also shows in a saved notebook.

    Parameters
    ----------
    collection : Collection or Selection
        The clustered documents.

    Returns
    -------
    str
        An HTML table with each cluster's id, name, size, concepts and a typical document. Where
        there are few clusters for many documents, each one's largest subclusters follow it.
    """
    shown = Coverage(collection)
    caption = shown.headline()
    if len(shown.clusters) > SUMMARY_ROWS:
        caption += f"; the largest {SUMMARY_ROWS} are shown"
    if shown.is_part:
        caption += f". {shown.selection}"
    headings = (shown.kind.capitalize(), "Name", "Documents", "Concepts", "A typical document")
    rows = (row for each in shown.clusters[:SUMMARY_ROWS] for row in _summary_rows(shown, each))
    table = element(
        "table",
        element("caption", caption, style=f"{_LEFT};caption-side:top"),
        element("thead", _row("th", *headings)),
        element("tbody", *rows),
        # Notebooks would set the text between two dollar signs as a formula.
        class_="tex2jax_ignore mathjax_ignore",
    )
    return str(table)


def size_chart(collection: Reading) -> Chart:
    """A bar for each cluster.

    Parameters
    ----------
    collection : Collection or Selection
        The clustered documents.

    Returns
    -------
    Chart
        The sizes, largest first, each with its share of the documents that have text.
    """
    shown = Coverage(collection)
    title, draw = (
        f"{shown.kind.capitalize()} sizes",
        partial(drawing.sizes, chart_data.shown_tree(shown, False)),
    )
    return _chart(shown, title, figure("sizes"), len(shown.clusters), draw)


def tree_chart(collection: Reading) -> Chart:
    """The themes, their clusters and the clusters' concepts.

    Parameters
    ----------
    collection : Collection or Selection
        The clustered documents.

    Returns
    -------
    Chart
        A tree whose themes can be folded.
    """
    shown = Coverage(collection)
    tree = chart_data.shown_tree(shown)
    rows, draw = len(tree.clusters) + len(tree.themes) + 1, partial(drawing.sizes, tree, True)
    return _chart(shown, "Tree", figure("tree"), rows, draw, tree=tree)


def map_chart(collection: Reading) -> Chart:
    """The documents, with their clusters named. It can be zoomed.

    Parameters
    ----------
    collection : Collection or Selection
        The clustered documents.

    Returns
    -------
    Chart
        A dot for each document with text, or for a fixed random sample of 100,000.
    """
    points = chart_data.map_of(collection.points(chart_data.MOST_POINTS))
    shown = Coverage(collection)
    draw = partial(drawing.dots, points, chart_data.shown_tree(shown, False))
    return _chart(shown, "Map", figure("map", points), TALLEST, draw)


def concept_chart(collection: Reading, cluster: ClusterRef) -> Chart:
    """How many of a cluster's documents hold each of its key concepts.

    Parameters
    ----------
    collection : Collection or Selection
        The clustered documents.
    cluster : int, str or Cluster
        A cluster or theme, its id or its name.

    Returns
    -------
    Chart
        A bar for each concept, over a paler one for all the collection's or selection's documents.
    """
    node, concepts = collection.cluster(cluster), chart_data.concepts(collection, cluster)
    chart = figure("concepts", {"cluster": node.id, "concepts": concepts})
    rows = [
        Bar(each.concept, each.documents, f"of {each.everywhere:,}", node.id, each.everywhere)
        for each in concepts
    ]
    title, draw = f"Concepts of {node.name}", partial(drawing.bars, rows)
    legend = "The documents here that hold each, over a paler bar for all."
    return _chart(Coverage(collection), title, chart, len(rows) + 1, draw, legend)


def breakdown_chart(collection: Reading, column: str, cluster: ClusterRef | None = None) -> Chart:
    """The documents of a cluster, or of all, by their value in a column.

    Parameters
    ----------
    collection : Collection or Selection
        The clustered documents.
    column : str
        One of the collection's columns.
    cluster : int, str or Cluster, optional
        A cluster or theme, its id or its name. If left out, all the documents that have text.

    Returns
    -------
    Chart
        A bar for each value, the commonest first. Any past the 5,000th are counted together.
    """
    node = None if cluster is None else collection.cluster(cluster)
    found = chart_data.breakdown(collection, column, cluster, BREAKDOWN_VALUES)
    chart = figure("breakdown", {"cluster": node and node.id, "breakdown": found})
    shown = Coverage(collection)
    title = (
        f"{node.name if node else 'Documents' if shown.is_part else 'All documents'} by {column}"
    )
    counts = [(each.value or "(empty)", each.documents) for each in found.values]
    if found.other_values:
        counts.append((f"({counted(found.other_values, 'other value')})", found.other_documents))
    total = node.size if node else shown.size
    rows = [
        Bar(name, size, percent(size / total), node.id if node else None) for name, size in counts
    ]
    return _chart(shown, title, chart, len(found.values) + 1, partial(drawing.bars, rows))


def trend_chart(
    collection: Reading,
    date: str | None = None,
    per: str | None = None,
    *,
    of: str = "clusters",
    cluster: ClusterRef | None = None,
    day_first: bool | None = None,
) -> Chart:
    """A small chart over time for each cluster, statement or tone.

    Parameters
    ----------
    collection : Collection or Selection
        The clustered documents.
    date, per, of, cluster, day_first : optional
        As for `Collection.trends`.

    Returns
    -------
    Chart
        Each one's share of each period. Those that rise or fall come first.
    """
    trends = collection.trends(date, per, of=of, cluster=cluster, day_first=day_first)
    shown = Coverage(collection)
    found = chart_data.shown_series(shown, series.over_time(trends))
    rows = 3 + TIME_ROWS * -(-len(found.series) // TIME_COLUMNS)
    legend = (
        f"Share of each {found.per}'s documents. Each chart has its own scale, from 0 to the "
        "figure above it."
        + f" A pale column has only part of the {found.per}." * any(found.partial)
        + "".join(f" {note}" for note in found.notes)
    )
    title, draw = _title(shown, of, found.per), partial(drawing.times, found)
    return _chart(shown, title, figure("times", found), rows, draw, legend)


def heat_map(
    collection: Reading,
    column: str,
    cluster: ClusterRef | None = None,
    *,
    of: str = "clusters",
    most: int | None = series.HEAT_VALUES,
    day_first: bool | None = None,
) -> Chart:
    """Each cluster's, statement's or tone's share of the documents with each value of a column.

    Parameters
    ----------
    collection : Collection or Selection
        The clustered documents.
    column, cluster, of, day_first
        As for `Collection.crosstab`.
    most : int or None, default 12
        Show only this many values, the commonest.

    Returns
    -------
    Chart
        A shaded table, which marks what `Collection.differences` reports.
    """
    counts = collection.crosstab(column, cluster, of=of, most=most, day_first=day_first)
    shown = Coverage(collection)
    table = chart_data.shown_rows(shown, series.heat_map(counts))
    legend = "Share of each column's documents. ▲ More than chance explains."
    if (rest := table.documents - sum(table.totals)) > 0:
        legend += f" Not shown: {counted(rest, 'document')} with other values."
    title, draw = _title(shown, of, table.column), partial(drawing.heat, table)
    return _chart(shown, title, figure("heat", table), len(table.rows) + 4, draw, legend)


def _summary_rows(shown: Coverage, cluster: Cluster) -> Iterator[Html]:
    below = shown.subclusters[cluster.id]
    for each in (cluster, *below[:SUMMARY_SUBCLUSTERS]):
        yield _row(
            "td",
            each.id,
            element("b", each.name) if each is cluster else f"↳ {each.name}",
            f"{each.size:,}",
            ", ".join(shown.concepts(each)[:SUMMARY_CONCEPTS]),
            "".join(map(excerpt, each.examples[:1])),
        )
    if rest := len(below[SUMMARY_SUBCLUSTERS:]):
        yield _row("td", "", f"↳ and {counted(rest, 'smaller subcluster')}", "", "", "")


def _row(tag: str, *cells: object) -> Html:
    return element("tr", *(element(tag, cell, style=_LEFT) for cell in cells))


def _title(shown: Coverage, of: str, by: str) -> str:
    return f"{shown.kind + 's' if of == 'clusters' else of}".capitalize() + f" by {by}"


def _chart(
    shown: Coverage,
    title: str,
    chart: Html,
    rows: int,
    draw: Callable[[], Drawing],
    legend: str = "",
    tree: chart_data.Tree | None = None,
) -> Chart:
    """`legend` is for the SVG. The page's script writes its own."""
    scope = element("p", shown.selection, class_="hint") if shown.is_part else None
    body = element("main", scope, titled(title, chart), class_="lone")
    html = page(title, tree or chart_data.shown_tree(shown, False), body)
    height = min(MARGIN + ROW * (rows + shown.is_part), TALLEST)
    return Chart(html, title, height, draw, f"{shown.selection} {legend}".strip())
