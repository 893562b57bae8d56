"""A collection's summary and charts, as a notebook shows them."""

from dataclasses import dataclass, field

from purport.report import chart_data
from purport.report.elements import Html, element, figure, page, titled
from purport.report.headline import headline
from purport.report.protocols import CollectionLike

SUMMARY_ROWS = 25
SUMMARY_CONCEPTS = 5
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

    def _repr_html_(self) -> str:
        style = f"width:100%;height:{self.height}px;border:0"
        frame = {"srcdoc": self.html, "sandbox": "allow-scripts allow-downloads"}
        return str(element("iframe", style=style, title=self.title, **frame))


def summary_html(collection: CollectionLike) -> str:
    """A table of the largest clusters. It needs no script, so it also shows in a saved notebook.

    Parameters
    ----------
    collection : Collection
        The clustered documents.

    Returns
    -------
    str
        An HTML table with each cluster's id, name, size, concepts and a typical document.
    """
    clusters = sorted(collection.clusters, key=lambda each: -each.size)
    caption = headline(collection)
    if len(clusters) > SUMMARY_ROWS:
        caption += f"; the largest {SUMMARY_ROWS} are shown"
    headings = ("Cluster", "Name", "Documents", "Concepts", "A typical document")
    rows = (
        _row(
            "td",
            each.id,
            element("b", each.name),
            f"{each.size:,}",
            ", ".join(each.concepts[:SUMMARY_CONCEPTS]),
            "".join(map(chart_data.excerpt, each.examples[:1])),
        )
        for each in clusters[:SUMMARY_ROWS]
    )
    table = element(
        "table",
        element("caption", caption, style=f"{_LEFT};caption-side:top"),
        element("thead", _row("th", *headings)),
        element("tbody", *rows),
        # Notebooks would set the text between two dollar signs as a formula.
        class_="tex2jax_ignore mathjax_ignore",
    )
    return str(table)


def size_chart(collection: CollectionLike) -> Chart:
    """A bar for each cluster.

    Parameters
    ----------
    collection : Collection
        The clustered documents.

    Returns
    -------
    Chart
        The sizes, largest first, each with its share of the documents that have text.
    """
    return _chart(collection, "Cluster sizes", figure("sizes"), len(collection.clusters))


def tree_chart(collection: CollectionLike) -> Chart:
    """The themes, their clusters and the clusters' concepts.

    Parameters
    ----------
    collection : Collection
        The clustered documents.

    Returns
    -------
    Chart
        A tree whose themes can be folded.
    """
    rows = len(collection.clusters) + len(collection.themes) + 1
    return _chart(collection, "Tree", figure("tree"), rows)


def map_chart(collection: CollectionLike) -> Chart:
    """The documents, with their clusters named. It can be zoomed.

    Parameters
    ----------
    collection : Collection
        The clustered documents.

    Returns
    -------
    Chart
        A dot for each document with text, or for a fixed random sample of 100,000.
    """
    points = chart_data.map_of(collection.points(chart_data.MOST_POINTS))
    return _chart(collection, "Map", figure("map", points), TALLEST)


def concept_chart(collection: CollectionLike, cluster: object) -> Chart:
    """How many of a cluster's documents hold each of its key concepts.

    Parameters
    ----------
    collection : Collection
        The clustered documents.
    cluster : int, str or Cluster
        A cluster or theme, its id or its name.

    Returns
    -------
    Chart
        A bar for each concept, over a paler one for the whole collection.
    """
    node, concepts = collection.cluster(cluster), chart_data.concepts(collection, cluster)
    chart = figure("concepts", {"cluster": node.id, "concepts": concepts})
    return _chart(collection, f"Concepts of {node.name}", chart, len(concepts) + 1)


def breakdown_chart(collection: CollectionLike, column: str, cluster: object = None) -> Chart:
    """The documents of a cluster, or of all, by their value in a column.

    Parameters
    ----------
    collection : Collection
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
    title = f"{node.name if node else 'All documents'} by {column}"
    return _chart(collection, title, chart, len(found.values) + 1)


def trend_chart(
    collection: CollectionLike,
    date: str | None = None,
    per: str | None = None,
    *,
    of: str = "clusters",
    cluster: object = None,
    day_first: bool | None = None,
) -> Chart:
    """A small chart over time for each cluster, statement or tone.

    Parameters
    ----------
    collection : Collection
        The clustered documents.
    date, per, of, cluster, day_first : optional
        As for `Collection.trends`.

    Returns
    -------
    Chart
        Each one's share of each period. Those that rise or fall come first.
    """
    found = collection.trends(date, per, of=of, cluster=cluster, day_first=day_first)
    chart = figure("times", chart_data.over_time(found))
    rows = 3 + TIME_ROWS * -(-len(found) // TIME_COLUMNS)
    return _chart(collection, f"{of.capitalize()} by {found.per}", chart, rows)


def heat_map(
    collection: CollectionLike,
    column: str,
    cluster: object = None,
    *,
    of: str = "clusters",
    most: int | None = chart_data.HEAT_VALUES,
    day_first: bool | None = None,
) -> Chart:
    """Each cluster's, statement's or tone's share of the documents with each value of a column.

    Parameters
    ----------
    collection : Collection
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
    table = collection.crosstab(column, cluster, of=of, most=most, day_first=day_first)
    chart = figure("heat", chart_data.heat_map(table))
    return _chart(collection, f"{of.capitalize()} by {table.column}", chart, len(table.names) + 4)


def _row(tag: str, *cells: object) -> Html:
    return element("tr", *(element(tag, cell, style=_LEFT) for cell in cells))


def _chart(collection: CollectionLike, title: str, chart: Html, rows: int) -> Chart:
    body = element("main", titled(title, chart), class_="lone")
    html = page(title, chart_data.tree(collection), body)
    return Chart(html, title, min(MARGIN + ROW * rows, TALLEST))
