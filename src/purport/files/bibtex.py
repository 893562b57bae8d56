"""BibTeX and BibLaTeX. All of a file is an entry, a definition or a comment, or else an error."""

import re
from collections.abc import Iterator

from pylatexenc import latex2text, latexwalker
from pylatexenc.latex2text import EnvironmentTextSpec, MacroTextSpec
from pylatexenc.macrospec import MacroSpec

from purport.errors import InputError
from purport.files import citations, content, limits
from purport.files.parts import Options, Part

# Addresses and paths, in which a backslash or a tilde is no LaTeX.
_VERBATIM = ("url", "doi", "file", "eprint")

# Text between entries is a comment, unless it holds a field, whose entry would be lost.
_OUTSIDE = re.compile(r'%.*|(?<!\w)@\s*(?P<type>[\w-]+)\s*(?P<open>[{(])|(?P<field>=\s*[{"])')
_SPACE = re.compile(r"(?:\s+|%.*)*")
# Databases put spaces and brackets in keys, and spaces in names and bare values.
_KEY = re.compile(r"(?>(?:[^,=\n{}()]|\{[^,{}]*\}|\([^,()]*\))*)(?=\s*[,})])")
_AFTER_KEY = re.compile(r"\s*(?:[,})]|[^\s=]+\s*=)")
_NAME = re.compile(r'[^=,{}"@%\n]+')
_BARE = re.compile(r'(?:[^\s,#{}()"]|\([^,()]*\)|[ \t]+(?=\w))*')
# A value that runs into the next entry has lost its end.
_MARKS = r'[{}")]|^[ \t]*@\s*\w+\s*(?P<entry>[{(])\s*+[^\s,{}]*\s*,'
# Reference managers take \{ and \" for text. BibTeX itself does not, as in {C:\papers\}.
_DIALECTS = [re.compile(each, re.MULTILINE) for each in (rf"\\.|{_MARKS}", _MARKS)]
_CLOSING = {"{": "}", "(": ")", '"': '"'}

_STYLES = ("bf", "em", "it", "rm", "sc", "sf", "sl", "tt", "left", "right", "relax")
_SIGNS = {"textless": "<", "textgreater": ">", "textbar": "|", "textunderscore": "_"}
# pylatexenc has no text for those, and would drop what these enclose.
_ENCLOSING = ("mbox", "textsf", "texttt", "textmd", "textup", "keywords", "citetext")


class _SyntaxError(Exception):
    pass


def read_entries(data: bytes, options: Options) -> Part:
    notes: list[str] = []
    text = content.text_of(data, options.encoding, notes=notes)
    parser = _Parser(text.replace("\r\n", "\n").replace("\r", "\n"))
    part = citations.to_part(_row(kind, key, fields) for kind, key, fields in parser.entries())
    part.notes.extend(notes)
    return part


def _row(kind: str, key: str, fields: list[tuple[str, str]]) -> dict[str, str]:
    values = {"citation_key": [key], "entry_type": [kind]}
    for name, value in fields:
        value = " ".join(value.split())
        values.setdefault(name, []).append(value if name in _VERBATIM else plain_text(value))
    row = {name: "; ".join(filter(None, own)) for name, own in values.items()}
    if row.get("subtitle"):
        row["title"] = ": ".join(filter(None, (row.get("title"), row["subtitle"])))
    return row


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0
        self.marks = _DIALECTS[0]
        self.strings: dict[str, str] = {}
        self.expanded = 0

    def entries(self) -> Iterator[tuple[str, str, list[tuple[str, str]]]]:
        """The type, key and fields of each. Keys and fields may repeat."""
        while found := _OUTSIDE.search(self.text, self.at):
            self.at = found.end()
            if found["field"]:
                raise InputError(
                    f"Line {self._line(found):,} has a field that is in no entry. Check the @ and "
                    "the braces above it, or make it a comment with %."
                )
            if found["type"]:
                kind = found["type"].lower()
                key, fields = self._block(kind, found)
                if kind == "string":
                    self.strings.update(fields)
                elif kind not in ("comment", "preamble"):
                    yield kind, key, fields

    def _block(self, kind: str, start: re.Match[str]) -> tuple[str, list[tuple[str, str]]]:
        closing = _CLOSING[start["open"]]
        for marks in _DIALECTS[-1:] if kind == "comment" else _DIALECTS:
            self.at, self.marks = start.end(), marks
            try:
                if kind == "comment":
                    return self._enclosed(closing, is_comment=True), []
                key = self._value() if kind == "preamble" else self._match(_KEY)
                if _AFTER_KEY.match(self.text, self.at):
                    return key.strip(), list(self._fields(closing))
            except _SyntaxError:
                continue
        raise InputError(
            f"The entry at line {self._line(start):,} is not valid BibTeX. Check its braces and "
            "commas, or export it again."
        )

    def _fields(self, closing: str) -> Iterator[tuple[str, str]]:
        while not self._take(closing):
            if not self._take(","):
                name = self._match(_NAME).strip().lower()
                if not (name and self._take("=")):
                    raise _SyntaxError
                yield name, self._value()

    def _value(self) -> str:
        pieces: list[str] = []
        while not pieces or self._take("#"):
            if opening := self._take("{") or self._take('"'):
                pieces.append(self._enclosed(_CLOSING[opening]))
            else:
                bare = self._match(_BARE)
                pieces.append(self.strings.get(bare.lower(), bare))
                self.expanded += len(pieces[-1])
                limits.check_expansion(len(self.text), self.expanded)
        return "".join(pieces)

    def _enclosed(self, closing: str, is_comment: bool = False) -> str:
        """The text up to the closing mark that stands in no further braces."""
        start, depth = self.at, 0
        for mark in self.marks.finditer(self.text, start):
            if mark[0] == closing and not depth:
                self.at = mark.end()
                return self.text[start : mark.start()]
            depth += (mark[0] == "{" or mark["entry"] == "{") - (mark[0] == "}")
            if depth < 0 or (mark["entry"] and not is_comment):
                break
        raise _SyntaxError

    def _take(self, sign: str) -> str:
        """The sign if it comes next, and else nothing."""
        self._match(_SPACE)
        taken = sign if self.text.startswith(sign, self.at) else ""
        self.at += len(taken)
        return taken

    def _match(self, pattern: re.Pattern[str]) -> str:
        """The next text of that pattern, after any spaces and comments, or nothing."""
        for each in (_SPACE, pattern):
            found = each.match(self.text, self.at)
            self.at = found.end() if found else self.at
        return found[0] if found else ""

    def _line(self, found: re.Match[str]) -> int:
        return self.text.count("\n", 0, found.start()) + 1


def _verbatim(node: latexwalker.LatexNode) -> str:
    return str(node.nodeargd.verbatim_text)


_PARSED = latexwalker.get_default_latex_context_db()
# It has a text for these, but does not parse their arguments.
_PARSED.add_context_category("exports", [MacroSpec(name, "{{") for name in ("href", "textfrac")])
_WRITTEN = latex2text.get_default_latex_context_db()
_WRITTEN.add_context_category(
    "exports",
    macros=[
        *(MacroTextSpec(name, sign) for name, sign in _SIGNS.items()),
        *(MacroTextSpec(name, discard=False) for name in _ENCLOSING),
        MacroTextSpec("verb", _verbatim),
    ],
    environments=[EnvironmentTextSpec("verbatim", _verbatim)],
    prepend=True,
)
_LATEX = latex2text.LatexNodes2Text(_WRITTEN)

_MACRO = re.compile(r"\\\\|\\([A-Za-z]+)(?=(\{[^}])?)")
# Databases leave these bare, and LaTeX would read a comment, a table's column or a space.
_UNESCAPED = re.compile(r"\\.|([%&#])|(?<![\w.,}])(~)")
# A dollar sign beside a digit starts a formula only if the next one follows with no word or space
# before it, and no digit after it. Otherwise it belongs to a price.
_DOLLARS = re.compile(
    r"\\.|\$\$|(?<!\d)\$(?!\s*\d)(?:\\.|[^$\\])+\$"
    r"|\$(?:\\.|(?!\s[^\W\d]{2})[^$\\])+(?<![\s/–-])\$(?!\d)|(\$)"
)


def plain_text(latex: str) -> str:
    if "\\" not in latex and "$" not in latex:
        return latex.replace("{", "").replace("}", "")
    marked = _DOLLARS.sub(_escaped, _UNESCAPED.sub(_escaped, _MACRO.sub(_kept, latex)))
    try:
        text = _LATEX.latex_to_text(marked, latex_context=_PARSED)
    except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
        return latex  # pylatexenc fails on some macros that lack their arguments.
    return " ".join(text.split())


def _kept(macro: re.Match[str]) -> str:
    """pylatexenc leaves out a macro that it does not know, which may be a word or a name."""
    known = not macro[1] or macro[1] in _STYLES or _WRITTEN.get_macro_spec(macro[1])
    return macro[0] if known or macro[2] else macro[1]


def _escaped(found: re.Match[str]) -> str:
    if not found.lastindex:
        return found[0]
    return r"\textasciitilde{}" if found[0] == "~" else rf"\{found[0]}"
