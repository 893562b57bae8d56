"""`purport assign`, `add` and `remove`: documents that come later, and those that must go."""

from collections import Counter
from collections.abc import Iterable
from functools import cache, partial
from typing import Annotated, Any, Literal

from typer import Argument, Option, Typer

from purport._runtime.progress import progress_shown
from purport.cli import collections, options
from purport.cli.output import note, say, say_json
from purport.errors import counted

app = Typer()


@app.command()
@options.with_groups
def assign(
    path: collections.Saved,
    given: options.Input,
    output: options.Output = None,
    wide: options.Wide = False,
    json: options.Json = False,
) -> None:
    """Place documents in a collection's clusters. The collection is not changed."""
    from purport.files import Table, cell_text

    collections.check_outputs([path, *given.inputs], output)
    with collections.opened(path) as collection:
        source = given.read(collection)
        with progress_shown() as progress:
            own = map(cell_text, source.table.columns.get(collection.id_column or "", ()))
            ids = source.ids or list(own) or range(1, len(source.texts) + 1)
            table = collection.place_table(source, wide, progress=progress)
        names, unit = {each.id: each.name for each in collection.clusters}, collection.unit
    if output:
        collections.write_table(table, output)
    columns = list(table.columns)
    first = columns.index(table.result_columns()[-3])
    keys = ["cluster", "cluster_name", "score", *["clusters"] * (unit != "document")]
    found = {key: table.columns[name] for key, name in zip(keys, columns[first:], strict=False)}
    rows: list[dict[str, Any]] = list(Table({"id": list(ids), **found}).rows())
    if json:
        say_json({"documents": rows})
        return
    say(f"{counted(len(rows), 'document')}{collections.origin(source)}")
    if output:
        read = cache(partial(_ids_in, names))
        _say_counts(
            (read(r["clusters"]) if "clusters" in r else [r["cluster"]] for r in rows), names
        )
        return
    for row, text in zip(rows, source.texts, strict=True):
        if text is None or row["cluster"] is None:
            say(f"{row['id']} | {'no text' if text is None else 'no answer'}")
        else:
            place = row.get("clusters") or "{cluster}. {cluster_name}".format_map(row)
            say(f"{row['id']} | {place} | {row['score']:.3f} | {text[:1000]}", fit=True)


@app.command()
@options.with_groups
def add(
    path: collections.Saved,
    given: options.Input,
    replace: Annotated[
        bool, Option("--replace", help="Update the documents that are there. It cannot be undone.")
    ] = False,
    repeats: Annotated[
        Literal["keep", "skip"] | None,
        Option(help="Skip every row that equals an old one, or keep rows that only seem to."),
    ] = None,
    json: options.Json = False,
) -> None:
    """Place documents and keep them. Those of a new theme become a new cluster."""
    from purport.language.notes import added_note

    with collections.opened(path) as collection:
        source = given.read(collection)
        with progress_shown() as progress:
            added = collection.add(source, replace=replace, repeats=repeats, progress=progress)
        if foreign := added_note(collection.settings, list(filter(None, source.texts))):
            note(foreign)
    if json:
        say_json(added.to_dict())
        return
    say(f"Added {counted(added.added, 'document')}{collections.origin(source)}.")
    if added.replaced:
        say(f"Replaced {counted(added.replaced, 'document')}.")
    if added.skipped:
        say(f"Skipped {counted(added.skipped, 'document')} that the collection already has.")
    if added.added or added.replaced:
        if added.skipped:
            say(f"All {len(added.labels):,} are placed as follows.")
        _say_counts(added.clusters, added.names)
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


def _ids_in(names: dict[int, str], cell: str | None) -> list[int]:
    """The clusters that a cell of `clusters` names."""
    from purport.files.table import JOINER

    return [id for id in names if JOINER + names[id] + JOINER in JOINER + (cell or "") + JOINER]


def _say_counts(clusters: Iterable[list[Any]], names: dict[int, str]) -> None:
    say()
    labels = (label for each in clusters for label in each or [None])
    for label, count in Counter(labels).most_common():
        say(
            f"{count:>7,} "
            + ("with no text or answer" if label is None else f"in {label}. {names.get(label)}")
        )
