"""Tables of publications, as databases and reference managers export them: which text is theirs."""

import re
from collections.abc import Iterable, Sequence

from purport.files.column_names import is_column_name
from purport.files.parts import Part
from purport.files.table import Table, fold

# As PubMed, Scopus, Web of Science (in words and in tags), IEEE, Embase and Zotero name them.
_TITLES = ("title", "article title", "document title", "item title", "ti")
_ABSTRACTS = ("abstract", "abstract note", "ab")
_DETAILS = frozenset(
    "authors,author,au,citation,doi,eid,issn,journal,pages,pmid,publication,publication title,"
    "publication year,publisher,py,so,source title,ut,volume,year".split(",")
)
# This many details beside a title make a table of publications, even one with no abstracts.
DETAILS = 3

# A record's fields that may hold its title and its abstract, the usual one first.
_TITLE_FIELDS = ("title", "primary_title", "document_title", "book_title")
_ABSTRACT_FIELDS = ("abstract", "notes_abstract")
TEXT_FIELDS = (*_TITLE_FIELDS, *_ABSTRACT_FIELDS)

_PLACEHOLDER = re.compile(
    r"\[?(?:no abstract(?: is)? available|abstract not available)\.?\]?", re.I
)
_COPYRIGHT = r"(?:(?:Crown )?Copyright:? ?(?:©|\([Cc]\)|(?=\d{4}))|©|\([Cc]\)(?= \d{4}\b))"
# A notice is a few short sentences at the abstract's end.
NOTICE_CHARACTERS = 500
_LAST_NOTICE = re.compile(rf"(?<=[.!?)\]”\"])\s*{_COPYRIGHT}")
# Scopus's older records start with it, and only a publisher's last word shows where it ends.
_FIRST_NOTICE = re.compile(
    rf"{_COPYRIGHT}(?:.{{0,120}}?All rights reserved\.|[^.]{{0,80}}?(?:\b(?:Ltd|B\.V)\b\.?|\.))\s*"
)


def to_part(records: Iterable[dict[str, str]]) -> Part:
    """A table of records, which starts with the columns `title` and `abstract`."""

    def row(record: dict[str, str]) -> dict[str, str | None]:
        title, abstract = (
            next((record.pop(name) for name in fields if record.get(name)), None)
            for fields in (_TITLE_FIELDS, _ABSTRACT_FIELDS)
        )
        first = {"title": title, "abstract": abstract}
        return first | record | first

    return Part(Table.from_rows(map(row, records)))


def text_columns(names: Sequence[str], longest: Sequence[str]) -> tuple[str, ...]:
    """The title and the abstract, or none if these are not the columns of publications.

    `longest` is the column with plainly the most prose, if there is one.
    """
    folded = {fold(name): name for name in reversed(names)}
    title, abstract = (
        [folded[name] for name in kind if name in folded][:1] for kind in (_TITLES, _ABSTRACTS)
    )
    # Such as the reviews in a table of books.
    other = any(is_column_name(name) and fold(name) not in _DETAILS for name in longest)
    detailed = len(_DETAILS & folded.keys()) >= DETAILS and not other
    if (title and abstract) or detailed:
        return (*title, *abstract)
    return ()


def is_abstract(name: str) -> bool:
    return fold(name) in _ABSTRACTS


def without_notices(abstract: str) -> str:
    """An abstract without its copyright line, or nothing for a database's placeholder."""
    if first := _FIRST_NOTICE.match(abstract):
        abstract = abstract[first.end() :]
    if last := _LAST_NOTICE.search(abstract, max(0, len(abstract) - NOTICE_CHARACTERS)):
        abstract = abstract[: last.start()]
    return "" if _PLACEHOLDER.fullmatch(abstract) else abstract
