"""`purport show`, `export` and `explain`: read a collection."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from purport.cli import collections, options
from purport.cli.output import say, say_json
from purport.errors import counted

if TYPE_CHECKING:
    from purport.collection import Cluster
    from purport.collection.reading import Reading

app = Typer()

# The documents of a cluster that `show` prints, unless asked: a screenful.
SHOWN = 20


@app.command()
@options.with_groups
def show(
    path: collections.Saved,
    cluster: collections.Chosen = None,
    n: Annotated[
        int | None,
        Option("-n", metavar="N", help=f"The documents to list: {SHOWN}, or with --json all."),
    ] = None,
    *,
    rows: options.Filter,
    json: options.Json = False,
) -> None:
    """List the clusters under their themes, or one cluster's documents, typical first."""
    with collections.selected(path, rows) as collection:
        if cluster is None:
            _show_all(collection, json)
        else:
            _show_one(collection, cluster, SHOWN if n is None and not json else n, json)


def _show_all(collection: "Reading", json: bool) -> None:

    from purport.collection.coverage import Coverage

    with collection.unchanged():
        shown, clusters, themes = Coverage(collection), collection.clusters, collection.themes
        heading = shown.headline(sum(each.size > 0 for each in themes))
        counts = {"documents": collection.rows, "with_text": shown.size}
    if json:
        say_json(counts | clusters.to_dict() | themes.to_dict())
        return
    say(heading)
    collections.say_if_several(collection)
    listed = shown.clusters if shown.is_part else _by_size(clusters)
    kind = "Theme" if shown.kind == "cluster" else "Cluster"
    for top in _by_size([*themes, *(each for each in listed if each.parent is None)]):
        if top not in themes:
            say()
            collections.say_cluster(top)
            collections.say_subclusters(shown.subclusters[top.id])
        elif children := [each for each in listed if each.parent == top.id]:
            say()
            say(f"{kind} {top.id}. {top.name} ({counted(top.size, 'document')})", bold=True)
            for child in children:
                collections.say_cluster(child, "    ")
                collections.say_subclusters(shown.subclusters[child.id], "    ")


def _by_size(clusters: list["Cluster"]) -> list["Cluster"]:
    return sorted(clusters, key=lambda each: -each.size)


def _show_one(collection: "Reading", chosen: str, n: int | None, json: bool) -> None:
    collection.cluster(chosen)  # If that is a subcluster, it is drawn while the file can keep it.
    with collection.unchanged():
        cluster, documents = collection.cluster(chosen), collection.documents(chosen, n=n)
    rows = documents.to_dict()["documents"]
    if json:
        say_json({"cluster": asdict(cluster), "documents": rows})
        return
    collections.say_cluster(cluster)
    say()
    say("score | id | text")
    for each, row in zip(documents, rows, strict=True):
        score = "moved" if each.moved and each.cluster == row["cluster"] else f"{row['score']:.3f}"
        text = row.get("passage") or each.text or ""
        say(f"{score} | {each.id} | {text[:1000]}", fit=True)
    if len(documents) < cluster.size:
        say(f"... and {cluster.size - len(documents):,} more; -n {cluster.size} lists them all.")


@app.command()
@options.with_groups
def export(
    path: collections.Saved,
    output: options.Output = None,
    report: collections.Report = None,
    by: collections.ReportBy = None,
    ids: Annotated[bool, Option("--ids", help="Add a column with each document's id.")] = False,
    wide: options.Wide = False,
    codebook: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write the clusters as a code book, to edit and classify by."),
    ] = None,
    *,
    rows: options.Filter,
    json: options.Json = False,
) -> None:
    """Write every row with its cluster, or a report. With neither, print the rows as CSV."""
    from purport import files

    collections.check_outputs([path], output, report)
    collections.check_outputs([path, *filter(None, [output])], codebook)
    collections.check_report(report, None if rows.has_dates else rows.date, by)
    with collections.selected(path, rows) as collection:
        if report:  # first, since its columns may be refused
            collections.write_report(collection, report, rows.date, by, rows.day_first)
        if output:
            collections.write_table(collection.to_table(ids, wide), output)
        if codebook:
            collections.write_table(collection.codebook(), codebook)
        if json or not (output or report or codebook):
            data = files.to_bytes(collection.to_table(ids, wide), "json" if json else "csv")
            if sys.stdout.isatty():
                for line in data.decode("utf-8-sig").split("\n"):
                    say(line)
            else:
                sys.stdout.buffer.write(data)


@app.command()
def explain(
    path: collections.Saved,
    id: Annotated[str, Argument(metavar="ID", help="A document's id.")],
    other: Annotated[
        str | None, Argument(metavar="[OTHER_ID]", help="A document to compare it with.")
    ] = None,
    at: options.At = None,
    detail: options.Level = None,
    json: options.Json = False,
) -> None:
    """Say why a document is in its cluster, or what two documents share."""
    with collections.selected(path, options.Filter(detail=detail)) as collection:
        explanation, document = collection.explain(id, other, at=at), collection.document(id)
        passages = explanation.memberships
        names = {each.id: each.name for each in collection.clusters}
    if json:
        say_json(explanation.to_dict())
        return
    if len(passages) > 1:
        say("at | cluster | passage")
        for each in passages:
            text = (document.text or "")[each.start : each.end][:1000]
            say(f"{each.start} | {each.cluster}. {names[each.cluster]} | {text}", fit=True)
        say(f"What follows is of its {'main passage' if at is None else f'passage at {at}'}.")
        say()
    if other is not None and passages:
        say(f"It is compared with the passage of document {other} that is most like it.")
    for line in explanation.lines():
        say(line)
