"""Mail, one message (eml) or many (mbox), read by the standard library's email package."""

import codecs
import email
import email.policy
import re
from email.message import EmailMessage
from typing import Any

from purport.errors import InputError
from purport.files import content, limits
from purport.files.parts import TEXT, Options, Part
from purport.files.table import Table
from purport.files.values import Value

_HEADERS = ("subject", "from", "to", "date")
# A message starts at a "From " line that a header follows. Mail programs do not all escape such a
# line in a body, which is told from it by having no time stamp.
_FROM_LINE = rb"^From %s.*\n(?=[!-9;-~]+:)"
_TIME_STAMP = (
    rb".{0,300}\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? +(?:\w{3} +\d+|\d+ \w{3} \d{4}) +\d+:\d\d"
)
_STAMPED_START = re.compile(_FROM_LINE % _TIME_STAMP, re.MULTILINE)
_BARE_START = re.compile(_FROM_LINE % b"", re.MULTILINE)
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)


def read_message(data: bytes, options: Options) -> Part:
    return _part([_with_line_feeds(data)], options)


def read_mailbox(data: bytes, options: Options) -> Part:
    data = _with_line_feeds(data)
    before, *messages = (_STAMPED_START if _STAMPED_START.match(data) else _BARE_START).split(data)
    if before.strip():
        raise InputError(
            'It is not an mbox file, which starts with a "From " line. Export it again.'
        )
    return _part([_ESCAPED_FROM.sub(rb"\1", message) for message in messages], options)


def _with_line_feeds(data: bytes) -> bytes:
    data = data.removeprefix(codecs.BOM_UTF8).lstrip()
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _part(messages: list[bytes], options: Options) -> Part:
    rows, notes = [], list[str]()
    for number, data in enumerate(messages, 1):
        message = email.message_from_bytes(data, policy=email.policy.default)
        if not message.keys():
            raise InputError("It is not mail: it has no headers. Check its extension.")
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
        return str(message.policy.header_fetch_parse(name, raw))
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
    if part.get_content_type() not in ("text/plain", "text/html"):
        return ""
    declared = content.declared_encoding(part.get_content_charset())
    text = content.decode(part.get_payload(decode=True), options.encoding, declared, notes)
    if part.get_content_subtype() == "html":
        from purport.files.markup import html_text

        text = html_text(text)
    return text.strip()
