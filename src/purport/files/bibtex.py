"""BibTeX, read by bibtexparser, with its LaTeX made plain by pylatexenc."""

import re
from typing import cast

import bibtexparser
from bibtexparser.middlewares import RemoveEnclosingMiddleware, ResolveStringReferencesMiddleware
from bibtexparser.model import DuplicateBlockKeyBlock, DuplicateFieldKeyBlock, Entry
from pylatexenc import latex2text

from purport.errors import InputError
from purport.files import citations, content
from purport.files.parts import Options, Part

# Addresses and paths, in which a backslash or a tilde is no LaTeX.
_VERBATIM = ("url", "doi", "file", "eprint")
# Databases leave these bare, and LaTeX would read a comment, a table's column or a formula.
_BARE = re.compile(r"(?<!\\)[%&#]|(?<!\\)\$(?=\s*\d[^$]*(?:\$\s*\d|$))")
_MACRO = re.compile(r"\\\\|\\([A-Za-z]+)(?=(\{[^}])?)")
_STYLES = ("bf", "em", "it", "rm", "sc", "sf", "sl", "tt", "left", "right", "relax")
_CONTEXT = latex2text.get_default_latex_context_db()
_SIGNS = {"textless": "<", "textgreater": ">", "textbar": "|", "textunderscore": "_"}
# pylatexenc has no text for those, and would drop what these enclose.
_ENCLOSING = ("mbox", "textsf", "texttt", "textmd", "textup")
_CONTEXT.add_context_category(
    "exports",
    macros=[
        *(latex2text.MacroTextSpec(name, sign) for name, sign in _SIGNS.items()),
        *(latex2text.MacroTextSpec(name, discard=False) for name in _ENCLOSING),
    ],
    prepend=True,
)
_LATEX = latex2text.LatexNodes2Text(_CONTEXT)


def read_entries(data: bytes, options: Options) -> Part:
    notes: list[str] = []
    text = content.text_of(data, options.encoding, notes=notes)
    entries = []
    for block in bibtexparser.parse_string(text, parse_stack=[]).blocks:
        # Exports often repeat a key or a field, and the entry is whole all the same.
        while isinstance(block, DuplicateBlockKeyBlock | DuplicateFieldKeyBlock):
            block = cast(Entry, block.ignore_error_block)
        if isinstance(block, bibtexparser.model.ParsingFailedBlock):
            raise InputError(
                f"The entry at line {(block.start_line or 0) + 1} is not valid BibTeX. Check its "
                "braces and commas, or export it again."
            )
        entries.append(block)
    part = citations.to_part(map(_row, _resolved(entries)))
    part.notes.extend(notes)
    return part


def _resolved(blocks: list[bibtexparser.model.Block]) -> list[Entry]:
    """The entries, with @string names replaced and the quotes or braces round values removed."""
    entries = [block for block in blocks if isinstance(block, Entry)]
    strings = {block.key: block for block in blocks if isinstance(block, bibtexparser.model.String)}
    keys = [entry.key for entry in entries]
    for number, entry in enumerate(entries):
        entry.key = str(number)  # a library takes each key once
    library = bibtexparser.Library([*strings.values(), *entries])
    for middleware in (ResolveStringReferencesMiddleware, RemoveEnclosingMiddleware):
        library = middleware(allow_inplace_modification=True).transform(library)
    for entry, key in zip(entries, keys, strict=True):
        entry.key = key
    return entries


def _row(entry: Entry) -> dict[str, str]:
    row = {"citation_key": entry.key, "entry_type": entry.entry_type}
    for field in entry.fields:
        name = field.key.lower()
        value = " ".join(str(field.value).split())
        value = value if name in _VERBATIM else _plain(value)
        row[name] = f"{row[name]}; {value}" if name in row else value
    return row


def _plain(latex: str) -> str:
    if "\\" not in latex:
        return latex.replace("{", "").replace("}", "")

    def kept(macro: re.Match[str]) -> str:
        # pylatexenc leaves out a macro that it does not know, which may be a word or a name.
        known = not macro[1] or macro[1] in _STYLES or _CONTEXT.get_macro_spec(macro[1])
        return macro[0] if known or macro[2] else macro[1]

    marked = _BARE.sub(r"\\\g<0>", _MACRO.sub(kept, latex))
    return " ".join(_LATEX.latex_to_text(marked).split())
