"""Citations with a tag on each line: RIS, PubMed and Web of Science.

The names of the fields are rispy's. Its parser is not used, since it drops or merges a record that
lacks its first or last line, and gives no line numbers.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from rispy import RisParser, WokParser

from purport.errors import InputError
from purport.files import citations
from purport.files.parts import Options, Part

# The values of each tag. A value has an item for each of its lines.
_Record = dict[str, list[list[str]]]


@dataclass(frozen=True)
class _Format:
    sign: re.Pattern[str]
    """Finds a line that only this format and those before it have."""
    tag: re.Pattern[str]
    once: Collection[str]
    """Tags that start a record, if the one before has not ended."""
    names: Mapping[str, str]
    lists: Collection[str]
    """Tags whose further lines are more items, and not more of the same text."""


_PUBMED_NAMES = {
    "PMID": "pmid", "TI": "title", "BTI": "book_title", "AB": "abstract", "AU": "authors",
    "FAU": "author_full_names", "AD": "author_address", "DP": "date", "JT": "journal",
    "LA": "language", "MH": "mesh_terms", "OT": "keywords", "PT": "publication_type",
    "VI": "volume", "IP": "issue", "PG": "pages", "CI": "copyright", "AID": "article_ids",
}  # fmt: skip
_RIS_NAMES = {tag: name for tag, name in RisParser.DEFAULT_MAPPING.items() if tag != "UK"}


def _dashed(names: Collection[str]) -> re.Pattern[str]:
    """A tag that is padded to four characters before its dash, or a known one with any padding."""
    return re.compile(
        r"\s*([A-Za-z][A-Za-z0-9])\s\s[-–]|([A-Z][A-Z0-9]{2}[A-Z0-9 ])[-–](?!\S)"
        rf"|({'|'.join(names)})\s*[-–](?!\S)"
    )


_FORMATS = (
    _Format(
        re.compile(r"^[^\S\n]*(?:TY[^\S\n]*-|ER  -)", re.MULTILINE),
        _dashed(_RIS_NAMES),
        ("TY",),
        _RIS_NAMES | {"PMID": "pmid"},
        _RIS_NAMES,
    ),
    _Format(
        re.compile(r"^PMID *- ", re.MULTILINE),
        _dashed(_PUBMED_NAMES),
        ("PMID", "PMC"),
        _PUBMED_NAMES,
        (),
    ),
    _Format(
        re.compile(r"^PT\s", re.MULTILINE),
        re.compile(r"([A-Z][A-Z0-9])(?!\S)"),
        ("PT",),
        WokParser.DEFAULT_MAPPING,
        ("C1", "BE", *WokParser.DEFAULT_LIST_TAGS),
    ),
)
_END = "ER"
# Web of Science has these round its records.
_FILE_TAGS = ("FN", "VR", "EF")
_TITLE_TAGS = ("TI", "T1")
# Databases put headings and numbers between records, but not these.
_STRAY_FIELD = re.compile(r"\W*(?:TY|PT|TI|T1|AB)\b")
# Files that were joined may have no line end after their last record.
_AFTER_END = re.compile(r"(?<=ER  -) *(?=TY )")


def read_records(text: str, options: Options) -> Part:
    """A row for each record, in whichever of the three formats the text is."""
    text = text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
    format = next((each for each in _FORMATS if each.sign.search(text)), None)
    if format is None:
        raise InputError(
            "It has no record of RIS, Web of Science or PubMed, which start with TY, PT and PMID. "
            "Export it again."
        )
    return citations.to_part(_row(record, format) for record in _records(text, format))


def _records(text: str, format: _Format) -> Iterator[_Record]:
    """Every tagged line is in a record. Titles are counted as a check on where records end."""
    record: _Record = {}
    last = ""
    for number, line in _lines(text):
        if not (found := format.tag.match(line)):
            if record:
                record[last][-1].append(line)
            elif _STRAY_FIELD.match(line):
                raise InputError(
                    f"Line {number:,} is in no record. Write its tag as the other records do, or "
                    "keep each format in a file of its own."
                )
            continue
        tag, value = "".join(found.groups("")).strip().upper(), line[found.end() :]
        if tag == _END or (tag in format.once and tag in record):
            if record:
                yield record
            record = {}
        if tag in _TITLE_TAGS and tag in record and tag != last and value != record[tag][0][0]:
            raise InputError(
                f"Line {number:,} gives a record a second title. If it belongs to another record, "
                f"start that with a {next(iter(format.once))} line. If not, move it to the first."
            )
        if tag != _END and (record or tag not in _FILE_TAGS):
            record.setdefault(last := tag, []).append([value])
    if record:
        yield record


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.split("\n"), 1):
        for piece in _AFTER_END.split(line) if line.startswith(_END) else [line]:
            if piece.strip():
                yield number, piece


def _row(record: _Record, format: _Format) -> dict[str, str]:
    """A tag that has no name stands for itself, so that no field is left out."""
    items: dict[str, list[str]] = {}
    for tag, values in record.items():
        own = items.setdefault(format.names.get(tag, tag), [])
        for lines in values:
            stripped = [each for each in map(str.strip, lines) if each]
            own += stripped if tag in format.lists else [" ".join(stripped)]
    return {
        name: (" " if name in citations.TEXT_FIELDS else "; ").join(filter(None, own))
        for name, own in items.items()
    }
