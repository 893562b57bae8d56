"""The formats that can be read: each is one function and one line in a table."""

import codecs
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path

from purport.errors import InputError
from purport.files import content, delimited, json_tables, limits
from purport.files.parts import Options, OwnOutputError, Part, document
from purport.files.pasted import unfenced
from purport.files.terminal import printable

Reader = Callable[[bytes, Options], Part]

# Four bytes a character is the most that any encoding takes.
_TEXT_BYTES = 4 * limits.DOCUMENT_CHARACTERS + 4
# A saved page or a message carries its pictures with it.
_PAGE_BYTES = 100 * limits.MB
_WEB_OF_SCIENCE_TABLE = re.compile(r"PT\t(?:\w\w\t)*TI\t")
_TAGGED = re.compile(
    r"\s*(?:FN [^\r\n]*[\r\n]+VR 1\.0|PMID- \d+\s+[A-Z]+ *- |TY  - [A-Z]+\s+\w\w  -)"
)


@dataclass(frozen=True)
class Format:
    read: Reader
    # Documents are read from folders; tables are read when they are asked for.
    is_table: bool = False
    # Parsed by native code or slowly, and so in a process of its own.
    isolated: bool = False
    most_bytes: int = limits.FILE_BYTES


def _decoding(read: Callable[[str, Options], Part]) -> Reader:
    """A reader of bytes from a reader of text."""

    def reader(data: bytes, options: Options) -> Part:
        notes: list[str] = []
        text = content.text_of(data, options.encoding, notes=notes)
        part = read(text, replace(options, byte_order_mark=data.startswith(codecs.BOM_UTF8)))
        part.notes.extend(notes)
        return part

    return reader


def _csv(text: str, options: Options) -> Part:
    return delimited.read_table(unfenced(text), options, ",")


def _tsv(text: str, options: Options) -> Part:
    return delimited.read_table(unfenced(text), options, "\t")


def _json(text: str, options: Options) -> Part:
    return json_tables.read_table(unfenced(text), options)


def _text(text: str, options: Options) -> Part:
    return _citations_in(text, options) or document(text)


def _tagged(text: str, options: Options) -> Part:
    from purport.files import tagged_citations

    return tagged_citations.read_records(text, options)


def _citations_in(text: str, options: Options) -> Part | None:
    """The records, where a database has exported them under the name of a text file."""
    if _WEB_OF_SCIENCE_TABLE.match(text):
        return delimited.read_table(text, options, "\t")
    return _tagged(text, options) if _TAGGED.match(text) else None


def _table_in(text: str, options: Options) -> Part | None:
    if part := _citations_in(text, options):
        return part
    if re.match(r'\s*(\[\s*)?\{\s*"', text):
        with suppress(InputError):
            return json_tables.read_table(text, options)
    return delimited.plain_table(text, options)


def _table_or_lines(text: str, options: Options) -> Part:
    text = unfenced(text, is_table=False)
    table = None if options.lines else _table_in(text, options)
    return table or delimited.read_lines(text)


def _table_or_text(text: str, options: Options) -> Part:
    return _table_in(unfenced(text, is_table=False), options) or document(text)


def _late(module: str, function: str) -> Reader:
    """A reader whose module, and so whose library, is imported when it is first called."""
    return lambda data, options: getattr(import_module(f"purport.files.{module}"), function)(
        data, options
    )


FORMATS = {
    "csv": Format(_decoding(_csv), is_table=True),
    "tsv": Format(_decoding(_tsv), is_table=True),
    "json": Format(_decoding(_json), is_table=True),
    "citations": Format(_decoding(_tagged), is_table=True),
    "BibTeX": Format(_late("bibtex", "read_entries"), is_table=True, isolated=True),
    "text": Format(_decoding(_text), most_bytes=_TEXT_BYTES),
    "workbook": Format(_late("workbooks", "read_table"), is_table=True, isolated=True),
    "Parquet": Format(_late("parquet", "read_table"), is_table=True, isolated=True),
    "Markdown": Format(_late("markup", "read_markdown"), isolated=True, most_bytes=_TEXT_BYTES),
    "HTML": Format(_late("markup", "read_html"), isolated=True, most_bytes=_PAGE_BYTES),
    "XML": Format(_late("markup", "read_search_results"), isolated=True),
    "PDF": Format(_late("pdf", "read_pdf"), isolated=True),
    "Word": Format(_late("word", "read_docx"), isolated=True),
    "mail": Format(_late("email_messages", "read_message"), isolated=True, most_bytes=_PAGE_BYTES),
    "mailbox": Format(_late("email_messages", "read_mailbox"), isolated=True),
    "table or lines": Format(_decoding(_table_or_lines), is_table=True),
    "table or text": Format(_decoding(_table_or_text)),
}
EXTENSIONS = {
    extension: name
    for name, extensions in {
        "csv": "csv",
        "tsv": "tsv tab",
        "json": "json jsonl ndjson",
        "text": "txt text rst",
        "workbook": "xlsx xlsm xlsb xls ods",
        "Parquet": "parquet",
        "citations": "ris nbib ciw",
        "BibTeX": "bib bibtex",
        "Markdown": "md markdown",
        "HTML": "html htm xhtml",
        "XML": "xml",
        "PDF": "pdf",
        "Word": "docx",
        "mail": "eml",
        "mailbox": "mbox",
    }.items()
    for extension in extensions.split()
}


def extension(path: Path) -> str:
    """The extension in lower case, without its dot, stray spaces or a closing .gz."""
    name = path.name.lower().strip().removesuffix(".gz")
    return Path(name).suffix[1:].strip()


def format_of(path: Path) -> str:
    """The name of the file's format. A file with no extension, or a number for one, is text."""
    found = extension(path)
    if found.startswith("purport"):
        raise OwnOutputError("It is a saved collection, not documents. Open it as a collection.")
    if not found or found.isdigit():
        return "text"
    if found not in EXTENSIONS:
        raise InputError(
            f"Purport does not read .{printable(found)} files. "
            f"Save it as one of: {', '.join(EXTENSIONS)}."
        )
    return EXTENSIONS[found]


def read_file(path: Path, name: str, options: Options) -> Part:
    """One file in the named format, read in this process."""
    kind = FORMATS[name]
    with explained():
        return kind.read(content.load(path, kind.most_bytes), options)


@contextmanager
def explained() -> Iterator[None]:
    """Turn the system's refusals into errors that say what to do."""
    try:
        yield
    except FileNotFoundError:
        raise InputError(
            "There is no such file or folder. Check the path, and put quotes round one with spaces."
        ) from None
    except OSError as error:
        raise InputError(
            f"It cannot be read: {error.strerror or error}. Check its path and permissions."
        ) from error
    except MemoryError:
        raise limits.out_of_memory() from None


@contextmanager
def naming(path: object) -> Iterator[None]:
    """Put the file's name before any error about it."""
    try:
        yield
    except InputError as error:
        problem = f"{printable(str(path))}: {error.problem}"
        raise type(error)(problem, error.advice, error.option) from error.__cause__
