"""The report: themes, charts, map and examples in one file."""

import os

from purport import files
from purport.errors import counted
from purport.report import chart_data
from purport.report.elements import Html, element, figure, page
from purport.report.protocols import ClusterLike, CollectionLike


def write(collection: CollectionLike, path: str | os.PathLike[str]) -> None:
    """Write the report to one HTML file, whole or not at all.

    Parameters
    ----------
    collection : Collection
        The clustered documents.
    path : str or path
        The file, ending in .html or .htm. One that is there is replaced.
    """
    files.check_output(os.fspath(path), extensions=["html", "htm"])
    report = html(collection)
    with files.replacing(os.fspath(path)) as draft:
        draft.write_bytes(report.encode())


def html(collection: CollectionLike) -> str:
    """The report: cluster sizes, the map, the tree, and each cluster's concepts and examples.

    Parameters
    ----------
    collection : Collection
        The clustered documents.

    Returns
    -------
    str
        A whole page, which fetches nothing. It quotes the start of a few typical documents from
        each cluster, and holds no ids and no other columns.
    """
    with collection.unchanged():
        tree = chart_data.tree(collection)
        clusters = sorted(collection.clusters, key=lambda each: -each.size)
        sections = [_section(collection, each, tree.with_text) for each in clusters]
        points = collection.points(chart_data.MOST_POINTS)
        summary = chart_data.summary(collection)
    title = collection.path.stem if collection.path else "Themes"
    quoted = sum(len(each.examples) for each in clusters)
    contents = (
        f"This file quotes up to the first {chart_data.EXCERPT_CHARACTERS} characters of "
        f"{counted(quoted, 'typical document')}, and the names and concepts are words from the "
        "documents. It holds no other text, ids or columns."
    )
    main = element(
        "main",
        element(
            "header",
            element("p", "Purport report", class_="eyebrow"),
            element("h1", title, dir="auto"),
            element("p", summary, class_="lead"),
            element("p", element("strong", "Before you send it on: "), contents, class_="notice"),
        ),
        element("noscript", element("p", "The charts and the map need JavaScript.")),
        element(
            "div",
            _card("Cluster sizes", figure("sizes")),
            _card("Map", figure("map", chart_data.map_of(points))),
            class_="overview",
        ),
        _card("Tree", figure("tree")),
        *sections,
        class_="report",
    )
    return page(f"{title}: {summary}", tree, main)


def _card(heading: str, chart: Html) -> Html:
    return element("section", element("h2", heading), chart, class_="card")


def _section(collection: CollectionLike, cluster: ClusterLike, total: int) -> Html:
    concepts = {"cluster": cluster.id, "concepts": chart_data.concepts(collection, cluster.id)}
    quotes = (
        element("blockquote", chart_data.excerpt(text), dir="auto") for text in cluster.examples
    )
    share = f"{counted(cluster.size, 'document')}, {cluster.size / max(total, 1):.1%} of all"
    return element(
        "section",
        element("h2", cluster.name, dir="auto"),
        element("p", f"Cluster {cluster.id} · {share}", class_="hint"),
        element(
            "div",
            element("div", element("h3", "Typical documents"), *quotes),
            element("div", element("h3", "Concepts"), figure("concepts", concepts)),
            class_="halves",
        ),
        class_="card cluster",
        id=f"cluster-{cluster.id}",
    )
