"""The report: a screen of findings, the charts, and each cluster in detail, in one file."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from purport import files
from purport._runtime.progress import Progress, silent
from purport.errors import counted
from purport.report import chart_data, first_screen
from purport.report.elements import Html, element, figure, page, titled
from purport.report.findings import Finding, Findings, QuotedStatement
from purport.report.first_screen import quoted, sentence
from purport.report.headline import headline
from purport.report.protocols import ClusterLike, CollectionLike
from purport.text import unwrap
from purport.trends.groups import percent

# The largest clusters' details start open, and are printed. Each other is one line until opened.
OPEN_CLUSTERS = 12
# Each list of findings beside a chart starts with this many. A cluster's own are all in its detail.
LISTED = 12


def write(collection: CollectionLike, path: str | os.PathLike[str], **options: Any) -> None:
    """Write the report to one HTML file, whole or not at all.

    Parameters
    ----------
    collection : Collection
        The clustered documents.
    path : str or path
        The file, ending in .html or .htm. One that is there is replaced.
    **options
        As for `html`.
    """
    files.check_output(os.fspath(path), extensions=["html", "htm"])
    report = html(collection, **options)
    with files.replacing(os.fspath(path)) as draft:
        draft.write_bytes(report.encode())


def html(
    collection: CollectionLike,
    *,
    date: str | None = None,
    by: str | Iterable[str] | None = None,
    day_first: bool | None = None,
    title: str | None = None,
    progress: Progress = silent,
) -> str:
    """The report: findings, charts over time, heat maps, the map, the tree and each cluster.

    Parameters
    ----------
    collection : Collection
        The clustered documents.
    date, by, day_first, title, progress : optional
        As for `Collection.report`.

    Returns
    -------
    str
        A whole page, which fetches nothing. It quotes a few documents from each cluster, and
        holds no ids and no columns but those named.
    """
    by = list(by) if isinstance(by, Iterator) else by
    findings = partial(
        collection.findings, date=date, by=by, day_first=day_first, progress=progress
    )
    revision, found = collection.revision, findings()
    with collection.unchanged():
        if collection.revision != revision:  # Then only what the edits touched is worked out.
            found = findings()
        tree, summary = chart_data.tree(collection), headline(collection)
        details = list(_details(collection, found))
        points = collection.points(chart_data.MOST_POINTS)
    title = title or (collection.path.stem if collection.path else "What the documents say")
    parts = [
        ("over-time", "Over time", list(_over_time(found))),
        ("by-group", "By group", list(_by_group(found))),
        ("overview", "Sizes and map", list(_overview(chart_data.map_of(points)))),
        ("clusters", "Each cluster", [element("h2", "Each cluster in detail"), *details]),
        ("method", "Method", [_method(found)]),
    ]
    parts = [part for part in parts if part[2]]
    header = element(
        "header",
        element("h1", title, dir="auto"),
        element("nav", *(element("a", label, href=f"#{id}") for id, label, _ in parts)),
        element("p", f"{summary}. ", _span(found), *first_screen.themes(tree), class_="lead"),
    )
    main = element(
        "main",
        header,
        *first_screen.findings(found, tree),
        element("p", " ".join(found.notes), class_="hint") if found.notes else None,
        _contents(found),
        element("noscript", element("p", "The charts and the map need JavaScript.")),
        *(element("div", *inside, id=id, class_="part") for id, _, inside in parts),
        class_="report",
    )
    return page(f"{title}: {summary}", tree, main)


def _span(found: Findings) -> str | None:
    periods = found.over_time.periods if found.over_time else []
    return f"The dates run from {periods[0]} to {periods[-1]}. " if periods[1:] else None


def _contents(found: Findings) -> Html:
    names = [each.column for each in (found.over_time, *found.heat_maps) if each]
    columns = ", ".join(f"“{name}”" for name in dict.fromkeys(names))
    holds = (
        f"This file quotes a few documents from each cluster, up to "
        f"{chart_data.EXCERPT_CHARACTERS} characters at a time, and its names and statements are "
        "in the documents' words. It holds no ids and no other columns"
        f"{f', but for counts by {columns}' if names else ''}."
    )
    return element("p", element("b", "Before you send it on: "), holds, class_="hint unprinted")


def _card(*children: object) -> Html:
    return element("section", *children, class_="card")


def _listed(findings: list[Finding]) -> Html:
    lines = [element("li", sentence(each)) for each in findings[:LISTED]]
    if rest := len(findings[LISTED:]):
        lines.append(element("li", f"And {rest:,} more, each in its cluster's detail."))
    return element("ul", *lines, class_="sentences")


def _over_time(found: Findings) -> Iterator[Html]:
    if over_time := found.over_time:
        title = f"Clusters by {over_time.per}"
        yield _card(titled(title, figure("times", over_time)), _listed(found.changes))


def _by_group(found: Findings) -> Iterator[Html]:
    for table in found.heat_maps:
        own = [each for each in found.differences if each.column == table.column]
        yield _card(titled(f"Clusters by {table.column}", figure("heat", table)), _listed(own))


def _overview(points: chart_data.MapPoints) -> Iterator[Html]:
    hint = element("p", "Each dot is a document, and related clusters lie near.", class_="legend")
    sizes = _card(titled("Cluster sizes", figure("sizes")))
    yield element(
        "div", sizes, _card(titled("Map", figure("map", points)), hint), class_="overview"
    )
    yield _card(titled("Tree", figure("tree")))


def _details(collection: CollectionLike, found: Findings) -> Iterator[Html]:
    said = {each.cluster: each.statements for each in found.subjects}
    told = defaultdict(list)
    for each in (*found.changes, *found.differences):
        told[each.cluster].append(each)
    clusters = sorted(collection.clusters, key=lambda each: (each.id not in said, -each.size))
    total, dated = collection.with_text, found.over_time is not None
    for rank, cluster in enumerate(clusters):
        concepts = chart_data.concepts(collection, cluster.id)
        chart = figure("concepts", {"cluster": cluster.id, "concepts": concepts})
        words = element("div", *_words(cluster, said.get(cluster.id, ())))
        counts = element(
            "div",
            titled("Over time", figure("time", cluster.id), "h4") if dated else None,
            *(sentence(each, "told") for each in told[cluster.id]),
            titled("Concepts", chart, "h4") if concepts else None,
        )
        size = f"{counted(cluster.size, 'document')} ({percent(cluster.size / max(total, 1))})"
        line = element(
            "summary",
            element("span", class_=f"dot {first_screen.colour(cluster.id)}"),
            element("h3", cluster.name, dir="auto"),
            element("span", size, class_="hint"),
        )
        yield element(
            "details",
            line,
            element("div", words, counts, class_="halves"),
            class_="card cluster",
            id=f"cluster-{cluster.id}",
            open="" if rank < OPEN_CLUSTERS else None,
        )


def _words(cluster: ClusterLike, said: tuple[QuotedStatement, ...]) -> Iterator[Html]:
    """What the cluster's documents say, and the typical ones that this has not quoted."""
    if said:
        sampled = f", in a sample of {said[0].read:,}" if said[0].read < cluster.size else ""
        yield element("h4", f"What is said{sampled}")
        yield element("ol", *map(_statement, said), class_="statements")
    shown = {quote.text for each in said for quote in each.quotes}
    examples = (chart_data.excerpt(unwrap(text)) for text in cluster.examples)
    typical = [text for text in examples if text not in shown]
    if typical:
        yield element("h4", "Typical documents")
        yield from map(quoted, typical)


def _statement(said: QuotedStatement) -> Html:
    line = element(
        "p",
        element("span", f"{said.size:,}", class_="count"),
        element("b", said.text, dir="auto"),
        element("span", said.tone, class_=f"tone {said.tone}")
        if said.tone not in (None, "neutral")
        else None,
    )
    return element("li", line, *(quoted(each.text) for each in said.quotes))


def _method(found: Findings) -> Html:
    lines = [
        "Purport grouped the documents by meaning. Unless someone has edited them, the clusters, "
        "their names and the statements are a program's reading, so check the quotes.",
        "Every count is of documents, copies included. Shares are of those that have text. A "
        "statement counts the documents that say it in any words, and a document may make several, "
        "or none.",
    ]
    if found.over_time or found.heat_maps:
        lines.append(
            "A change or a difference is told only if chance is unlikely to explain it: a column "
            "that has nothing to do with the subjects gives any finding less than one time in "
            "twenty. In those tests, copies of a text count once. A difference shows no cause."
        )
    if found.over_time:
        lines.append(
            "A change is one of share, not of count: a cluster can fall while its documents grow "
            "in number, if the others grow faster."
        )
    return _card(
        element("h2", "How this was counted"),
        element("ul", *(element("li", line) for line in lines), class_="sentences"),
    )
