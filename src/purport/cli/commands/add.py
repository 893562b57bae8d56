"""`purport assign`, `add` and `remove`: documents that come later, and those that must go."""

from collections import Counter
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option, Typer

from purport.cli import collections, options
from purport.cli.output import progress_shown, say, say_json
from purport.errors import counted

if TYPE_CHECKING:
    from purport._runtime.arrays import Floats, Ints

app = Typer()


@app.command()
@options.takes_input
def assign(
    path: collections.Saved,
    given: options.Input,
    output: options.Output = None,
    json: options.Json = False,
) -> None:
    """Place documents in a collection's clusters. The collection is not changed."""
    from purport.collection.rows import with_results
    from purport.files import cell_text

    collections.check_outputs([path, *given.inputs], output)
    with collections.opened(path) as collection:
        source = given.read(collection.text_columns)
        with progress_shown() as progress:
            labels, scores = collection.place(source, progress=progress)
        names = {each.id: each.name for each in collection.clusters}
        own = map(cell_text, source.table.columns.get(collection.id_column or "", ()))
    if output:
        collections.write_table(with_results(source.table, labels, scores, names), output)
    ids = source.ids or list(own) or range(1, len(labels) + 1)
    if json:
        say_json({"documents": _rows(ids, labels, scores, names)})
        return
    say(f"{counted(len(labels), 'document')}{collections.origin(source)}")
    if output:
        _say_counts(labels, names)
        return
    for row, text in zip(_rows(ids, labels, scores, names), source.texts, strict=True):
        if text is None or row["cluster"] is None:
            say(f"{row['id']} | no text")
        else:
            place = "{id} | {cluster}. {cluster_name} | {score:.3f}".format_map(row)
            say(f"{place} | {text[:1000]}", fit=True)


@app.command()
@options.takes_input
def add(
    path: collections.Saved,
    given: options.Input,
    replace: Annotated[
        bool, Option("--replace", help="Update the documents that are there. It cannot be undone.")
    ] = False,
    repeats: Annotated[
        Literal["keep", "skip"] | None,
        Option(help="What to do with rows that equal the collection's, and have no ids."),
    ] = None,
    json: options.Json = False,
) -> None:
    """Place documents and keep them. Those of a new theme become a new cluster."""
    with collections.opened(path) as collection:
        source = given.read(collection.text_columns)
        with progress_shown() as progress:
            added = collection.add(source, replace=replace, repeats=repeats, progress=progress)
        names = {each.id: each.name for each in collection.clusters}
    if json:
        say_json(
            {
                "added": added.added,
                "replaced": added.replaced,
                "skipped": added.skipped,
                "new_clusters": [asdict(each) for each in added.new_clusters],
                "documents": _rows(added.ids, added.labels, added.scores, names),
            }
        )
        return
    say(f"Added {counted(added.added, 'document')}{collections.origin(source)}.")
    if added.replaced:
        say(f"Replaced {counted(added.replaced, 'document')}.")
    if added.skipped:
        say(f"Skipped {counted(added.skipped, 'document')} that the collection already has.")
    if added.added or added.replaced:
        if added.skipped:
            say(f"All {len(added.labels):,} are placed as follows.")
        _say_counts(added.labels, names)
        say()
        found = len(added.new_clusters)
        say(f"{counted(found, 'new cluster')}:" if found else "No new cluster.")
        collections.say_clusters(added.new_clusters)


@app.command()
def remove(
    path: collections.Saved,
    ids: Annotated[list[str], Argument(metavar="ID", help="The ids of the documents.")],
    json: options.Json = False,
) -> None:
    """Remove documents and every trace of their text. It cannot be undone."""
    with collections.opened(path) as collection:
        count = collection.remove(ids)
    if json:
        say_json({"removed": count})
    else:
        say(f"Removed {counted(count, 'document')}.")


def _rows(
    ids: Any, labels: "Ints", scores: "Floats", names: dict[int, str]
) -> list[dict[str, Any]]:
    from purport.collection.rows import with_results
    from purport.files import Table

    return list(with_results(Table({"id": list(ids)}), labels, scores, names).rows())


def _say_counts(labels: "Ints", names: dict[int, str]) -> None:
    say()
    for label, count in Counter(labels.tolist()).most_common():
        say(f"{count:>7,} " + ("with no text" if label < 0 else f"in {label}. {names.get(label)}"))
