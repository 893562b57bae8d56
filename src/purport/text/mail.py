"""Find the lines of a mail that its writer said: no greeting, signature, footer or old thread."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from purport.text import formulas
from purport.text.edits import Replacement

# A greeting stands within these first lines, since a subject or a banner may come before it.
OPENING_LINES = 3
# A signature with its legal notice has at most these many lines and characters.
SIGNATURE_LINES = 20
SIGNATURE_CHARACTERS = 1200
# With no sign-off to announce it, it has at most these many lines, of this width.
BARE_SIGNATURE_LINES = 7
SIGNATURE_WIDTH = 100
# Forwards of forwards are opened this many times, which keeps the time linear.
DEEPEST = 6

_LINE = re.compile(r"\S.*")
_QUOTED = re.compile(r"^[^\S\n]*+\|?>", re.MULTILINE)
_NO_QUOTE = re.compile(r">(?:>> |=| ?[$€£]?\d)")
_RULE = re.compile(r"[-_=*~#—–]{2,}+")
_WORD = re.compile(r"[^\W\d_]+")
_LONG_WORD = re.compile(r"\b[^\W\d_]{5}")
MODE = "inline"


class _Line(NamedTuple):
    """A line that is not blank, or a part of one, without the space around it."""

    start: int
    text: str
    spaced: bool = False
    """Whether a blank line stands above it."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def after(self, count: int) -> "_Line":
        rest = self.text[count:].lstrip()
        return _Line(self.end - len(rest), rest, self.spaced and not count)

    def before(self, count: int) -> "_Line":
        return _Line(self.start, self.text[:count].rstrip(), self.spaced)


def wrapping(text: str) -> list[Replacement]:
    """What stands between the lines that the writer said. Nothing, if they said nothing else."""
    if _is_plain(text):
        return []
    lines = list(_lines(text))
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


def _is_plain(text: str) -> bool:
    """A quick test that most texts pass, and none that has a wrapping."""
    if (
        _has_thread_cue(text)
        or formulas.FOOTER.match(text)
        or (">" in text and _QUOTED.search(text))
    ):
        return False
    if "\n" not in text:
        return not (formulas.GREETING.match(text) or _has_inline_closing(text))
    head = _LINE.findall(text, 0, 1000)[:OPENING_LINES]
    if not head or formulas.ADDRESSEE.match(head[0]) or any(map(formulas.GREETING.match, head)):
        return False
    tail = _LINE.findall(text, max(text.find("\n"), len(text) - SIGNATURE_CHARACTERS))
    return not (any(map(_may_close, tail)) or _has_inline_closing(text))


def _has_thread_cue(text: str) -> bool:
    return any(map(text.__contains__, formulas.THREAD_CUES))


def _has_inline_closing(text: str) -> bool:
    return bool(formulas.INLINE_CLOSING.search(text, max(len(text) - SIGNATURE_CHARACTERS, 0)))


def _may_close(line: str) -> bool:
    """Whether a signature or a footer could start with this line."""
    if line[0].islower() and len(line) > SIGNATURE_WIDTH // 2:
        return False
    if formulas.SIGN_OFF.match(line) or formulas.FOOTER.match(line):
        return True
    line = line.rstrip()
    return len(line) <= SIGNATURE_WIDTH and bool(
        line == "—"
        or _RULE.fullmatch(line)
        or formulas.DASHED_NAME.match(line)
        or formulas.FULL_NAME.match(line)
    )


def _lines(text: str) -> Iterator[_Line]:
    start, spaced = 0, False
    for line in text.split("\n"):
        if stripped := line.strip():
            yield _Line(start + line.index(stripped[0]), stripped, spaced)
        start, spaced = start + len(line) + 1, not stripped


def _is_quote_gap(gap: str) -> bool:
    return gap.count("\n") == 1 and not gap.strip("\n\t >|")


def _said(lines: list[_Line], depth: int) -> list[_Line]:
    """The newest message, and earlier ones while it only points at them or forwards them."""
    said: list[_Line] = []
    forwards = bool(lines and formulas.FORWARD_SUBJECT.match(lines[0].text))
    has_subject = False
    for number, (forwarded, message) in enumerate(_messages(lines)):
        if has_subject and not forwarded and not (forwards and number == 1):
            break
        own = _own(message, depth, forwarded or forwards)
        if not has_subject and _has_subject(own):
            said, has_subject = [], True
        said += own
    return said


def _has_subject(lines: list[_Line]) -> bool:
    words = (word[0].lower() for line in lines for word in _WORD.finditer(line.text))
    return not formulas.POINTING_WORDS.issuperset(words)


def _messages(lines: list[_Line]) -> Iterator[tuple[bool, list[_Line]]]:
    """A thread's messages without their headers, the newest first, and which are forwarded."""
    # Quoted lines are masked: a thread within them is read only if they are.
    text = "\n".join(">" * len(line.text) if line.text[0] == ">" else line.text for line in lines)
    if not _has_thread_cue(text):
        yield False, lines
        return
    markers = (each for each in formulas.THREAD.finditer(text) if _opens_message(each))
    marker, offset = next(markers, None), 0
    message: list[_Line] = []
    forwarded = in_header = is_reply = False
    for line in lines:
        shift, offset = line.start - offset, offset + len(line.text) + 1
        while marker and marker.start() + shift < line.end:
            message += filter(
                _is_filled, [line.before(max(marker.start() + shift - line.start, 0))]
            )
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
                message += filter(_is_filled, [line.after(subject.end())])
        elif line.text:
            message.append(line)
            in_header = False
    yield forwarded, message


def _is_filled(line: _Line) -> bool:
    return bool(line.text)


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


def _own(lines: list[_Line], depth: int, forwarded: bool) -> list[_Line]:
    """One message's own lines, with the quotes that it cites or answers point by point."""
    quoted, introducing = _quotes(lines)
    own = _body(
        [line for line in lines if line.start not in quoted and line.start not in introducing]
    )
    if not quoted:
        return own
    if depth and ((forwarded and not own) or not _has_subject(own)):
        inner = _said(list(filter(_is_filled, quoted.values())), depth - 1)
        return inner if _has_subject(inner) else own or inner
    if not own or MODE == "none":
        return own
    answered = [
        line for at, line in quoted.items() if own[0].start < at < own[-1].start and line.text
    ]
    if answered and MODE != "inline":
        below = own if MODE == "any" else [line for line in own if line.start > answered[0].start]
        if _long_words(below).isdisjoint(_long_words(answered)):
            return own
    return sorted(own + answered)


def _long_words(lines: list[_Line]) -> set[str]:
    return set(_LONG_WORD.findall(" ".join(line.text for line in lines).lower()))


def _quotes(lines: list[_Line]) -> tuple[dict[int, _Line], set[int]]:
    """By their starts, the quoted lines less one mark, and the lines that say who wrote them."""
    quoted: dict[int, _Line] = {}
    introducing: set[int] = set()
    above: list[_Line] = []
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


def _body(lines: list[_Line]) -> list[_Line]:
    """Without the greeting, the signature and the footers."""
    opening, greeted = [], False
    for line in lines[:OPENING_LINES]:
        if not opening and formulas.ADDRESSEE.fullmatch(line.text):
            greeted = True
            continue
        for _ in range(3):  # "Hello! Dear team, I hope you are well."
            if (greeting := formulas.GREETING.match(line.text)) and not (
                opening and line.text[0].islower() and not line.spaced
            ):
                line, greeted = line.after(greeting.end()), True
        opening += filter(_is_filled, [line])
    lines = opening + lines[OPENING_LINES:]
    if len(lines) > 1 and formulas.FOOTER.match(lines[0].text):
        lines = lines[1:]
    if not lines:
        return []
    reach = lines[-1].end - SIGNATURE_CHARACTERS
    first = max(len(lines) - SIGNATURE_LINES, 0)
    while lines[first].end < reach:
        first += 1
    tail = [part for line in lines[first:] for part in _parts(line, reach)]
    for at in range(not first, len(tail)):
        if tail[at].start >= reach and _opens_signature(tail, at, greeted):
            postscript = [line for line in tail[at:] if formulas.POSTSCRIPT.match(line.text)]
            lines = lines[:first] + tail[:at] + postscript
            break
    while lines and _RULE.fullmatch(lines[-1].text):
        lines.pop()
    if len(lines) == 1 and formulas.FOOTER.match(lines[0].text):
        return []
    return lines


def _parts(line: _Line, reach: int) -> Iterator[_Line]:
    """The line, cut where a closing may start within it."""
    cuts = formulas.INLINE_CLOSING.finditer(line.text, max(reach - line.start, 0))
    for start, end in pairwise([0, *(cut.start() for cut in cuts), len(line.text)]):
        yield from filter(_is_filled, [line.before(end).after(start)])


def _opens_signature(lines: list[_Line], at: int, greeted: bool) -> bool:
    line, below = lines[at].text, lines[at + 1 :]
    if not _may_close(line):
        return False
    if line in ("--", "—") or formulas.FOOTER.match(line):
        return line != "—" or not (below and _is_sentence(below[0].text))
    if sign_off := formulas.SIGN_OFF.match(line):
        name = line[sign_off.end() :] or (below[0].text if below else "")
        return not _is_sentence(name) and not (name[:1].islower() and name.count(" ") > 1)
    above = lines[at - 1].text if at else ":"
    if len(below) >= BARE_SIGNATURE_LINES or above.endswith(":"):
        return False
    dashed = formulas.DASHED_NAME.match(line)
    block = list(takewhile(lambda each: not formulas.FOOTER.match(each.text), lines[at:]))
    listed = dashed and above.startswith(line[0])
    if listed or _is_sentence(" ".join(each.text for each in block)):
        return False
    known = dashed or greeted or any(formulas.CONTACT.search(each.text) for each in block)
    known = known or formulas.NAME_AND_POST.fullmatch("\n".join(each.text for each in block))
    return bool(known and (lines[at].spaced or above[-1] in ".!?"))


def _is_sentence(line: str) -> bool:
    """Whether the line says something, as a name, an address or a set phrase does not."""
    if formulas.FOOTER.match(line) or formulas.POSTSCRIPT.match(line):
        return False
    sign_off = formulas.SIGN_OFF.match(line)
    line = line[sign_off.end() :] if sign_off else line
    small = sum(word.isalpha() and word.islower() for word in line.split())
    return bool(formulas.CLAUSE.search(line)) or small > (3 if line.endswith(".") else 7)
