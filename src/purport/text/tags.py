"""Tell HTML from text that is about HTML, and take its tags and character references out.

A parser would give no offsets, and would read `List<String>` as an element.
"""

import html
import re

from purport.text.edits import Replacement

_PARAGRAPHS = "p h1 h2 h3 h4 h5 h6 table ul ol dl pre hr blockquote"
_LINES = (
    "br div li tr dt dd html body section article header footer main nav aside center address "
    "figure figcaption caption form"
)
_CELLS = "td th img button label input select option textarea iframe video svg path"
_INLINE = (
    "a b i u s em strong span font small big sub sup code tt kbd mark abbr cite q del ins strike "
    "wbr nobr time meta link base tbody thead tfoot col colgroup picture source !doctype ?xml"
)
_BREAKS = {
    name: gap
    for names, gap in ((_PARAGRAPHS, "\n\n"), (_LINES, "\n"), (_CELLS, " "), (_INLINE, ""))
    for name in names.split()
}

_VOID = frozenset({"", "br", "hr", "img", "wbr"})

_TAG = re.compile(r"<(/?)([A-Za-z!?\[][\w:-]*+)(?![@.])([^<>]*+)>")
# An unclosed comment or element takes the rest of the text, so no stretch is read twice.
_PIECE = re.compile(
    r"<!--.*?(?:-->|\Z)|<(style|script|title|xml)\b[^<>]*+>.*?(?:</\1\s*+>|\Z)|</?head>"
    rf"|{_TAG.pattern}|\n",
    re.IGNORECASE | re.DOTALL,
)
# What only markup has. A question names a tag between spaces: "Why is <br> ignored?"
_SIGN = re.compile(
    r"<(?:(?<=[^ (\"'`]<)br ?/?>|(?<=[.,!?:] <)br ?/?>|br ?/?>(?![ ,.?)\"'`])"
    r"|!doctype html[^<>]*+>\s*+<"
    r"|(?<![^\n]<)(?:p|div|html|body|span|font)\b[^<>]*+>(?! [a-z])|img [^<>]*+>\s*+\Z)",
    re.IGNORECASE,
)
_HIDDEN = re.compile(r"display: ?none", re.IGNORECASE)
_SIGNATURE = re.compile(r"(?:class|id)=[\"']?[\w -]{0,40}signature(?!_prefix)", re.IGNORECASE)
_REFERENCE = re.compile(r"&(?:amp;)?(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});")
_NAMED_SPACE = re.compile(r"(?<=[a-z] )&nbsp;(?= [a-z]|\?)")


def is_html(text: str) -> bool:
    """Whether an element is closed around some content, or a tag stands as only markup would."""
    if "<" not in text:
        return False
    opened: dict[str, int] = {}
    for tag in _TAG.finditer(text):
        name = tag[2].lower()
        if not tag[1]:
            opened[name] = tag.end()
            continue
        known = name in opened and (name in _BREAKS or name == "style")
        # "What goes between <p> and </p>?" names two tags.
        if known and not text.startswith((tag[0], " and <", " or <"), opened.pop(name)):
            return True
    return bool(_SIGN.search(text))


def tags(text: str) -> list[Replacement]:
    """HTML as plain mail would write it: a block is a line, and a blockquote's lines have `>`."""
    if not is_html(text):
        return []
    closed = {tag[2].lower() for tag in _TAG.finditer(text) if tag[1]}
    edits: list[Replacement] = []
    quotes, hidden = 0, ("", 0)
    for piece in _PIECE.finditer(text):
        closes, name, attributes = piece[2], (piece[3] or "").lower(), piece[4]
        gap = _BREAKS.get(name, "\n" if piece[0] == "\n" else "")
        if name and not (name in _BREAKS or name in closed or ":" in name or name[0] == "!"):
            continue
        if name not in closed and name not in _VOID and _is_named(text, piece):
            continue
        if name == "blockquote":
            quotes = max(0, quotes + (-1 if closes else 1))
        elif name and closes and name == hidden[0]:
            edits[hidden[1] :] = [Replacement(edits[hidden[1]].start, piece.start())]
            hidden = ("", 0)
        elif attributes and name in closed and not hidden[0] and _HIDDEN.search(attributes):
            hidden = (name, len(edits))
        elif attributes and _SIGNATURE.search(attributes):
            gap = "\n--\n"
        edits.append(Replacement(*piece.span(), gap.replace("\n", "\n> ") if quotes else gap))
    return edits


def _is_named(text: str, tag: re.Match[str]) -> bool:
    """Whether the tag stands in its sentence as a word does."""
    return text.endswith(" ", 0, tag.start()) and text.startswith((" ", "?", ",", "."), tag.end())


def references(text: str) -> list[Replacement]:
    """Each character reference as its character, also where it was escaped twice."""
    if "&" not in text:
        return []
    return [
        Replacement(*found.span(), new.replace("\xa0", " ").replace("\r", "").replace("\u200c", ""))
        for found in _REFERENCE.finditer(text)
        if len(new := html.unescape(f"&{found[1]};")) <= 2
        and not _NAMED_SPACE.match(text, found.start())
    ]
