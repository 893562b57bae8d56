"""A file's bytes, within the limits, and its text."""

import codecs
import gzip
import io
import re
import zlib
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from purport.errors import InputError, counted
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
_NON_ASCII = re.compile(rb"[\x80-\xff]+")
# In an older encoding a word's bytes are valid UTF-8 only by chance, and far less often than this.
UTF8_SHARE = 0.2
SAMPLE_WORDS = 100_000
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
    """The encoding that the bytes are in. A `declared` one stands for all the older ones."""
    if declared and data.isascii():
        return declared
    if _is_plain_utf8(data):
        utf8 = "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"
        return "cp1252" if data.isascii() else utf8  # for a mail's encoded parts
    import chardet

    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=_UNICODE if declared else [*_UNICODE, *_OLDER],
        prefer_superset=True,
        compat_names=False,
        no_match_encoding=None,
    )
    # It names none for text with many controls, such as a coloured log.
    encoding = found["encoding"] or declared or "utf-8"
    # It rules UTF-8 out for one bad byte, and any other choice would garble all the rest.
    guessed = not (declared or encoding.startswith("utf") or data.isascii())
    return "utf-8" if guessed and _has_utf8(data) else encoding


def _is_plain_utf8(data: bytes) -> bool:
    """Most files are, and need no detector. UTF-16 has NULs, and ISO 2022 has escapes."""
    try:
        return b"\0" not in data and b"\x1b" not in data and (data.isascii() or bool(data.decode()))
    except UnicodeError:
        return False


def _has_utf8(data: bytes) -> bool:
    runs = [run[0] for run in islice(_NON_ASCII.finditer(data), SAMPLE_WORDS)]
    valid = sum("\ufffd" not in run.decode(errors="replace") for run in runs)
    return valid > 0 and valid >= UTF8_SHARE * len(runs)


def decode(
    data: bytes,
    named: str | None = None,
    declared: str | None = None,
    notes: list[str] | None = None,
) -> str:
    """The text, without its byte-order mark. What was assumed or marked is added to `notes`.

    A byte that does not fit is an error, unless the user `named` the encoding.
    """
    encoding = named or encoding_of(data, declared)
    notes = [] if notes is None else notes
    try:
        text = data.decode(encoding)
    except UnicodeError as error:
        before = data[: getattr(error, "start", 0)].decode(encoding, "ignore")
        line = max(before.count("\n"), before.count("\r")) + 1
        if not named:
            raise InputError(
                f"Line {line:,} is not text in {encoding.removesuffix('-sig')}. Check the file's "
                "extension, or mend the line and save it as UTF-8.",
                "Or name the encoding with `encoding=`, which marks each byte that does not fit.",
                "encoding",
            ) from None
        text = data.decode(encoding, "replace")
        marks = counted(text.count("\ufffd"), "character")
        notes.append(f"Line {line:,} is not all {encoding}. The file has {marks} marked \ufffd.")
    if not (named or declared or encoding.startswith("utf") or text.isascii()):
        notes.append(f"It was read as {encoding}. If letters are wrong, pass `encoding=`.")
    return text.removeprefix("\ufeff")


def is_binary(text: str) -> bool:
    head = text[:4096]
    # UTF-16 read byte by byte is half NULs, and random bytes are 7% such controls.
    wide = head.count("\0") > max(8, len(head) // 3)
    return wide or len(_CONTROLS.findall(head)) > max(64, len(head) // 20)


def text_of(
    data: bytes,
    named: str | None = None,
    declared: str | None = None,
    notes: list[str] | None = None,
) -> str:
    """As `decode`, for a file that should hold nothing but text."""
    text = decode(data, named, declared, notes)
    if is_binary(text):
        raise InputError(
            "It holds binary data, not text. Check its extension.",
            "Or name its encoding with `encoding=` (utf-16-le, if it is UTF-16 with no byte-order "
            "mark).",
            "encoding",
        )
    limits.check_lines(max(text.count("\n"), text.count("\r")))
    return text


def declared_encoding(label: str | None) -> str | None:
    """The older encoding that a page or message says it has. Unicode shows itself in the bytes."""
    try:
        name = check_encoding(label or "utf-8")
    except InputError:
        return None
    # As in browsers, a label stands for the larger encoding that is usually meant.
    supersets = {"iso8859-1": "cp1252", "gb2312": "gb18030", "gbk": "gb18030", "euc_kr": "cp949"}
    return None if name in _UNICODE else supersets.get(name, name)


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
