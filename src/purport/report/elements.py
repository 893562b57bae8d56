"""HTML in which text stays text, and a page that holds all it needs."""

import json
import re
from base64 import b64encode
from hashlib import sha256
from html import escape
from importlib.resources import files

_SCRIPTS = ("dom", "lists", "charts", "time", "heat", "dots", "map", "pictures", "report")
_STYLES = ("base.css", "charts.css", "report.css")
_IMPORT = re.compile(r"^import .*\n", re.MULTILINE)


class Html(str):
    """Markup. Any other string is escaped on its way into an element."""


def element(tag: str, *children: object, **attributes: object) -> Html:
    """An attribute's `_` is written as `-`, or left out at the end, as in `class_`.

    A child or an attribute that is None is left out.
    """
    named = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{_escaped(value)}"'
        for name, value in attributes.items()
        if value is not None
    )
    given = (child for child in children if child is not None)
    inside = "".join(child if isinstance(child, Html) else _escaped(child) for child in given)
    return Html(f"<{tag}{named}>{inside}</{tag}>")


def figure(chart: str, data: object = None) -> Html:
    """A place for report.js to draw a chart."""
    return element("div", data_chart=chart, data_data=None if data is None else _json(data))


def titled(title: str, chart: Html, level: str = "h2") -> Html:
    """A chart under a heading, beside which report.js puts the buttons that save it."""
    heading = element("div", element(level, title, dir="auto"), class_="caption")
    return element("div", heading, chart, class_="figure")


def page(title: str, tree: object, *body: Html) -> str:
    """The page's policy lets only its own script run, and lets nothing be fetched."""
    script = "".join(_IMPORT.sub("", static(f"{name}.js")) for name in _SCRIPTS)
    style = "".join(map(static, _STYLES))
    policy = (
        f"default-src 'none'; script-src '{_digest(script)}'; style-src '{_digest(style)}'; "
        "img-src data:"
    )
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="generator" content="Purport">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        f"{element('title', title)}<style>{style}</style></head>"
        f"{element('body', *body, data_tree=_json(tree))}"
        f'<script type="module">{script}</script></html>\n'
    )


def _escaped(value: object) -> str:
    return escape(str(value).encode(errors="replace").decode())


def _json(data: object) -> str:
    return json.dumps(data, default=vars, separators=(",", ":"), ensure_ascii=False)


def static(name: str) -> str:
    return files("purport.report").joinpath("static", name).read_text("utf-8")


def _digest(text: str) -> str:
    return "sha256-" + b64encode(sha256(text.encode()).digest()).decode()
