"""Mail, one message (eml) or many (mbox), read by the standard library's email package."""

import codecs
import email
import email.policy
from email.message import EmailMessage
from typing import Any

from purport.errors import InputError
from purport.files import content, limits, mbox
from purport.files.parts import TEXT, Options, Part
from purport.files.table import Table
from purport.files.values import Value

_HEADERS = ("subject", "from", "to", "date")
_SIGNATURE_LINE = "-- "


def read_message(data: bytes, options: Options) -> Part:
    data = _with_line_feeds(data)
    if data.lstrip().startswith(b"From "):
        return _part(mbox.messages(data), options)
    if not mbox.HEADER.match(data := data.lstrip()):
        raise InputError("It is not mail: it has no headers. Check its extension.")
    return _part([(1, data)], options)


def read_mailbox(data: bytes, options: Options) -> Part:
    return _part(mbox.messages(_with_line_feeds(data)), options)


def _with_line_feeds(data: bytes) -> bytes:
    return data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _part(messages: list[tuple[int, bytes]], options: Options) -> Part:
    """`messages` has the number of each one's first line, and its bytes."""
    rows, notes = [], list[str]()
    for number, (line, data) in enumerate(messages, 1):
        message = email.message_from_bytes(data, policy=email.policy.default)
        # What follows a message's last part is never shown, so a message there would be lost.
        epilogue = f"\n{message.epilogue}".encode(errors="replace")
        if b"\nFrom:" in epilogue and mbox.holds_message(epilogue):
            raise InputError(
                f"The message at line {line:,} runs into another. Put a line such as "
                '"From - Thu Jan  1 00:00:00 1970" before the second one\'s headers.'
            )
        row: dict[str, Value] = {name: _header(message, name, data, options) for name in _HEADERS}
        try:
            row[TEXT] = _body(message, options, notes)
            limits.check_document(len(str(row[TEXT])))
        except InputError as error:
            if len(messages) == 1:
                raise
            row[TEXT] = None
            notes.append(f"The body of message {number:,} was left out. {error}")
        rows.append(row)
        if any(part.get_filename() for part in message.walk()):
            notes.append("Attachments are not read. Save them to a folder to include them.")
    return Part(Table.from_rows(rows), list(dict.fromkeys(notes)), ("subject", TEXT))


def _header(message: EmailMessage, name: str, data: bytes, options: Options) -> str | None:
    raw = next((raw for key, raw in message.raw_items() if key.lower() == name), None)
    if raw is None:
        return None
    if not raw.isascii():
        # Bytes that the sender did not encode are in the body's charset.
        declared = content.declared_encoding(next(filter(None, message.get_charsets()), None))
        bare = raw.encode("ascii", "surrogateescape")
        usual = declared or content.encoding_of(data)
        raw = bare.decode(options.encoding or content.encoding_of(bare, usual), "replace")
    try:
        return str(message.policy.header_fetch_parse(name, raw)).strip()
    except (AttributeError, IndexError, TypeError, ValueError):  # an address too odd to parse
        return raw


def _body(part: Any, options: Options, notes: list[str]) -> str:
    """Every part of text that a mail program shows. Of alternatives, the plain one comes first."""
    if part.is_multipart():
        # A forwarded message is often attached, and is then all that the sender has to say.
        shown = [each for each in part.get_payload() if not each.is_attachment()]
        forwarded = [
            each for each in part.get_payload() if each.get_content_maintype() == "message"
        ]
        if part.get_content_subtype() == "alternative":
            shown.sort(key=lambda each: each.get_content_type() != "text/plain")
            return next(filter(None, (_body(each, options, notes) for each in shown)), "")
        for parts in (shown, forwarded):
            if texts := [text for each in parts if (text := _body(each, options, notes))]:
                return "\n\n".join(texts)
        return ""
    # A multipart whose boundary never comes has its text as it is.
    kind = part.get_content_type()
    if kind not in ("text/plain", "text/html") and not kind.startswith("multipart/"):
        return ""
    declared = content.declared_encoding(part.get_content_charset())
    text = content.decode(part.get_payload(decode=True), options.encoding, declared, notes)
    if part.get_content_subtype() == "html":
        from purport.files.markup import html_text

        text = html_text(text)
    elif str(part.get_param("format")).lower() == "flowed":
        text = _unflowed(text, str(part.get_param("delsp")).lower() == "yes")
    return text.strip()


def _unflowed(text: str, delete_space: bool) -> str:
    """RFC 3676: a line that ends in a space goes on in the next, if that is quoted as deeply."""
    pieces: list[str] = []
    open_depth = None
    for line in text.replace("\r\n", "\n").split("\n"):
        depth = len(line) - len(line.lstrip(">"))
        line = line[depth:].removeprefix(" ")
        if depth != open_depth or line == _SIGNATURE_LINE:
            pieces.append("\n" + ">" * depth + " " * bool(depth and line))
        flows = line.endswith(" ") and line != _SIGNATURE_LINE
        pieces.append(line[:-1] if flows and delete_space else line)
        open_depth = depth if flows else None
    return "".join(pieces)
