"""The report: a screen of findings, the charts, and each cluster in detail, in one file."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from purport import files
from purport._runtime.progress import Progress, reporting
from purport.collection import Cluster
from purport.collection.coverage import Coverage
from purport.collection.reading import Reading
from purport.errors import counted
from purport.findings.groups import percent
from purport.findings.results import (
    EXCERPT_CHARACTERS,
    Finding,
    Findings,
    QuotedStatement,
    excerpt,
    reposts,
    worded,
)
from purport.report import chart_data, first_screen
from purport.report.elements import Html, element, figure, page, titled
from purport.report.first_screen import quoted, sentence
from purport.text import unwrap

# The largest clusters' details start open, and are printed. Each other is one line until opened.
OPEN_CLUSTERS = 12
# Each list of findings beside a chart starts with this many. A cluster's own are all in its detail.
LISTED = 12


def write(collection: Reading, path: str | os.PathLike[str], **options: Any) -> None:
    """Write the report to one HTML file, whole or not at all.

    Parameters
    ----------
    collection : Collection or Selection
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
    collection: Reading,
    *,
    date: str | None = None,
    by: str | Iterable[str] | None = None,
    day_first: bool | None = None,
    title: str | None = None,
    progress: Progress | bool = False,
) -> str:
    """The report: findings, charts over time, heat maps, the map, the tree and each cluster.

    Parameters
    ----------
    collection : Collection or Selection
        The clustered documents.
    date, by, day_first, title, progress : optional
        As for `Collection.report`.

    Returns
    -------
    str
        A whole page, which fetches nothing. It quotes a few documents from each cluster, and
        holds no ids and no columns but those named, here or in a selection's conditions.
    """
    by = list(by) if isinstance(by, Iterator) else by
    with reporting(progress) as progress:
        findings = partial(
            collection.findings, date=date, by=by, day_first=day_first, progress=progress
        )
        revision, found = collection.revision, findings()
        if Coverage(collection).is_coarse:
            _ = collection.subclusters  # Drawn now, while the file can keep them.
        with collection.unchanged():
            if collection.revision != revision:  # Then only what the edits touched is worked out.
                found = findings()
            shown = Coverage(collection)
            tree, summary, kind = chart_data.shown_tree(shown), shown.headline(), shown.kind
            details, above = list(_details(shown, found)), list(first_screen.above(shown))
            points = collection.points(chart_data.MOST_POINTS)
        title = title or (collection.path.stem if collection.path else "What the documents say")
        parts = [
            ("over-time", "Over time", list(_over_time(shown, found))),
            ("by-group", "By group", list(_by_group(shown, found))),
            ("overview", "Sizes and map", list(_overview(chart_data.map_of(points), kind))),
            ("clusters", f"Each {kind}", [element("h2", f"Each {kind} in detail"), *details]),
            ("method", "Method", [_method(shown, found)]),
        ]
        parts = [part for part in parts if part[2]]
        header = element(
            "header",
            element("h1", title, dir="auto"),
            element("nav", *(element("a", label, href=f"#{id}") for id, label, _ in parts)),
            element("p", f"{summary}. ", _span(found), *above, class_="lead"),
        )
        main = element(
            "main",
            header,
            _scope(shown),
            *first_screen.findings(found, tree, shown.subclusters),
            element("p", " ".join(found.notes), class_="hint") if found.notes else None,
            _contents(shown, found),
            element("noscript", element("p", "The charts and the map need JavaScript.")),
            *(element("div", *inside, id=id, class_="part") for id, _, inside in parts),
            class_="report",
        )
        return page(f"{title}: {summary}", tree, main)


def _scope(shown: Coverage) -> Html | None:
    """What the report holds and leaves out, unless that is everything at the normal level."""
    names = "The names are those of the whole collection. " * shown.is_part
    inside = element("b", shown.selection), f" {names}{shown.level}"
    return element("p", *inside, class_="notice scope") if names or shown.level else None


def _span(found: Findings) -> str | None:
    if (dated := found.over_time) is None:
        return None
    periods = [each for each, total in zip(dated.periods, dated.totals, strict=True) if total]
    return f"The dates run from {periods[0]} to {periods[-1]}. " if periods[1:] else None


def _contents(shown: Coverage, found: Findings) -> Html:
    names = [each.column for each in (found.over_time, *found.heat_maps) if each]
    columns = ", ".join(f"“{name}”" for name in dict.fromkeys(names))
    quoted_from = shown.kind + " and subcluster" * any(shown.subclusters.values())
    beside = ["the conditions above"] * bool(shown.collection.conditions)
    beside += [f"counts by {columns}"] * bool(names)
    holds = (
        f"This file quotes a few documents from each {quoted_from}, up to "
        f"{EXCERPT_CHARACTERS} characters at a time, and its names and statements are "
        "in the documents' words. "
        + "Their wording may come from documents that are left out, but no quote does. "
        * shown.is_part
        + "It holds no ids and no other columns"
        + f", but for {' and '.join(beside)}" * bool(beside)
    )
    return element(
        "p", element("b", "Before you send it on: "), holds, ".", class_="hint unprinted"
    )


def _card(*children: object) -> Html:
    return element("section", *children, class_="card")


def _listed(findings: list[Finding], kind: str) -> Html:
    lines = [element("li", sentence(each)) for each in findings[:LISTED]]
    if rest := len(findings[LISTED:]):
        lines.append(element("li", f"And {rest:,} more, each in its {kind}'s detail."))
    return element("ul", *lines, class_="sentences")


def _over_time(shown: Coverage, found: Findings) -> Iterator[Html]:
    if over_time := found.over_time:
        title = f"{shown.kind.capitalize()}s by {over_time.per}"
        chart = figure("times", chart_data.shown_series(shown, over_time))
        yield _card(titled(title, chart), _listed(found.changes, shown.kind))


def _by_group(shown: Coverage, found: Findings) -> Iterator[Html]:
    for table in found.heat_maps:
        own = [each for each in found.differences if each.column == table.column]
        title = f"{shown.kind.capitalize()}s by {table.column}"
        yield _card(
            titled(title, figure("heat", chart_data.shown_rows(shown, table))),
            _listed(own, shown.kind),
        )


def _overview(points: chart_data.MapPoints, kind: str) -> Iterator[Html]:
    hint = element("p", f"Each dot is a document, and related {kind}s lie near.", class_="legend")
    sizes = _card(titled(f"{kind.capitalize()} sizes", figure("sizes")))
    yield element(
        "div", sizes, _card(titled("Map", figure("map", points)), hint), class_="overview"
    )
    yield _card(titled("Tree", figure("tree")))


def _details(shown: Coverage, found: Findings) -> Iterator[Html]:
    said = {each.cluster: each.statements for each in found.subjects}
    told = defaultdict(list)
    for each in (*found.changes, *found.differences):
        told[each.cluster].append(each)
    clusters = sorted(shown.clusters, key=lambda each: each.id not in said)
    total, dated = shown.size, found.over_time is not None
    for rank, cluster in enumerate(clusters):
        concepts = chart_data.concepts(shown.collection, cluster.id)
        chart = figure("concepts", {"cluster": cluster.id, "concepts": concepts})
        below = _subclusters(shown.subclusters[cluster.id])
        words = element("div", *below, *_words(cluster, said.get(cluster.id, ())))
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


def _subclusters(nodes: list[Cluster]) -> Iterator[Html]:
    if nodes:
        lines = (_counted(each.size, each.name, None, _typical(each)[:1]) for each in nodes)
        yield element("h4", "Subclusters")
        yield element("ol", *lines, class_="statements subclusters")


def _typical(cluster: Cluster) -> list[str]:
    return [excerpt(unwrap(text)) for text in cluster.examples]


def _words(cluster: Cluster, said: tuple[QuotedStatement, ...]) -> Iterator[Html]:
    """What the cluster's documents say, and the typical ones that this has not quoted."""
    if said:
        sampled = f", in a sample of {said[0].read:,}" if said[0].read < cluster.size else ""
        yield element("h4", f"What is said{sampled}")
        yield element("ol", *map(_statement, said), class_="statements")
    shown = {quote.text for each in said for quote in each.quotes}
    typical = [text for text in _typical(cluster) if text not in shown]
    if typical:
        yield element("h4", "Typical documents")
        yield from map(quoted, typical)


def _statement(said: QuotedStatement) -> Html:
    more = said.elsewhere and f"{said.elsewhere:,} more in other clusters"
    notes = "; ".join(filter(None, [reposts(said.size, said.verbatim), more or ""]))
    text = worded(said.text, said.entailed)
    return _counted(said.size, text, said.tone, [each.text for each in said.quotes], notes)


def _counted(size: int, text: str, tone: str | None, quotes: list[str], notes: str = "") -> Html:
    line = element(
        "p",
        element("span", f"{size:,}", class_="count"),
        element("b", text, dir="auto"),
        element("span", tone, class_=f"tone {tone}") if tone not in (None, "neutral") else None,
        element("span", notes, class_="tone") if notes else None,
    )
    return element("li", line, *map(quoted, quotes))


def _method(shown: Coverage, found: Findings) -> Html:
    lines = [
        "Purport grouped the documents by meaning. Unless someone has edited them, the "
        f"{shown.kind}s, their names and the statements are a program's reading, so check the "
        "quotes.",
        "Every count is of documents, copies included. Shares are of those that have text. A "
        "statement counts a document only if a model finds that its quote says so, in any words. "
        "It misses some, so read its count as “at least”. A document may make several, or none.",
    ]
    if shown.is_part:
        lines.append(
            f"The {shown.kind}s were found and named in the whole collection, so a "
            "name may not suit the documents counted here. Every count, share and test is of these "
            f"alone, and so is “all”. A {shown.kind} that has none of them is not listed."
        )
    if found.over_time or found.heat_maps:
        lines.append(
            "A change or a difference is told only if chance is unlikely to explain it: a column "
            "that has nothing to do with the subjects gives any finding less than one time in "
            "twenty. In those tests, copies of a text count once. A difference shows no cause."
        )
    if found.over_time:
        lines.append(
            f"A change is one of share, not of count: a {shown.kind} can fall while its documents "
            "grow in number, if the others grow faster."
        )
    return _card(
        element("h2", "How this was counted"),
        element("ul", *(element("li", line) for line in lines), class_="sentences"),
    )
