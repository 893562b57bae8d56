"""`purport show`, `export` and `explain`: read a collection."""

import sys
from dataclasses import asdict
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
        count, clusters, themes = len(collection), collection.clusters, collection.themes
    if json:
        say_json(
            {
                "documents": count,
                "with_text": sum(each.size for each in clusters),
                "clusters": [asdict(each) for each in clusters],
                "themes": [asdict(each) for each in themes],
            }
        )
        return
    say(headline(count, clusters, len(themes)))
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
    if json:
        rows = [
            {"id": each.id, "cluster": each.cluster, "score": each.score, "text": each.text}
            for each in documents
        ]
        say_json({"cluster": asdict(cluster), "documents": rows})
        return
    collections.say_cluster(cluster)
    say()
    say("score | id | text")
    for each in documents:
        score = "moved" if each.moved else f"{each.score:.3f}"
        say(f"{score} | {each.id} | {(each.text or '')[:1000]}", fit=True)
    if len(documents) < cluster.size:
        say(f"... and {cluster.size - len(documents):,} more; -n {cluster.size} lists them all.")


@app.command()
def export(
    path: collections.Saved,
    output: options.Output = None,
    report: collections.Report = None,
    ids: Annotated[bool, Option("--ids", help="Add a column with each document's id.")] = False,
    json: options.Json = False,
) -> None:
    """Write every row with its cluster, or a report. With neither, print the rows as CSV."""
    from purport import files

    collections.check_outputs([path], output, report)
    with collections.opened(path) as collection:
        if output:
            collections.write_table(collection.to_table(ids), output)
        if report:
            collections.write_report(collection, report)
        if json or not (output or report):
            data = files.to_bytes(collection.to_table(ids), "json" if json else "csv")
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
    json: options.Json = False,
) -> None:
    """Say why a document is in its cluster, or what two documents share."""
    with collections.opened(path) as collection:
        explanation = collection.explain(id, other)
    if json:
        say_json(asdict(explanation))
        return
    for line in explanation.lines():
        say(line)
