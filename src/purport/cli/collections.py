"""What the commands on collections share: their arguments, outputs and listings."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import purport
from purport._runtime.progress import progress_shown
from purport.cli.options import Filter
from purport.cli.output import cut, note, say, terminal_width
from purport.errors import InputError, counted

if TYPE_CHECKING:
    from purport.collection import Cluster, Collection, Quote, Statement
    from purport.collection.coverage import Subclusters
    from purport.collection.reading import Reading
    from purport.files import Source, Table, Value

FOLDER = "folder"
# Statements up to this long line up.
STATEMENT_WIDTH = 44
# `cluster` prints this many of each cluster, for a collection within these sizes.
SUMMARY_STATEMENTS = 3
QUICK_TEXTS = 500
QUICK_CHARACTERS = 60_000
SUMMARY_SUBCLUSTERS = 8

Saved = Annotated[
    Path, Argument(metavar="X.purport", help="A collection, from `purport cluster --save`.")
]
Chosen = Annotated[
    str | None,
    Argument(metavar="[CLUSTER]", help="A theme, cluster or subcluster: its id or name."),
]
Report = Annotated[
    Path | None, Option(metavar="X.html", help="Write a report: one page of findings and charts.")
]
ReportDate = Annotated[
    str | None,
    Option(metavar="COL", help="Show in the report what rose and fell, by these dates."),
]
ReportBy = Annotated[
    list[str] | None,
    Option(metavar="COL", help="Show in the report what differs by this column. Repeatable."),
]


@contextmanager
def opened(path: Path) -> Iterator["Collection"]:
    """`purport.open`. It shows the progress of any update, and says what became of an old file."""
    with progress_shown() as progress:
        collection = purport.open(path, progress=progress)
    with collection:
        outdated = collection.outdated
        yield collection
        if outdated and collection.outdated:
            note(
                f"{path} is from an earlier version. It was read through a temporary copy, and "
                "left as it is. `purport edit X.purport refresh` updates it, and saves that time."
            )
        elif outdated:
            note(f"Updated {path} to this version's format. Earlier ones can no longer open it.")


@contextmanager
def selected(path: Path, rows: Filter) -> Iterator["Reading"]:
    with opened(path) as collection:
        yield rows.of(collection)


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
    if save and save.suffix[1:].lower() in (*files.OUTPUT_FORMATS, "html", "htm"):
        raise InputError(
            f"--save keeps a collection, such as {save.stem}.purport. For a table use -o, and for "
            "a report use --report."
        )


def write_table(table: "Table", path: Path) -> None:
    from purport import files

    files.write(table, path)
    note(f"Wrote {path}")


def check_report(report: Path | None, date: str | None, by: list[str] | None) -> None:
    if not report and (date is not None or by):
        raise InputError("--date and --by choose what a report shows. Add --report X.html.")


def write_report(
    collection: "Reading",
    path: Path,
    date: str | None,
    by: list[str] | None,
    day_first: bool | None,
) -> None:
    with progress_shown() as progress:
        collection.report(path, date=date, by=by, day_first=day_first, progress=progress)
    note(f"Wrote {path}")


def classes_in(source: "Source", label: str) -> list["Value"]:
    """Each row's class: its cell in a column, or for `folder`, the folder that holds its file."""
    if _are_documents(source) and label.lower() == FOLDER:
        return [str(path).rpartition("/")[0] for path in source.column("path")]
    if source.table.find(label) in source.text_columns:
        raise InputError(
            f"The column {label!r} is both the text and the label. Name the text with --text."
        )
    return source.column(label)


def _are_documents(source: "Source") -> bool:
    names = list(source.table.columns)
    return source.ids is not None and names[0] == "path" and FOLDER not in map(str.lower, names)


def origin(source: "Source") -> str:
    """Where the texts came from, as words to end a sentence with."""
    if list(source.table.columns) == ["path", "text"]:  # whole files, which have no columns
        return ""
    names = [f'"{name}"' for name in source.text_columns]
    return f", from the column{'s' * (len(names) > 1)} {' and '.join(names)}"


def say_if_several(collection: "Reading") -> None:
    if collection.unit != "document":
        say(
            f"Each {collection.unit} has a cluster, so sizes may add up to more than the documents."
        )


def say_heading(cluster: "Cluster", indent: str = "") -> None:
    say(f"{indent}{cluster.id}. {cluster.name} ({counted(cluster.size, 'document')})", bold=True)


def quoted(collection: "Reading", quote: "Quote") -> str:
    return (collection.document(quote.id).text or "")[quote.start : quote.end]


def say_statements(collection: "Reading", found: Sequence["Statement"]) -> None:
    """Each with its size and its best quote, in columns."""
    from purport.files import printable
    from purport.findings.results import reposts, worded

    def label(each: "Statement") -> str:
        text = worded(each.text, each.entailed)
        return f"{text} ({same})" if (same := reposts(each.size, each.verbatim)) else text

    texts = [printable(label(each)) for each in found]
    width = max((len(text) for text in texts if len(text) <= STATEMENT_WIDTH), default=0)
    for text, each in zip(texts, found, strict=True):
        if len(text) > width:  # It takes a line of its own, so that the counts stay in a column.
            print(f"   {text}")
            text = ""
        start = f"   {text:{width}} {each.size:>5,}   "
        quote = printable(quoted(collection, each.quotes[0]))
        print(f'{start}"{cut(quote, max(terminal_width() - len(start) - 2, 20))}"')


def quick_statements(collection: "Collection", source: "Source") -> list["Statement"]:
    """The statements, if the texts are so few and short that finding them takes about a second."""
    texts = set(filter(None, source.texts))
    quick = len(texts) <= QUICK_TEXTS and sum(map(len, texts)) <= QUICK_CHARACTERS
    return collection.statements() if quick else []


def say_summary(collection: "Reading", said: Sequence["Statement"], below: "Subclusters") -> None:
    """Each cluster, with its largest statements in place of its typical document if it has any."""
    for cluster in collection.clusters:
        own = [each for each in said if each.cluster == cluster.id]
        say()
        say_cluster(replace(cluster, examples=()) if own else cluster)
        say_statements(collection, own[:SUMMARY_STATEMENTS])
        say_subclusters(below.get(cluster.id, []))


def say_subclusters(below: Sequence["Cluster"], indent: str = "") -> None:
    for each in below[:SUMMARY_SUBCLUSTERS]:
        say(f"{indent}   - {each.id}. {each.name} ({each.size:,})")
    if rest := len(below[SUMMARY_SUBCLUSTERS:]):
        say(f"{indent}   - and {counted(rest, 'smaller subcluster')}")


def say_cluster(cluster: "Cluster", indent: str = "") -> None:
    say_heading(cluster, indent)
    if cluster.concepts:
        say(f"{indent}   concepts: {', '.join(cluster.concepts)}", fit=True)
    if cluster.examples:
        say(f"{indent}   typical:  {cluster.examples[0][:1000]}", fit=True)


def say_clusters(clusters: Iterable["Cluster"]) -> None:
    for cluster in clusters:
        say()
        say_cluster(cluster)
