"""`purport edit`."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Context, Option, Typer

from purport._runtime.progress import progress_shown
from purport.cli import collections, options
from purport.cli.output import note, say, say_json

if TYPE_CHECKING:
    from purport.collection import Collection

app = Typer()
edits = Typer(no_args_is_help=True, rich_markup_mode=None, subcommand_metavar="EDIT [ARGS]...")
app.add_typer(edits, name="edit")

ClusterId = Annotated[str, Argument(metavar="CLUSTER", help="A theme, cluster or subcluster.")]


@edits.callback()
def edit(context: Context, path: collections.Saved) -> None:
    """Rename, merge, split or move clusters' documents, and undo it."""
    context.obj = path


@edits.command()
def rename(
    context: Context,
    cluster: ClusterId,
    name: Annotated[str, Argument(metavar="NAME", help="The new name.")],
    json: options.Json = False,
) -> None:
    """Name a theme, a cluster or a subcluster."""
    with collections.opened(context.obj) as collection:
        id = collection.cluster(cluster).id
        collection.rename(id, name)
        _tell(collection, collection.history[-1].summary, [id], json)


@edits.command()
def merge(
    context: Context,
    clusters: Annotated[list[str], Argument(metavar="CLUSTER", help="Two or more clusters.")],
    name: Annotated[str | None, Option("--name", metavar="NAME", help="Name the result.")] = None,
    json: options.Json = False,
) -> None:
    """Join clusters, under the id of the first."""
    with collections.opened(context.obj) as collection:
        id = collection.merge(clusters, name)
        _tell(collection, collection.history[-1].summary, [id], json)


@edits.command()
def split(
    context: Context,
    cluster: ClusterId,
    k: options.Count = None,
    force: Annotated[
        bool, Option("--force", help="Go ahead even if a subcluster that you named is cut up.")
    ] = False,
    json: options.Json = False,
) -> None:
    """Divide a cluster. The largest part keeps its id."""
    with collections.opened(context.obj) as collection:
        ids = collection.split(cluster, k, force=force)
        _tell(collection, collection.history[-1].summary, ids, json)


@edits.command()
def move(
    context: Context,
    ids: Annotated[list[str], Argument(metavar="ID", help="The ids of the documents.")],
    cluster: ClusterId,
    at: options.At = None,
    json: options.Json = False,
) -> None:
    """Move documents to a cluster, each with any copies of its text."""
    with collections.opened(context.obj) as collection:
        target, count = collection.cluster(cluster).id, collection.count_move(ids, cluster, at=at)
        moved = collection.move(ids, target, at=at)
        _note_copies(count.copies)
        summary = collection.history[-1].summary if moved else "They are there already"
        _tell(collection, summary, [target], json)


@edits.command()
def new(
    context: Context,
    name: Annotated[str, Argument(metavar="NAME", help="Its name.")],
    ids: Annotated[list[str], Argument(metavar="ID", help="The ids of its first documents.")],
    at: options.At = None,
    json: options.Json = False,
) -> None:
    """Start a cluster with chosen documents."""
    with collections.opened(context.obj) as collection:
        count = collection.count_move(ids, at=at)
        id = collection.new_cluster(name, ids, at=at)
        _note_copies(count.copies)
        _tell(collection, collection.history[-1].summary, [id], json)


@edits.command()
def recluster(
    context: Context,
    k: options.Count = None,
    detail: options.Detail = None,
    force: Annotated[
        bool, Option("--force", help="Go ahead even if a name, move or merge cannot be kept.")
    ] = False,
    json: options.Json = False,
) -> None:
    """Draw the tree again, keeping your edits; or with --detail, store another level of it."""
    with collections.opened(context.obj) as collection:
        ids = collection.recluster(k, detail=detail, force=force)
        _tell(collection, collection.history[-1].summary, ids, json)


@edits.command()
def column(
    context: Context,
    name: Annotated[str, Argument(metavar="COL", help="The column.")],
    type: Annotated[
        Literal["date", "number", "category", "choices", "id", "text"] | None,
        Option(help="What it holds."),
    ] = None,
    day_first: options.DayFirst = None,
    json: options.Json = False,
) -> None:
    """Say what a column holds, or which way round its dates are."""
    with collections.opened(context.obj) as collection:
        collection.set_column(name, type, day_first=day_first)
        _tell(collection, collection.history[-1].summary, [], json)


@edits.command()
def undo(context: Context, json: options.Json = False) -> None:
    """Take back the last edit or addition."""
    with collections.opened(context.obj) as collection:
        _tell(collection, f"Undone: {collection.undo().summary}", [], json)


@edits.command()
def redo(context: Context, json: options.Json = False) -> None:
    """Bring back what was last undone."""
    with collections.opened(context.obj) as collection:
        _tell(collection, f"Redone: {collection.redo().summary}", [], json)


@edits.command()
def refresh(
    context: Context,
    encoder: Annotated[
        str | None, Option(metavar="NAME|PATH|none", help="Change to this sentence model.")
    ] = None,
    json: options.Json = False,
) -> None:
    """Analyse the texts again with today's models. The clusters and edits stay."""
    with collections.opened(context.obj) as collection:
        with progress_shown() as progress:
            collection.refresh(*filter(None, [encoder]), progress=progress)
        _tell(collection, "Analysed the texts again", [], json)


def _note_copies(copies: int) -> None:
    if copies:
        note(f"Identical texts share a cluster, so {copies:,} more went too.")


def _tell(collection: "Collection", summary: str, ids: Iterable[int | str], json: bool) -> None:
    clusters = [collection.cluster(id) for id in ids]
    if json:
        say_json({"summary": summary, "clusters": [asdict(each) for each in clusters]})
    else:
        say(f"{summary}.")
        collections.say_clusters(clusters)
