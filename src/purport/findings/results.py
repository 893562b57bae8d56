"""What a report opens with, and the evidence for it. `Collection.findings` gathers them."""

from dataclasses import dataclass
from typing import Literal

from purport.files import Table
from purport.files.tabular import Tabular, table_of
from purport.findings.series import HeatMap, OverTime

# A statement stands for its cluster if this share of the documents make it, and this many.
COMMON, FEWEST = 0.05, 4
# The characters of a quote that the first screen has room for.
SHORT_QUOTE = 130
EXCERPT_CHARACTERS = 400


@dataclass(frozen=True)
class Quotation:
    """A part of a document.

    Attributes
    ----------
    id : int or str
        The document's.
    start, end : int
        Where the part stands in the document's text.
    text : str
        The part on one line, without markup, greetings or signatures, and cut if it is long.
    """

    id: int | str
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class QuotedStatement:
    """One of a cluster's largest statements.

    Attributes
    ----------
    text, size, tone, entailed, verbatim
        As in a `Statement` that is counted within the cluster.
    read : int
        The cluster's documents that `size` is out of: all, or in a large collection a sample.
    quotes : tuple of Quotation
        A few, each in other words.
    elsewhere : int
        The documents of other clusters that make it too.
    """

    text: str
    size: int
    tone: str | None
    read: int
    quotes: tuple[Quotation, ...]
    entailed: bool
    verbatim: int
    elsewhere: int

    @property
    def is_common(self) -> bool:
        """Whether enough of the cluster's documents make it for it to stand for them."""
        return self.size >= max(COMMON * self.read, FEWEST)


@dataclass(frozen=True)
class Finding:
    """One thing to tell about a cluster. It prints as its `summary`.

    Attributes
    ----------
    kind : {"subject", "rising", "falling", "new", "difference"}
    cluster : int
    name : str
        The cluster's.
    size : int
        The cluster's documents, or for a difference those of them that have the value.
    summary : str
        A sentence that says it.
    quote : Quotation
        From one of those documents. For a change, it is from a time when they were common.
    statements : tuple of QuotedStatement
        For a subject, what is said in it, the largest first.
    column, value : str or None
        The column of a change or a difference, and the value of a difference.
    """

    kind: Literal["subject", "rising", "falling", "new", "difference"]
    cluster: int
    name: str
    size: int
    summary: str
    quote: Quotation
    statements: tuple[QuotedStatement, ...] = ()
    column: str | None = None
    value: str | None = None

    def __str__(self) -> str:
        return self.summary


@dataclass(frozen=True)
class Findings(Tabular):
    """A collection's findings. The cluster of non-answers is counted, but is in none of them.

    Attributes
    ----------
    subjects : list of Finding
        One for each cluster, the largest first.
    changes : list of Finding
        The new and rising clusters, and then the falling, each with the greatest change first.
    differences : list of Finding
        The surest first.
    notes : list of str
        What a reader must know of the counts.
    over_time : OverTime or None
        Each cluster's documents in each period.
    heat_maps : list of HeatMap
        For each column, each cluster's documents with its commonest values.
    """

    subjects: list[Finding]
    changes: list[Finding]
    differences: list[Finding]
    notes: list[str]
    over_time: OverTime | None
    heat_maps: list[HeatMap]

    def to_table(self) -> Table:
        """Give a row for each finding, with its quote, as a `files.Table`."""
        return table_of(
            (
                "kind",
                "cluster",
                "cluster_name",
                "size",
                "column",
                "value",
                "summary",
                "id",
                "quote",
            ),
            (
                (
                    f.kind,
                    f.cluster,
                    f.name,
                    f.size,
                    f.column,
                    f.value,
                    f.summary,
                    f.quote.id,
                    f.quote.text,
                )
                for f in (*self.subjects, *self.changes, *self.differences)
            ),
        )


def worded(text: str, entailed: bool) -> str:
    """A statement as a list shows it, beside its count."""
    return text if entailed else f"on the subject of “{text}”"


def reposts(size: int, verbatim: int) -> str:
    """What a reader must know of a statement whose quotes are mostly one text, or else nothing."""
    if verbatim < max(size / 2, FEWEST):
        return ""
    return f"{'all' if verbatim == size else f'{verbatim:,}'} in the very same words"


def excerpt(text: str, most: int = EXCERPT_CHARACTERS) -> str:
    """The start of a text, on one line, and cut between words where it has any."""
    line = " ".join(text[: 4 * most].split())
    if len(line) <= most and len(text) <= 4 * most:
        return line
    space = line.rfind(" ", 3 * most // 4, most + 1)
    return line[: most if space < 0 else space] + "…"
