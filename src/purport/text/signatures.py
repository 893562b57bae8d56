"""Find the body of one message, between its greeting and its signature or footer."""

import re
from itertools import pairwise, takewhile

from purport.text import formulas
from purport.text.lines import Line, filled

# A greeting stands within these first lines, since a subject or a banner may come before it.
OPENING_LINES = 3
# A signature with its legal notice has at most these many lines and characters.
SIGNATURE_LINES = 20
SIGNATURE_CHARACTERS = 1200
# With no sign-off to announce it, it has at most these many lines, of this width.
BARE_SIGNATURE_LINES = 7
SIGNATURE_WIDTH = 100

_LINE = re.compile(r"\S.*")
_RULE = re.compile(r"[-_=*~#—–]{2,}+")
_CONNECTIVES = frozenset({"of", "at", "and", "for", "the", "de", "und", "et", "y"})


def is_all_body(text: str) -> bool:
    """A quick test that most texts pass, and none that `body` would cut."""
    reach = max(len(text) - SIGNATURE_CHARACTERS, 0)
    if formulas.FOOTER.match(text) or formulas.INLINE_CLOSING.search(text, reach):
        return False
    if "\n" not in text:
        return not formulas.GREETING.match(text)
    head = _LINE.findall(text, 0, SIGNATURE_CHARACTERS)[:OPENING_LINES]
    if formulas.ADDRESSEE.match(text) or any(map(formulas.GREETING.match, head)):
        return False
    return not any(map(_may_close, _LINE.findall(text, max(text.find("\n"), reach))))


def body(lines: list[Line]) -> list[Line]:
    """The lines without the greeting, the signature and the footers."""
    opening = lines[:OPENING_LINES]
    ungreeted = _without_greetings(opening)
    lines = ungreeted + lines[OPENING_LINES:]
    if lines and formulas.FOOTER.match(lines[0].text):
        lines = lines[1:]
    if not lines:
        return []
    reach = lines[-1].end - SIGNATURE_CHARACTERS
    first = max(len(lines) - SIGNATURE_LINES, 0)
    while lines[first].end < reach:
        first += 1
    tail = [part for line in lines[first:] for part in _parts(line, reach)]
    for at in range(0 if first else 1, len(tail)):
        if tail[at].start >= reach and _opens_signature(tail, at, ungreeted != opening):
            lines = lines[:first] + tail[:at] + _postscript(tail[at:])
            break
    while lines and _RULE.fullmatch(lines[-1].text):
        lines.pop()
    return lines


def _without_greetings(lines: list[Line]) -> list[Line]:
    if (
        len(lines) > 1
        and formulas.ADDRESSEE.fullmatch(lines[0].text)
        and _is_sentence(lines[1].text)
    ):
        lines = lines[1:]
    kept: list[Line] = []
    for line in lines:
        runs_on = kept and line.text[0].islower() and not line.spaced
        for _ in range(0 if runs_on else 3):  # "Hello! Dear team, I hope you are well."
            if greeting := formulas.GREETING.match(line.text):
                line = line.after(greeting.end())
        kept += filled([line])
    return kept


def _parts(line: Line, reach: int) -> list[Line]:
    """The line, cut where a closing may start within it."""
    found = formulas.INLINE_CLOSING.finditer(line.text, max(reach - line.start, 0))
    if not (cuts := [cut.start() for cut in found]):
        return [line]
    return filled(line.before(end).after(at) for at, end in pairwise([0, *cuts, len(line.text)]))


def _postscript(signature: list[Line]) -> list[Line]:
    kept, inside = [], False
    for line in signature:
        inside = bool(formulas.POSTSCRIPT.match(line.text)) or (inside and not line.spaced)
        kept += [line] * inside
    return kept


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


def _opens_signature(lines: list[Line], at: int, greeted: bool) -> bool:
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
    words = line.rstrip(".!").split()
    small = sum(word.isalpha() and word.islower() and word not in _CONNECTIVES for word in words)
    return bool(formulas.CLAUSE.search(line)) or small > (1 if line.endswith((".", "!")) else 6)
