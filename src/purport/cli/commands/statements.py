"""`purport statements`."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option, Typer

from purport._runtime.progress import progress_shown
from purport.cli import collections, options
from purport.cli.output import note, say, say_json

if TYPE_CHECKING:
    from purport.collection import Statement
    from purport.collection.reading import Reading

app = Typer()

# The statements of each cluster that are printed when all are listed, and those of one alone.
SHOWN_OF_EACH = 5
SHOWN_OF_ONE = 20


def _words(help: str) -> Any:
    return Option(metavar="WORDS", help=help)


@app.command()
@options.with_groups
def statements(
    path: collections.Saved,
    cluster: collections.Chosen = None,
    n: Annotated[
        int | None, Option("-n", metavar="N", min=0, help="Give just the N largest.")
    ] = None,
    who: Annotated[str | None, _words("Who acts, such as bank.")] = None,
    did: Annotated[str | None, _words("What is done, such as close.")] = None,
    what: Annotated[str | None, _words("What it is done to, such as account.")] = None,
    denied: Annotated[
        bool | None, Option("--denied/--affirmed", help="Only what is said not to be so, or to be.")
    ] = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    output: Annotated[
        Path | None,
        Option("-o", "--output", metavar="FILE", help="Write a row for each quote."),
    ] = None,
    *,
    rows: options.Filter,
    json: options.Json = False,
) -> None:
    """List what the documents say, how many say it, and a quote."""
    from purport.language.notes import language_note

    collections.check_outputs([path], output)
    with collections.selected(path, rows) as collection:
        with progress_shown() as progress:
            roles: dict[str, Any] = {"who": who, "did": did, "what": what, "denied": denied}
            found = collection.statements(
                cluster, n, **roles, workers=workers, scheduler=scheduler, progress=progress
            )
        if read_as := language_note(collection.settings):
            note(read_as)
        if output:
            collections.write_table(found.to_table(), output)
        if json:
            say_json(found.to_dict())
        elif not found:
            say("No document says that." if any(roles.values()) else "There is no statement.")
        else:
            filtered = n is not None or who or did or what
            shown = None if filtered else SHOWN_OF_EACH if cluster is None else SHOWN_OF_ONE
            _say(collection, found, shown)


def _say(collection: "Reading", found: Iterable["Statement"], shown: int | None) -> None:
    by_cluster: dict[int, list[Statement]] = {}
    for each in found:
        by_cluster.setdefault(each.cluster, []).append(each)
    listed = (each for each in collection.clusters if each.id in by_cluster)
    for at, cluster in enumerate(sorted(listed, key=lambda each: -each.size)):
        if at:
            say()
        own = by_cluster[cluster.id]
        collections.say_heading(cluster)
        collections.say_statements(collection, own[:shown])
        if shown and len(own) > shown:
            say(f"   ... and {len(own) - shown:,} more")
