"""`purport trends`, `breakdown` and `duplicates`."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option, Typer

from purport._runtime.progress import progress_shown
from purport.cli import collections, options
from purport.cli.output import cut, note, say, say_columns, say_json
from purport.errors import counted

if TYPE_CHECKING:
    from purport.collection import Crosstab, Difference, Trend, Trends
    from purport.collection.reading import Reading

app = Typer()

# The most lines of any one list that are printed. `-o` and `--json` give all.
SHOWN = 20
SHOWN_GROUPS = 10
NAME_WIDTH = 40
CHART_WIDTH = 36
BARS = "▁▂▃▄▅▆▇█"

Of = Annotated[str, Option(metavar="clusters|statements|tone", help="What to count.")]


def _output(rows: str) -> Any:
    return Option("-o", "--output", metavar="FILE", help=f"Write a row for each {rows}.")


@app.command()
@options.with_groups
def trends(
    path: collections.Saved,
    cluster: collections.Chosen = None,
    per: Annotated[
        str | None,
        Option(metavar="day|week|month|quarter|year", help="The period. Chosen if left out."),
    ] = None,
    of: Of = "clusters",
    output: Annotated[Path | None, _output("cluster and period")] = None,
    *,
    rows: options.Filter,
    json: options.Json = False,
) -> None:
    """Say which clusters are rising, falling or new, by their share of each period."""
    collections.check_outputs([path], output)
    with collections.selected(path, rows) as collection, progress_shown() as progress:
        found = collection.trends(
            rows.date, per, of=of, cluster=cluster, day_first=rows.day_first, progress=progress
        )
    for line in found.notes:
        note(line)
    if output:
        collections.write_table(found.to_table(), output)
    if json:
        say_json(found.to_dict())
    else:
        _say_trends(found, of, by_period=len(found) == 1 or of == "tone")


@app.command()
@options.with_groups
def breakdown(
    path: collections.Saved,
    cluster: collections.Chosen = None,
    by: Annotated[
        str | None,
        Option(metavar="COL", help="Compare this column's values. Else, the filter with the rest."),
    ] = None,
    of: Of = "clusters",
    output: Annotated[Path | None, _output("cluster and value")] = None,
    *,
    rows: options.Filter,
    json: options.Json = False,
) -> None:
    """Count by the values of a column, and say which clusters stand out for which."""
    collections.check_outputs([path], output)
    with collections.selected(path, rows) as collection, progress_shown() as progress:
        asked: dict[str, Any] = {"of": of, "day_first": rows.day_first, "progress": progress}
        found = collection.differences(by, cluster, **asked)
        table = collection.crosstab(by, cluster, **asked, most=None if output or json else SHOWN)
        if of == "tone" and collection.settings.language != "en":
            note("Tone is read in English alone, so only the English documents are counted.")
    if output:
        collections.write_table(table.to_table(), output)
    if json:
        say_json(table.to_dict() | found.to_dict())
    else:
        _say_breakdown(table, found, of)


@app.command()
@options.with_groups
def duplicates(
    path: collections.Saved,
    output: Annotated[Path | None, _output("document that has a duplicate")] = None,
    *,
    rows: options.Filter,
    json: options.Json = False,
) -> None:
    """List the documents that say the same thing in the same words, or nearly."""
    collections.check_outputs([path], output)
    with collections.selected(path, rows) as collection:
        with progress_shown() as progress:
            found = collection.duplicates(progress=progress)
        if output:
            collections.write_table(found.to_table(), output)
        if json:
            say_json(found.to_dict())
        else:
            _say_duplicates(collection, found)


def _say_findings(findings: Sequence[object], none: str) -> None:
    say()
    for each in findings[:SHOWN] or [none]:
        say(str(each))
    _say_more(len(findings))


def _say_copies(count: int) -> None:
    if count:
        say(f"The counts include {counted(count, 'repeat')} of a text. Each text is tested once.")


def _say_more(count: int, shown: int = SHOWN) -> None:
    if count > shown:
        say(f"... and {count - shown:,} more; -o or --json gives them all.")


def _name(cluster: int | None, name: str, of: str) -> str:
    return cut(f"{cluster}. {name}" if of == "clusters" else name, NAME_WIDTH)


def _cell(count: int, total: int, mark: str = "") -> str:
    from purport.findings.groups import percent

    return f"{count:,} ({percent(count / total)}){mark}" if total else "0"


def _say_trends(found: "Trends", of: str, by_period: bool) -> None:
    periods = [p + " (part)" * part for p, part in zip(found.periods, found.partial, strict=True)]
    span = " to ".join(dict.fromkeys([periods[0], periods[-1]]))
    say(f'{counted(sum(found.totals), "document")} by "{found.column}", per {found.per}, {span}')
    _say_copies(found.copies)
    _say_findings(found.findings, "Nothing rises or falls by more than chance explains.")
    if not found:
        return
    say()
    if by_period:
        rows = [
            (period, f"{total:,}", *(_cell(t.counts[at], total) for t in found))
            for at, (period, total) in enumerate(zip(periods, found.totals, strict=True))
        ]
        say_columns([(found.per, "documents", *(cut(t.name, NAME_WIDTH) for t in found)), *rows])
        return
    listed = [
        *found.findings,
        *sorted((t for t in found if not t.direction), key=lambda t: -t.size),
    ]
    rows = [
        (_name(t.cluster, t.name, of), f"{t.size:,}", _chart(t, found), _remark(t))
        for t in listed[:SHOWN]
    ]
    say_columns([("", "documents", "share over time", ""), *rows])
    _say_more(len(listed))


def _remark(trend: "Trend") -> str:
    """A burst of copies shows in the chart and has no direction, which calls for a word."""
    copies = trend.size - trend.distinct
    return trend.direction or (f"{copies:,} are copies" if copies > trend.distinct else "")


def _chart(trend: "Trend", found: "Trends") -> str:
    """A bar for each period, or for each few, from 0 to the greatest share. Empty ones are gaps."""
    step = math.ceil(len(found.totals) / CHART_WIDTH)
    counts, totals = (
        [sum(each[at : at + step]) for at in range(0, len(each), step)]
        for each in (trend.counts, found.totals)
    )
    shares = [count / max(total, 1) for count, total in zip(counts, totals, strict=True)]
    bars = (BARS[round((len(BARS) - 1) * share / (max(shares) or 1))] for share in shares)
    return "".join(bar if total else " " for bar, total in zip(bars, totals, strict=True))


def _say_breakdown(table: "Crosstab", found: Sequence["Difference"], of: str) -> None:
    say(f'{counted(table.documents, "document")} by "{table.column}"')
    _say_copies(table.copies)
    _say_findings(found, "Nothing differs by more than chance explains.")
    say()
    listed = range(len(table.names) if len(table.names) == 1 or of == "tone" else 0)
    rows = [
        (
            cut(value, NAME_WIDTH) or "(empty)",
            f"{total:,}",
            *(
                _cell(table.counts[row, at], total, " *" * table.marked[row, at].item())
                for row in listed
            ),
        )
        for at, (value, total) in enumerate(zip(table.values, table.totals.tolist(), strict=True))
    ][:SHOWN]
    names = [cut(table.names[row], NAME_WIDTH) for row in listed]
    if not listed and table.names:
        names = ["commonest"]
        tops = table.counts.argmax(axis=0)
        rows = [
            (
                *row,
                f"{_name(table.clusters[top], table.names[top], of)} ({table.counts[top, at]:,})",
            )
            for at, (row, top) in enumerate(zip(rows, tops, strict=False))
        ]
    say_columns([(table.column, "documents", *names), *rows])
    if others := table.documents - int(table.totals[:SHOWN].sum()):
        say(
            f"... and {counted(others, 'document')} with other values; -o or --json gives them all."
        )


def _say_duplicates(collection: "Reading", found: Sequence[Sequence[Any]]) -> None:
    if not found:
        say("No document is a duplicate of another.")
        return
    held = sum(map(len, found))
    say(
        f"{counted(held, 'document')} in {counted(len(found), 'group')} of duplicates. Keeping one "
        f"of each would leave {collection.with_text - held + len(found):,} documents."
    )
    for number, group in enumerate(found[:SHOWN_GROUPS], 1):
        say()
        say(f"{number}. {counted(len(group), 'document')}", bold=True)
        wordings: dict[str, Any] = {}
        for id in group[:1000]:
            wordings.setdefault(collection.document(id).text or "", id)
        for text, id in list(wordings.items())[:3]:
            say(f"   {id} | {text[:1000]}", fit=True)
    _say_more(len(found), SHOWN_GROUPS)
