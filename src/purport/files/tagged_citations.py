"""Citations with a tag on each line (RIS, Web of Science and PubMed), read by rispy."""

import re
from typing import ClassVar

from rispy import RisParser, WokParser

from purport.errors import InputError
from purport.files import citations
from purport.files.parts import Options, Part


class _Names(dict[str, str]):
    """A name for each tag. One that has none stands for itself, so that no field is left out."""

    def __missing__(self, tag: str) -> str:
        return tag


class _Every(list[str]):
    """Every tag may be repeated: rispy keeps only the first value of one that is not listed."""

    def __contains__(self, tag: object) -> bool:
        return True


class _PubMedParser(RisParser):
    START_TAG = "PMID"
    DEFAULT_MAPPING: ClassVar[dict[str, str]] = {
        "PMID": "pmid", "TI": "title", "BTI": "book_title", "AB": "abstract", "AU": "authors",
        "FAU": "author_full_names", "AD": "author_address", "DP": "date", "JT": "journal",
        "LA": "language", "MH": "mesh_terms", "OT": "keywords", "PT": "publication_type",
        "VI": "volume", "IP": "issue", "PG": "pages", "CI": "copyright", "AID": "article_ids",
    }  # fmt: skip

    def parse_line(self, line: str) -> tuple[str, str]:
        return line[:4].strip(), line[6:].strip()


_RIS_START = re.compile(r"^\ufeff?(?=TY  -)", re.MULTILINE)
_WOS_START = re.compile(r"^(?=PT )", re.MULTILINE)
_PUBMED_START = re.compile(r"^\ufeff?(?=PMID- )", re.MULTILINE)
# In Web of Science a further line of these is another item, and of any other tag the same text.
_WOS_LISTS = ("C1", "BE", *WokParser.DEFAULT_LIST_TAGS)
_WOS_WRAPPED = re.compile(rf"^(?!{'|'.join(_WOS_LISTS)})\w\w .*(?:\n   .*)+", re.MULTILINE)


def read_records(text: str, options: Options) -> Part:
    """A row for each record, in whichever of the three formats the text is."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    parser: type[RisParser]
    if _PUBMED_START.search(text):
        parser, start = _PubMedParser, _PUBMED_START
        text = re.sub(r"\n {2,}(?=\S)", " ", re.sub(r"(?<! ) +\n", "\n", text))
    elif _RIS_START.search(text):
        parser, start = RisParser, _RIS_START
    elif _WOS_START.search(text):
        parser, start = WokParser, _WOS_START
        text = _WOS_WRAPPED.sub(lambda field: " ".join(field[0].split()), text)
    else:
        raise InputError(
            "It has no record of RIS, Web of Science or PubMed, which start with TY, PT and PMID. "
            "Export it again."
        )
    reader = parser(
        mapping=_Names(parser.DEFAULT_MAPPING),
        list_tags=_Every(),
        delimiter_tags_mapping={},
        ignore=[*parser.DEFAULT_IGNORE, "", "\ufeffF"],
    )
    # One record at a time, each with an end: rispy drops or merges a record that lacks its own.
    records = (
        record for piece in start.split(text)[1:] for record in reader.parse(f"{piece}\nER  - ")
    )
    return citations.to_part(
        {name: _joined(name, values) for name, values in record.items()} for record in records
    )


def _joined(name: str, values: str | list[str]) -> str:
    if isinstance(values, str):
        return values
    return (" " if name in citations.TEXT_FIELDS else "; ").join(filter(None, values))
