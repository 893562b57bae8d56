"""A file's bytes, within the limits, and its text."""

import codecs
import gzip
import io
import re
import zlib
from pathlib import Path
from typing import BinaryIO

from purport.errors import InputError
from purport.files import limits

_GZIP_MAGIC = b"\x1f\x8b"
ZIP_MAGIC = b"PK"
OFFICE_MAGIC = b"\xd0\xcf\x11\xe0"
_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32"]
# What Windows, Unix, the Mac and DOS have saved text in. With Latin-9 or the rarer DOS code pages
# among them, a "½" or "®" in English text from Windows would be misread.
_OLDER = (
    "cp874 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258 iso8859-1 iso8859-2 "
    "iso8859-5 iso8859-6 iso8859-7 iso8859-8 iso8859-9 iso8859-13 koi8-r koi8-u mac-roman "
    "mac-cyrillic cp850 cp866 cp932 euc-jp iso2022-jp gb18030 cp949 cp950"
).split()
_CONTROLS = re.compile(r"[\x00-\x06\x0e-\x19]")


def load(path: Path, limit: int = limits.FILE_BYTES) -> bytes:
    """The file's bytes, unpacked if it is gzipped."""
    limits.check_file_size(path.stat().st_size, limit)
    with path.open("rb") as stream:
        return drain(stream, limit)


def drain(stream: BinaryIO, limit: int = limits.FILE_BYTES) -> bytes:
    """All of a stream, which may be a pipe of unknown length, unpacked if it is gzipped."""
    whole = io.BytesIO()
    while block := stream.read(limits.MB):
        whole.write(block)
        limits.check_file_size(whole.tell(), limit)
    data = whole.getvalue()
    return _gunzip(data, limit) if data.startswith(_GZIP_MAGIC) else data


def _gunzip(data: bytes, limit: int) -> bytes:
    packed, whole = io.BytesIO(data), io.BytesIO()
    try:
        with gzip.GzipFile(fileobj=packed) as stream:
            while block := stream.read(limits.MB):
                whole.write(block)
                # Measured against what has been read so far, so a large bomb is caught early.
                limits.check_expansion(packed.tell(), whole.tell())
                limits.check_file_size(whole.tell(), limit)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError("The gzip file is damaged or cut short. Get a fresh copy.") from error
    return whole.getvalue()


def encoding_of(data: bytes, declared: str | None = None) -> str:
    """The encoding that the bytes are in. A page's `declared` one stands for all the older ones."""
    import chardet

    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=[*_UNICODE, *([declared] if declared else _OLDER)],
        prefer_superset=True,
        compat_names=False,
        no_match_encoding=None,
    )
    # It names none for text with many controls, such as a coloured log.
    return found["encoding"] or "utf-8"


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text, without its byte-order mark."""
    encoding = encoding or encoding_of(data)
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeError:
        raise InputError(
            f"It is not text in {encoding}. Check its extension, save it as UTF-8, or name its "
            "encoding with --encoding."
        ) from None


def is_binary(text: str) -> bool:
    head = text[:4096]
    # UTF-16 read byte by byte is half NULs, and random bytes are 7% such controls.
    wide = head.count("\0") > max(8, len(head) // 3)
    return wide or len(_CONTROLS.findall(head)) > max(64, len(head) // 20)


def text_of(data: bytes, encoding: str | None = None) -> str:
    """The text in a file that should hold nothing else."""
    text = decode(data, encoding)
    if is_binary(text):
        raise InputError(
            "It holds binary data, not text. Check its extension, or name its encoding with "
            "--encoding (utf-16-le, if it is UTF-16 with no byte-order mark)."
        )
    limits.check_lines(max(text.count("\n"), text.count("\r")))
    return text


def declared_encoding(label: str | None) -> str | None:
    """The encoding that a page or message says it has, unless `decode` reads that unaided."""
    try:
        name = check_encoding(label or "utf-8")
    except InputError:
        return None
    # Labels for the usual encodings are often wrong, and browsers read Latin-1 as Windows-1252.
    if name in ("ascii", "utf-8", "utf-16", "iso8859-1", "cp1252"):
        return None
    return "gb18030" if name in ("gb2312", "gbk") else name


def check_zip(data: bytes) -> None:
    """Refuse an Office file whose parts would expand too far, before any is unpacked."""
    import zipfile

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        limits.check_expansion(len(data), sum(item.file_size for item in archive.infolist()))


def is_locked_office_file(data: bytes) -> bool:
    return data.startswith(OFFICE_MAGIC) and "EncryptedPackage".encode("utf-16-le") in data


def locked() -> InputError:
    return InputError("It is locked with a password. Save a copy without one.")


def check_encoding(name: str) -> str:
    """Python's own name for an encoding."""
    try:
        "".encode(name)
        return codecs.lookup(name).name.removesuffix("-sig")
    except (LookupError, ValueError):
        raise InputError(
            f"There is no encoding {name!r}. Try one such as utf-8, utf-16-le, cp1251 or shift_jis."
        ) from None
