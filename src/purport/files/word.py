"""Word documents, read by python-docx."""

import io
from typing import Any

import docx
from lxml import etree

from purport.files import content
from purport.files.parts import Options, Part, document

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# Word keeps a second copy of each text box for older versions, and of text that was moved.
_COPIES = (
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
    f"{_WORD}moveFrom",
)
_MARKS = {
    f"{_WORD}p": "\n\n",
    f"{_WORD}br": "\n",
    f"{_WORD}cr": "\n",
    f"{_WORD}tab": " ",
    f"{_WORD}noBreakHyphen": "-",
}


def read_docx(data: bytes, options: Options) -> Part:
    """The body: paragraphs, tables and text boxes, as they read with tracked changes accepted."""
    if content.is_locked_office_file(data):
        raise content.locked()
    content.check_zip(data)
    opened = docx.Document(io.BytesIO(data))
    body = opened.element.body
    _drop_hidden(body, opened.styles.element)
    etree.strip_elements(body, *_COPIES, f"{_WORD}pPr")
    pieces = (_MARKS.get(node.tag) or node.text or "" for node in body.iter(f"{_WORD}t", *_MARKS))
    return document("\n\n".join(filter(None, map(str.strip, "".join(pieces).split("\n\n")))))


def _drop_hidden(body: Any, styles: Any) -> None:
    """Empty each run that is hidden: by itself, or else by its style or its paragraph's."""
    by_id = {style.styleId: style for style in styles.style_lst}

    def hides(node: Any) -> bool | None:
        vanish = node.find(f"{_WORD}rPr/{_WORD}vanish")
        return None if vanish is None else vanish.val

    def style_hides(id: str | None) -> bool:
        seen = set()
        while id in by_id and id not in seen:
            seen.add(id)
            if (hidden := hides(by_id[id])) is not None:
                return hidden
            id = by_id[id].basedOn_val
        return False

    hiding = set(filter(style_hides, by_id))
    for run in list(body.iter(f"{_WORD}r")):
        hidden = hides(run)
        if hidden is None and hiding:
            paragraphs = run.iterancestors(f"{_WORD}p")
            hidden = run.style in hiding or next(paragraphs, run).style in hiding
        if hidden:
            run.clear()
