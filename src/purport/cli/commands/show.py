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
    from purport.collection import Cluster, Collection

app = Typer()

# The documents of a cluster that `show` prints, unless asked: a screenful.
SHOWN = 20


@app.command()
def show(
    path: collections.Saved,
    cluster: collections.Chosen = None,
    n: Annotated[
        int | None,
        Option("-n", metavar="N", help=f"The documents to list: {SHOWN}, or with --json all."),
    ] = None,
    json: options.Json = False,
) -> None:
    """List the clusters under their themes, or one cluster's documents, typical first."""
    with collections.opened(path) as collection:
        if cluster is None:
            _show_all(collection, json)
        else:
            _show_one(collection, cluster, SHOWN if n is None and not json else n, json)


def _show_all(collection: "Collection", json: bool) -> None:
    from purport.collection.browse import headline

    with collection.unchanged():
        clusters, themes = collection.clusters, collection.themes
        counts = {"documents": len(collection), "with_text": collection.with_text}
        heading = headline(collection, len(themes))
    if json:
        say_json(
            {
                **counts,
                "clusters": [asdict(each) for each in clusters],
                "themes": [asdict(each) for each in themes],
            }
        )
        return
    say(heading)
    collections.say_if_several(collection)
    for top in _by_size([*themes, *(each for each in clusters if each.parent is None)]):
        say()
        if top not in themes:
            collections.say_cluster(top)
            continue
        say(f"Theme {top.id}. {top.name} ({counted(top.size, 'document')})", bold=True)
        for child in _by_size([each for each in clusters if each.parent == top.id]):
            collections.say_cluster(child, "    ")


def _by_size(clusters: list["Cluster"]) -> list["Cluster"]:
    return sorted(clusters, key=lambda each: -each.size)


def _show_one(collection: "Collection", chosen: str, n: int | None, json: bool) -> None:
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
def export(
    path: collections.Saved,
    output: options.Output = None,
    report: collections.Report = None,
    date: collections.ReportDate = None,
    by: collections.ReportBy = None,
    day_first: collections.DayFirst = None,
    ids: Annotated[bool, Option("--ids", help="Add a column with each document's id.")] = False,
    wide: options.Wide = False,
    codebook: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write the clusters as a code book, to edit and classify by."),
    ] = None,
    json: options.Json = False,
) -> None:
    """Write every row with its cluster, or a report. With neither, print the rows as CSV."""
    from purport import files

    collections.check_outputs([path], output, report)
    collections.check_outputs([path, *filter(None, [output])], codebook)
    collections.check_report(report, date, by)
    with collections.opened(path) as collection:
        if report:  # first, since its columns may be refused
            collections.write_report(collection, report, date, by, day_first)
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
    json: options.Json = False,
) -> None:
    """Say why a document is in its cluster, or what two documents share."""
    with collections.opened(path) as collection:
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
