"""Read files, dicts and data frames as one `Vocabulary`. That of files is compiled only once."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from io import StringIO
from pathlib import Path
from typing import Any, cast

from xxhash import xxh3_128, xxh3_128_digest

from purport import files
from purport._runtime.checkpoint import folder
from purport._runtime.serialise import pack, unpack
from purport.errors import InputError, LimitError, PurportError
from purport.files import content, formats, limits
from purport.vocabulary import obo, table
from purport.vocabulary.terms import Entry, Vocabulary, compiled

MOST_TERMS = 2_000_000
# The compiled vocabularies that the cache holds: those used last.
CACHED = 8
# A change to how files are read or compiled raises this.
VERSION = b"3"

_GIVEN = "that you passed"
_RDF = {"owl", "owx", "ofn", "omn", "rdf", "rdfs", "skos", "xml", "ttl", "n3", "nt"}
# OWL's functional and Manchester syntaxes.
_NOT_RDF = re.compile(rb"^(Prefix|Ontology)[(:]", re.MULTILINE)
_XML = re.compile(rb"(\xef\xbb\xbf)?\s*<(\?xml|!|[\w:-]+\s)|\xff\xfe<|\xfe\xff\x00<")


# A file, or the terms of a dict or a data frame.
_Source = Path | list[Entry]


def read(given: object) -> Vocabulary:
    """The terms of one file, dict or data frame, or of several."""
    sources = list(map(_source, given if isinstance(given, list | tuple) else [given]))
    if not any(isinstance(each, Path) for each in sources):
        return compiled(_entries(sources))
    cached = folder() / "vocabularies" / _digest(sources)
    with suppress(OSError):
        data = cached.read_bytes()
        if data[:16] == xxh3_128_digest(data[16:]):
            cached.touch()
            return cast(Vocabulary, unpack(data[16:]))
    vocabulary = compiled(_entries(sources))
    with suppress(OSError, PurportError):  # A cache that cannot be written only costs time.
        cached.parent.mkdir(parents=True, exist_ok=True)
        with files.replacing(cached) as draft:
            draft.write_bytes(xxh3_128_digest(data := pack(vocabulary)) + data)
        for old in sorted(cached.parent.iterdir(), key=os.path.getmtime)[:-CACHED]:
            old.unlink()
    return vocabulary


def _source(given: Any) -> _Source:
    if isinstance(given, str | os.PathLike):
        return Path(given).expanduser()
    if not isinstance(given, Mapping) and not (
        hasattr(given, "columns") and hasattr(given, "to_dict")
    ):
        raise InputError("`vocabulary` is a path, a dict or a data frame, or a list of those.")
    try:
        rows = table.of_mapping(given) if isinstance(given, Mapping) else table.of_frame(given)
        return list(table.entries(rows))
    except ValueError as error:
        raise _unreadable(_GIVEN, error) from error


def _digest(sources: list[_Source]) -> str:
    digest = xxh3_128(VERSION)
    for path in sources:
        if isinstance(path, list):
            digest.update(ascii(path).encode())
            continue
        try:
            with path.open("rb") as file:
                limits.check_file_size(size := path.stat().st_size)
                digest.update(f"{path.suffixes} {size}".encode())
                while block := file.read(limits.MB):
                    digest.update(block)
        except (OSError, LimitError) as error:
            raise _unreadable(path, getattr(error, "strerror", error)) from error
    return digest.hexdigest()


def _entries(sources: list[_Source]) -> Iterator[Entry]:
    total = 0
    for source in sources:
        before, path = total, _GIVEN if isinstance(source, list) else source
        try:
            own = source if isinstance(source, list) else _of_file(source)
            for total, entry in enumerate(own, before + 1):
                _check_size(total, path)
                yield entry
        except InputError as error:
            # Its advice is about options for the documents, such as --encoding.
            raise type(error)(error.problem) from error.__cause__
        except ValueError as error:
            raise _unreadable(path, error) from error
        if total == before:
            raise _unreadable(path, "it holds no term, SKOS concept or OWL class")


def _check_size(terms: int, path: Path | str) -> None:
    if terms > MOST_TERMS:
        raise LimitError(
            f"A vocabulary has at most {MOST_TERMS:,} terms, and the vocabulary {path} goes past "
            "that. Give the branch of it that you need."
        )


def _of_file(path: Path) -> Iterable[Entry]:
    if (extension := formats.extension(path)) not in ("obo", *_RDF):
        if extension not in formats.EXTENSIONS:
            raise ValueError("its name must end as a table's does, or in .obo, .owl, .rdf or .ttl")
        rows = table.read(path)
        _check_size(len(rows), path)
        return table.entries(rows)
    with formats.naming(path), formats.explained():
        data = content.load(path)
    _check_size(data.count(b"\n[Term]"), path)
    with formats.naming(path):
        if extension == "obo":
            return obo.entries(StringIO(content.text_of(data), newline=None))
        if not (is_xml := _XML.match(data)):
            data = content.text_of(data).replace("\r\n", "\n").replace("\r", "\n").encode()
    from purport.vocabulary import rdf

    if _NOT_RDF.search(data, 0, 4096):
        raise ValueError(rdf.OTHER_SYNTAX)
    return rdf.entries(data, "xml" if is_xml else "turtle")


def _unreadable(path: Path | str, cause: object) -> InputError:
    return InputError(f"Cannot read the vocabulary {path}: {str(cause).rstrip('.')}.")
