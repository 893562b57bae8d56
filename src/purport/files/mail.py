"""Mail, one message (eml) or many (mbox), read by the standard library's email package."""

import codecs
import email
import email.policy
import re
from email.message import EmailMessage

from purport.errors import InputError
from purport.files import content, limits
from purport.files.parts import TEXT, Options, Part
from purport.files.table import Table
from purport.files.values import Value

_HEADERS = ("subject", "from", "to", "date")
# A message starts at a "From " line that a header follows; mail programs do not all escape others.
_MESSAGE_START = re.compile(rb"^From .*\n(?=[!-9;-~]+:)", re.MULTILINE)
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)


def read_message(data: bytes, options: Options) -> Part:
    return _part([_with_line_feeds(data)], options)


def read_mailbox(data: bytes, options: Options) -> Part:
    before, *messages = _MESSAGE_START.split(_with_line_feeds(data))
    if before.strip():
        raise InputError(
            'It is not an mbox file, which starts with a "From " line. Export it again.'
        )
    return _part([_ESCAPED_FROM.sub(rb"\1", message) for message in messages], options)


def _with_line_feeds(data: bytes) -> bytes:
    data = data.removeprefix(codecs.BOM_UTF8).lstrip()
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _part(messages: list[bytes], options: Options) -> Part:
    rows, notes = [], dict[str, None]()
    for data in messages:
        message = email.message_from_bytes(data, policy=email.policy.default)
        if not message.keys():
            raise InputError("It is not mail: it has no headers. Check its extension.")
        row: dict[str, Value] = {name: _header(message, name) for name in _HEADERS}
        try:
            row[TEXT] = _body(message, options)
        except InputError as error:
            if len(messages) == 1:
                raise
            row[TEXT] = None
            notes[f"A message's body was left out, and its row is kept. {error}"] = None
        rows.append(row)
        if any(part.get_filename() for part in message.walk()):
            notes["Attachments are not read. Save them to a folder to include them."] = None
    return Part(Table.from_rows(rows), list(notes), ("subject", TEXT))


def _header(message: EmailMessage, name: str) -> str | None:
    try:
        value = message[name]
    except (AttributeError, IndexError, TypeError, ValueError):  # an address too odd to parse
        value = next(raw for key, raw in message.raw_items() if key.lower() == name)
    return None if value is None else str(value)


def _body(message: EmailMessage, options: Options) -> str:
    """The plain body, or the HTML one where the plain one is missing or empty."""
    for kind in ("plain", "html"):
        part = message.get_body((kind,))
        if part is None:
            continue
        data = part.get_payload(decode=True)
        assert isinstance(data, bytes)
        charset = options.encoding or content.declared_encoding(part.get_content_charset())
        text = content.decode(data, charset)
        if kind == "html":
            from purport.files.markup import html_text

            text = html_text(text)
        limits.check_document(len(text))
        if text.strip():
            return text.strip()
    return ""
