"""SVG elements in which text stays text, and a whole picture of them."""

import re
from collections.abc import Iterable
from html import escape

# XML has no way to write these characters.
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_FONTS = "Inter, 'Segoe UI', Helvetica, Arial, sans-serif"


def shape(tag: str, tip: str | None = None, **attributes: object) -> str:
    """`tip` is its tooltip. An attribute's `_` is written as `-`."""
    return _element(tag, "" if tip is None else _element("title", _escaped(tip)), **attributes)


def text(x: float, y: float, words: str, anchor: str = "start", **attributes: object) -> str:
    return _element("text", _escaped(words), x=x, y=y, text_anchor=anchor, **attributes)


def picture(title: str, width: int, height: int, parts: Iterable[str]) -> str:
    """The file's text: these elements on white."""
    ground = shape("rect", width="100%", height="100%", fill="white")
    inside = "\n".join(["", _element("title", _escaped(title)), ground, *parts, ""])
    size = {"width": width, "height": height, "viewBox": f"0 0 {width} {height}"}
    style = {"font_family": _FONTS, "font_size": 13, "fill": "#222"}
    root = _element("svg", inside, xmlns="http://www.w3.org/2000/svg", role="img", **size, **style)
    return root + "\n"


def _element(tag: str, markup: str, **attributes: object) -> str:
    named = (f' {name.replace("_", "-")}="{_escaped(each)}"' for name, each in attributes.items())
    return f"<{tag}{''.join(named)}>{markup}</{tag}>"


def _escaped(value: object) -> str:
    written = f"{round(value, 2):g}" if isinstance(value, float) else str(value)
    return escape(_NOT_XML.sub("", written))
