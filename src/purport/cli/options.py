"""The arguments and options that several commands share."""

import functools
import inspect
from collections import defaultdict
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from purport._runtime.progress import progress_shown
from purport.cli.output import note

if TYPE_CHECKING:
    from purport.collection import Collection
    from purport.collection.reading import Reading
    from purport.files import Source

Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Output = Annotated[
    Path | None,
    Option(
        "-o",
        "--output",
        metavar="FILE",
        help="Write every row with its result: csv, tsv, xlsx, jsonl, json or parquet.",
    ),
]
Encoder = Annotated[
    str,
    Option(
        metavar="NAME|PATH|none", help="The sentence model: auto, a hub name, a folder or none."
    ),
]
Count = Annotated[
    int | None, Option("-k", metavar="N", help="The number of clusters. Chosen if left out.")
]
Detail = Annotated[
    Literal["broad", "normal", "fine"] | None,
    Option(help="In place of -k: a few wide subjects, the best fit, or many narrow ones."),
]
Level = Annotated[
    Literal["broad", "normal", "fine"] | None,
    Option(help="Read at this level: themes, clusters or subclusters. Nothing is stored."),
]
DayFirst = Annotated[
    bool | None,
    Option(
        "--day-first/--month-first", help="How to read 03/04/2025, if the column does not show."
    ),
]
Seed = Annotated[int, Option(metavar="N", help="The seed of the random steps.")]
StopWords = Annotated[
    Path | None,
    Option(metavar="FILE", help="More words to ignore, parted by lines, spaces or commas."),
]
Language = Annotated[
    str, Option(metavar="auto|CODE", help="The documents' language, such as de, or several: de,en.")
]
Vocabulary = Annotated[
    list[Path] | None,
    Option(metavar="FILE", help="Your own terms: a table, OBO, SKOS or OWL; repeat for several."),
]
Match = Annotated[
    str, Option(metavar="exact|partial", help="How phrases match in the published methods.")
]
TopTerms = Annotated[
    float | None,
    Option(metavar="SHARE", help="The share of terms that the WordNet methods keep."),
]
Threshold = Annotated[
    float | None,
    Option(metavar="T", help="The least similarity to join a cluster, for single-pass and knn."),
]
At = Annotated[
    int | None,
    Option(metavar="OFFSET", help="Only the passage at this character, as `explain` lists them."),
]
Wide = Annotated[bool, Option("--wide", help="With -o, add a 0 or 1 column for each cluster.")]
Workers = Annotated[
    int | None, Option(metavar="N", help="Share the work among N local Dask workers.")
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Share the work on this Dask cluster.")
]


@dataclass(frozen=True)
class Input:
    """What to read, and how. The fields are those of `files.read`."""

    inputs: Annotated[
        list[str],
        Argument(
            metavar="INPUT", help="Tables, documents, folders, or - for lines on standard input."
        ),
    ]
    text: Annotated[
        list[str] | None, Option(metavar="COL", help="The column of text; repeat to join several.")
    ] = None
    id: Annotated[str | None, Option(metavar="COL", help="The column of document ids.")] = None
    sheet: Annotated[str | None, Option(metavar="NAME", help="The sheet of a workbook.")] = None
    delimiter: Annotated[
        str | None, Option(metavar="CHAR", help="What separates a text table's columns.")
    ] = None
    header_row: Annotated[
        int | None, Option(metavar="N", help="The row of the column names, from 1; 0 for none.")
    ] = None
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="The encoding of text files, such as cp1251.")
    ] = None
    lines: Annotated[
        bool, Option("--lines", help="Take each line of a text file as a document.")
    ] = False

    def read(self, like: "Collection | None" = None) -> "Source":
        """Read it, as any collection's documents were, and say what was skipped or assumed."""
        from purport import files

        with progress_shown() as progress:
            usual, ids = ([], None) if like is None else (like.text_columns, like.id_column)
            source = files.read_like(usual, id_column=ids, **asdict(self), progress=progress)
        paths = defaultdict(list)
        for skipped in source.skipped:
            paths[skipped.reason].append(str(skipped.path))
        for reason, alike in paths.items():
            note(f"Skipped {', '.join(alike)}: {reason}")
        for line in source.notes:
            note(line)
        return source


@dataclass(frozen=True)
class Filter:
    """Which rows to read, and at which level. The fields are those of `Collection.select`."""

    where: Annotated[
        list[str] | None,
        Option(metavar="COL=VALUE", help="Only these rows. Also !=, <, <=, > and >=. Repeatable."),
    ] = None
    date: Annotated[str | None, Option(metavar="COL", help="The column of dates.")] = None
    since: Annotated[
        str | None, Option(metavar="DATE", help="Only rows from this day or period on.")
    ] = None
    until: Annotated[
        str | None, Option(metavar="DATE", help="Only rows up to the end of this day or period.")
    ] = None
    tone: Annotated[
        Literal["negative", "neutral", "positive"] | None,
        Option(help="Only the documents with this tone."),
    ] = None
    says: Annotated[
        str | None,
        Option(metavar="SENTENCE", help="Only the documents that say this, in any words."),
    ] = None
    day_first: DayFirst = None
    detail: Level = None

    @property
    def has_dates(self) -> bool:
        return self.since is not None or self.until is not None

    def of(self, collection: "Reading") -> "Reading":
        """Choose them, and say which they are."""
        from purport.collection.coverage import Coverage

        if not (self.where or self.has_dates or self.tone or self.detail) and self.says is None:
            return collection
        with progress_shown() as progress:
            part = collection.select(**asdict(self), progress=progress)
        if part.conditions:
            note(Coverage(part).selection)
        return part


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Put the fields of an `Input` or a `Filter` on the command line in place of that parameter."""
    own = inspect.signature(command).parameters.values()
    groups = {each.name: each.annotation for each in own if each.annotation in (Input, Filter)}
    fields = {name: inspect.signature(group).parameters for name, group in groups.items()}
    parameters = [
        field.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for each in own
        for field in (fields[each.name].values() if each.name in groups else [each])
    ]

    @functools.wraps(command)
    def grouped(**options: Any) -> None:
        for name, group in groups.items():
            options[name] = group(**{field: options.pop(field) for field in fields[name]})
        command(**options)

    grouped.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    grouped.__annotations__ = {each.name: each.annotation for each in parameters}
    return grouped
