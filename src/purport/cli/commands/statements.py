"""`purport statements`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option, Typer

from purport._runtime.progress import progress_shown
from purport.cli import collections, options
from purport.cli.output import note, say, say_json
from purport.errors import counted

if TYPE_CHECKING:
    from purport.collection import Statement
    from purport.collection.reading import Reading

app = Typer()

# The statements that are printed unless -n is given.
SHOWN = 30
# The quotes that are printed of the one statement that --says asks for.
QUOTES = 10
# Roles that find fewer documents than this may have missed other wordings.
FEW = 20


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
    """List what the documents say, how many say it, and a quote. --says counts one sentence."""
    from purport.language.notes import language_note

    collections.check_outputs([path], output)
    roles: dict[str, Any] = {"who": who, "did": did, "what": what, "denied": denied}
    with collections.selected(path, replace(rows, says=None)) as collection:
        with progress_shown() as progress:
            sharing: dict[str, Any] = {
                "workers": workers,
                "scheduler": scheduler,
                "progress": progress,
            }
            found = collection.statements(cluster, n, says=rows.says, **roles, **sharing)
        if read_as := language_note(collection.settings):
            note(read_as)
        if output:
            collections.write_table(found.to_table(), output)
        if json:
            say_json(found.to_dict())
        elif not found:
            asked = who or did or what or rows.says
            say("No document says that." if asked else "There is no statement.")
        elif rows.says:
            _say_quotes(collection, found[0])
        else:
            collections.say_statements(collection, shown := found[: n or SHOWN])
            if len(found) > len(shown):
                say(f"   ... and {len(found) - len(shown):,} more. Show them with -n.")
        if (who or did or what) and n is None and sum(each.size for each in found) < FEW:
            note(
                "Roles go by words: “bank” misses a bank's name. To count in any words, give a "
                'sentence instead, such as --says "the bank closed my account".'
            )


def _say_quotes(collection: "Reading", statement: "Statement") -> None:
    """Quotes from the surest to the least sure, so that a reader can judge the count."""
    from purport.findings.results import reposts

    same = reposts(statement.size, statement.verbatim)
    size = f"{counted(statement.size, 'document')}{same and ', '}{same}"
    say(f"{statement.text} ({size})", bold=True)
    for quote in statement.quotes[:: -(-statement.size // QUOTES)]:
        say(f'   {quote.id}  "{collections.quoted(collection, quote)}"', fit=True)
