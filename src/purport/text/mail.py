"""Find the lines of a mail that its writer said: no greeting, signature, footer or old thread."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from purport.text import formulas
from purport.text.edits import Replacement
from purport.text.lines import Line, filled, lines_of
from purport.text.signatures import body, is_all_body

# Forwards of forwards are opened this many times, which keeps the time linear.
DEEPEST = 6

_QUOTED = re.compile(r"^[^\S\n]*+\|?>", re.MULTILINE)
_NO_QUOTE = re.compile(r">(?:>> |=| ?[$€£]?\d)")
_WORD = re.compile(r"[^\W\d_]+")


def wrapping(text: str) -> list[Replacement]:
    """What stands between the lines that the writer said. Nothing, if they said nothing else."""
    if not (_has_thread_cue(text) or (">" in text and _QUOTED.search(text))) and is_all_body(text):
        return []
    lines = list(lines_of(text))
    said = _said(lines, DEEPEST)
    if said == lines or not any(_WORD.search(line.text) for line in said):
        return []
    gaps = [
        Replacement(above.end, below.start, "\n" if _is_quote_gap(gap) else "\n\n")
        for above, below in pairwise(said)
        if (gap := text[above.end : below.start]).strip()
    ]
    ends = Replacement(0, said[0].start), Replacement(said[-1].end, len(text))
    return [edit for edit in (ends[0], *gaps, ends[1]) if edit.start < edit.end]


def _has_thread_cue(text: str) -> bool:
    return any(map(text.__contains__, formulas.THREAD_CUES))


def _is_quote_gap(gap: str) -> bool:
    return gap.count("\n") == 1 and not gap.strip("\n\t >|")


def _said(lines: list[Line], depth: int) -> list[Line]:
    """The newest message, and earlier ones while it only points at them or forwards them."""
    said: list[Line] = []
    forwards = bool(lines and formulas.FORWARD_SUBJECT.match(lines[0].text))
    has_subject = False
    for number, (forwarded, message) in enumerate(_messages(lines)):
        if has_subject and not forwarded and not (forwards and number == 1):
            break
        own = _own(message, depth)
        if not has_subject and _has_subject(own):
            said, has_subject = [], True
        said += own
    return said


def _has_subject(lines: list[Line]) -> bool:
    words = (word[0].lower() for line in lines for word in _WORD.finditer(line.text))
    return not formulas.POINTING_WORDS.issuperset(words)


def _messages(lines: list[Line]) -> Iterator[tuple[bool, list[Line]]]:
    """A thread's messages without their headers, the newest first, and which are forwarded."""
    # Quoted lines are masked: a thread within them is read only if they are.
    text = "\n".join(">" * len(line.text) if line.text[0] == ">" else line.text for line in lines)
    if not _has_thread_cue(text):
        yield False, lines
        return
    markers = (each for each in _markers(text) if _opens_message(each))
    marker, offset = next(markers, None), 0
    message: list[Line] = []
    forwarded = in_header = is_reply = False
    for line in lines:
        shift, offset = line.start - offset, offset + len(line.text) + 1
        while marker and marker.start() + shift < line.end:
            message += filled([line.before(max(marker.start() + shift - line.start, 0))])
            if message:
                yield forwarded, message
                message, forwarded, is_reply = [], False, True
            forwarded |= bool(marker["forward"] or marker["forwarded"]) or _is_pasted(marker)
            is_reply, in_header = is_reply or not marker["header"], True
            reach = marker.start() if marker["header"] else marker.end()
            line = line.after(max(reach + shift - line.start, 0))
            if marker.end() >= offset:
                break
            marker = next(markers, None)
        if in_header and formulas.HEADER.match(line.text):
            subject = formulas.SUBJECT.search(line.text)
            # A mail's own subject is read. So is one that a lost line break joins to the body.
            if subject and (not is_reply or subject.start()):
                message += filled([line.after(subject.end())])
        elif line.text:
            message.append(line)
            in_header = False
    yield forwarded, message


def _markers(text: str) -> Iterator[re.Match[str]]:
    """`THREAD.finditer`, which tries only the places where a marker could start."""
    end = 0
    for place in formulas.BEFORE_THREAD.finditer(f"\n{text}"):
        if place.start() >= end and (marker := formulas.THREAD.match(text, place.start())):
            yield marker
            end = marker.end()


def _is_pasted(marker: re.Match[str]) -> bool:
    """Whether a header is that of a mail which the writer pasted in, not of one they answer."""
    text, start = marker.string, marker.start()
    if not marker["header"]:
        return False
    below = text[start : start + 400]
    return bool(formulas.RAW_HEADER.search(below)) or (
        0 < start < 400 and f"Subject: {text[:start]}" in below and "\nSent:" not in below
    )


def _opens_message(marker: re.Match[str]) -> bool:
    """Not "On 3 May the bank wrote:" in a complaint, nor "From: Leeds To: York"."""
    below = marker.string[marker.end() : marker.end() + 400]
    if marker["dated"]:
        quotes = below.startswith("\n>")
        return not quotes and (below.startswith(" >") or bool(formulas.STAMP.search(marker[0])))
    if marker["header"]:
        return bool(formulas.SUBJECT.search(below) or re.search(r"\w@\w|\nSent:", below))
    return True


def _own(lines: list[Line], depth: int) -> list[Line]:
    """One message's own lines, with the quotes that it cites or answers point by point."""
    quoted, introducing = _quotes(lines)
    own = body(
        [line for line in lines if line.start not in quoted and line.start not in introducing]
    )
    if not quoted:
        return own
    if depth and not _has_subject(own):
        inner = _said(filled(quoted.values()), depth - 1)
        return inner if _has_subject(inner) else own or inner
    if not own:
        return []
    inside = (line for at, line in quoted.items() if own[0].start < at < own[-1].start)
    merged = sorted([*own, *filled(inside)])
    # Under a lone quote there may be just a footer, unless a reply's subject is what is above it.
    said = set(own)
    turns = sum(is_own for is_own, _ in groupby(merged, said.__contains__))
    return merged if turns > 2 or formulas.REPLY_SUBJECT.match(own[0].text) else own


def _quotes(lines: list[Line]) -> tuple[dict[int, Line], set[int]]:
    """By their starts, the quoted lines less one mark, and the lines that say who wrote them."""
    quoted: dict[int, Line] = {}
    introducing: set[int] = set()
    above: list[Line] = []
    for marked, group in groupby(lines, lambda line: line.text.startswith((">", "|>"))):
        run = list(group)
        if not marked:
            above = run[-2:]
            continue
        last = above[-1].text if above else ""
        if formulas.ATTRIBUTION.search(last[-200:]) and len(last) <= 200:
            wrapped = formulas.THREAD.match("\n".join(line.text for line in above))
            whole = wrapped and wrapped["dated"]
            introducing.update(line.start for line in (above if whole else above[-1:]))
        elif last.endswith(":") or all(_NO_QUOTE.match(line.text) for line in run):
            continue  # "I get this error:", a Python prompt, or "> 50%"
        quoted |= {line.start: line.after(line.text.index(">") + 1) for line in run}
    return quoted, introducing
