"""The LaTeX in a citation as plain text, by pylatexenc."""

import re

from pylatexenc import latex2text, latexwalker
from pylatexenc.latex2text import EnvironmentTextSpec, MacroTextSpec
from pylatexenc.macrospec import MacroSpec

_STYLES = ("bf", "em", "it", "rm", "sc", "sf", "sl", "tt", "left", "right", "relax")
_SIGNS = {"textless": "<", "textgreater": ">", "textbar": "|", "textunderscore": "_"}
# pylatexenc has no text for those, and would drop what these enclose.
_ENCLOSING = ("mbox", "textsf", "texttt", "textmd", "textup", "keywords", "citetext")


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
_BARE = re.compile(r"\\.|([%&#])|(?<![\w.,}])(~)")
# A dollar sign beside a digit starts a formula only if the next one follows with no word or space
# before it, and no digit after it. Otherwise it belongs to a price.
_DOLLARS = re.compile(
    r"\\.|\$\$|(?<!\d)\$(?!\s*\d)(?:\\.|[^$\\])+\$"
    r"|\$(?:\\.|(?!\s[^\W\d]{2})[^$\\])+(?<![\s/–-])\$(?!\d)|(\$)"
)


def plain_text(latex: str) -> str:
    if "\\" not in latex and "$" not in latex:
        return latex.replace("{", "").replace("}", "")
    marked = _DOLLARS.sub(_escaped, _BARE.sub(_escaped, _MACRO.sub(_kept, latex)))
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
