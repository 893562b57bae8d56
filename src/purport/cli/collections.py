"""What the commands on collections share: their arguments, outputs and listings."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from purport.cli.options import Input
from purport.cli.output import note, say
from purport.errors import InputError, counted

if TYPE_CHECKING:
    from purport.collection import Cluster, Collection
    from purport.files import Source, Table

Saved = Annotated[
    Path, Argument(metavar="X.purport", help="A collection, from `purport cluster --save`.")
]
Report = Annotated[
    Path | None, Option(metavar="X.html", help="Write a report: one page with themes and charts.")
]


def check_outputs(
    inputs: Sequence[str | Path],
    output: Path | None = None,
    report: Path | None = None,
    save: Path | None = None,
) -> None:
    """Refuse, before the long work, what could not be written after it."""
    from purport import files

    kinds = [(output, files.OUTPUT_FORMATS), (report, ("html", "htm")), (save, None)]
    for path, extensions in kinds:
        if path:
            files.check_output(path, inputs, extensions=extensions)
    targets = [os.path.realpath(path) for path, _ in kinds if path]
    if len(set(targets)) < len(targets):
        raise InputError("Two outputs have the same name. Give each a name of its own.")


def write_table(table: "Table", path: Path) -> None:
    from purport import files

    files.write(table, path)
    note(f"Wrote {path}")


def write_report(collection: "Collection", path: Path) -> None:
    collection.report(path)
    note(f"Wrote {path}")


def read_like(collection: "Collection", given: Input) -> "Source":
    """Read more documents, from the collection's own columns of text where they have them."""
    if not given.text and "-" not in given.inputs:
        try:
            return replace(given, text=collection.text_columns).read()
        except InputError:
            pass  # If those columns were not the cause, the error comes again.
    return given.read()


def origin(source: "Source") -> str:
    """Where the texts came from, as words to end a sentence with."""
    names = [f'"{name}"' for name in source.text_columns]
    return f", from the column{'s' * (len(names) > 1)} {' and '.join(names)}"


def say_cluster(cluster: "Cluster", indent: str = "") -> None:
    say(f"{indent}{cluster.id}. {cluster.name} ({counted(cluster.size, 'document')})", bold=True)
    if cluster.concepts:
        say(f"{indent}   concepts: {', '.join(cluster.concepts)}", fit=True)
    if cluster.examples:
        say(f"{indent}   typical:  {cluster.examples[0][:1000]}", fit=True)


def say_clusters(clusters: Iterable["Cluster"]) -> None:
    for cluster in clusters:
        say()
        say_cluster(cluster)
