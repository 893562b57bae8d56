"""Where the messages of an mbox file start.

RFC 4155 starts one at each "From " line, but mail programs do not all escape such a line in a body.
So the less a line looks like a separator, the more headers of mail must follow it.
"""

import re

from purport.errors import InputError

# The usual headers come this early, even after signatures and the marks of spam filters.
HEADER_BYTES = 8192

HEADER = re.compile(rb"[!-9;-~]+:")
_HEADERS = re.compile(rb"(?:[!-9;-~]+:.*\n?(?:[ \t].*\n?)*)*")
_USUAL_HEADER = re.compile(
    rb"^(from|to|subject|date|message-id|received|return-path|mime-version|content-type):",
    re.IGNORECASE | re.MULTILINE,
)
# Files that were joined may have no line end between them. A separator may be repeated, escaped.
_FROM_LINE = re.compile(rb"(?<![ \t>])(From(?:[ \t].*)?)$\n?(?:>+From .*\n)*", re.MULTILINE)
_STAMPED = re.compile(
    rb"From\s.{0,300}\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? +(?:\w{3} +\d+|\d+ \w{3} \d{4}) +"
    rb"\d+:\d\d(:\d\d[\d A-Z+:()-]*$)?"
)
_SENDER_ALONE = re.compile(rb"From(?:\s+(?:-|[^\s@]*@\S*))?\s*$")
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)


def messages(data: bytes) -> list[tuple[int, bytes]]:
    """The number of each message's first line, and its bytes. Lines end in a line feed."""
    lines = _FROM_LINE.finditer(data)
    first = next(lines, None)
    if data[: first.start() if first else None].strip():
        raise InputError(
            'It is not an mbox file, which starts with a "From " line. Export it again.'
        )
    if first is None:
        return []
    stamps = bool(_STAMPED.match(first[1]))
    starts = [first, *(each for each in lines if _is_separator(each, stamps))]
    found, line = [], data.count(b"\n", 0, first.start()) + 1
    for start, end in zip(starts, [*(each.start() for each in starts[1:]), len(data)], strict=True):
        message = data[start.end() : end].lstrip(b"\n").removesuffix(b"\xef\xbb\xbf")
        found.append((line, _ESCAPED_FROM.sub(rb"\1", message)))
        line += data.count(b"\n", start.start(), end)
    return found


def holds_message(text: bytes) -> bool:
    return len(set(_USUAL_HEADER.findall(text))) >= 2


def _is_separator(line: re.Match[bytes], stamps: bool) -> bool:
    """`stamps` is whether the file's first separator has a time stamp."""
    data, stamp = line.string, _STAMPED.match(line[1])
    starts_line = data[line.start() - 1] == ord("\n")
    if not (starts_line or stamp):
        return False
    following = _HEADERS.match(data, line.end(), line.end() + HEADER_BYTES)
    headers = following[0] if following else b""
    if not starts_line:
        return holds_message(headers)
    if stamp:
        return bool(stamp[1] or headers)
    if _SENDER_ALONE.match(line[1]) or not stamps:
        return bool(_USUAL_HEADER.search(headers))
    return holds_message(headers)
