"""`purport search` and `similar`."""

import re
import sys
import textwrap
from typing import Annotated, Any

from typer import Argument, Option, Typer
from typer.core import TyperCommand

import purport
from purport.cli import collections, options
from purport.cli.output import say, say_json, terminal_width
from purport.errors import counted

app = Typer()

# The hits shown, and the hits that are grouped: fewer would not show a query's rarer senses.
HITS = 10
GROUPED_HITS = 100
SHOWN_IN_GROUP = 3


class _AnyQuery(TyperCommand):
    """Takes "-5 degrees" or "--force" for the query, by a leading space that search ignores."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        known = {
            "--",
            *(name for each in self.get_params(ctx) for name in each.opts + each.secondary_opts),
        }
        named = [re.sub(r"=.*|(?<=^-n)\d+$", "", arg) in known for arg in args]
        spaced = [
            f" {arg}" if arg.startswith("-") and not option else arg
            for arg, option in zip(args, named, strict=True)
        ]
        return super().parse_args(ctx, args if "--" in args else spaced)


@app.command(cls=_AnyQuery)
@options.with_groups
def search(
    path: collections.Saved,
    query: Annotated[str, Argument(metavar="QUERY", help="Any words. There are no operators.")],
    n: Annotated[
        int | None,
        Option(
            "-n", metavar="N", min=0, help=f"How many hits: {HITS}, or {GROUPED_HITS} with --group."
        ),
    ] = None,
    cluster: Annotated[
        str | None, Option(metavar="ID", help="Search only this cluster or theme.")
    ] = None,
    group: Annotated[bool, Option("--group", help="Put the hits into named groups.")] = False,
    *,
    only: options.Filter,
    json: options.Json = False,
) -> None:
    """Find documents by their words and their meaning."""
    n = n if n is not None else GROUPED_HITS if group else HITS
    with collections.selected(path, only) as collection:
        hits = collection.search(query, n, cluster, copies=group or json)
        correction, settings = collection.correction(query), collection.settings
    rows = hits.to_dict()["hits"]
    if correction and not json:
        say(f"Searched for: {correction}")
    if not group:
        return say_json({"hits": rows}) if json else _say_hits(rows)
    groups = purport.group_results(
        [hit.passage for hit in hits],
        correction or query,
        encoder=settings.encoder,
        stop_words=settings.stop_words,
        language=settings.language,
    )
    if json:
        return say_json({"hits": rows} | groups.to_dict())
    say(f"{counted(len(hits), 'hit')} in {counted(len(groups), 'group')}")
    for each in groups:
        say()
        say(f"{each.name} ({counted(len(each.members), 'hit')})", bold=True)
        for member in each.members[:SHOWN_IN_GROUP]:
            _say_hit(rows[member], "   ")
        if rest := each.members[SHOWN_IN_GROUP:]:
            say(f"   and: {', '.join(str(hits[member].id) for member in rest)}")
    return None


@app.command()
@options.with_groups
def similar(
    path: collections.Saved,
    id: Annotated[str, Argument(metavar="ID", help="The id of a document.")],
    n: Annotated[int, Option("-n", metavar="N", min=0, help="How many documents.")] = HITS,
    *,
    only: options.Filter,
    json: options.Json = False,
) -> None:
    """Find the documents most like one document."""
    with collections.selected(path, only) as collection:
        rows = collection.similar(id, n).to_dict()["hits"]
    if json:
        say_json({"hits": rows})
    else:
        _say_hits(rows)


def _say_hits(rows: list[dict[str, Any]]) -> None:
    say(counted(len(rows), "hit"))
    if rows and not any(row["matched"] for row in rows):
        say("No document searched has these words or words like them. These are the nearest.")
    for row in rows:
        say()
        _say_hit(row)


def _say_hit(row: dict[str, Any], indent: str = "") -> None:
    """A line of facts, and the passage: marks are bold on a terminal, and in [ ] elsewhere."""
    from purport.files import printable

    more = f" | and {counted(row['copies'], 'other')} with this text" if row["copies"] else ""
    more += "" if row["matched"] else " | only near in meaning"
    say(indent + "{id} | {cluster}. {cluster_name} | {score:.3f}".format_map(row) + more)
    # No printable text holds these two controls, so they can stand for the marks while it wraps.
    text, marked, done = row["passage"], "", 0
    for start, end in [*row["marks"], (len(text), len(text))]:
        marked += printable(f".{text[done:start]}.")[1:-1]
        marked += f"\x02{printable(text[start:end])}\x03" if end > start else ""
        done = end
    signs = ("\x1b[1m", "\x1b[0m") if sys.stdout.isatty() else ("[", "]")
    width = max(terminal_width() - len(indent) - 3, 20)
    for line in textwrap.wrap(marked, width):
        print(f"{indent}   {line.translate({2: signs[0], 3: signs[1]})}")
