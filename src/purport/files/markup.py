"""HTML, Markdown and Carrot2's XML, read by lxml. Nothing is fetched, and no entity is expanded."""

import io
import re
from collections.abc import Collection
from typing import Any

from lxml import etree

from purport.errors import InputError, LimitError
from purport.files import content, limits
from purport.files.parts import Options, OwnOutputError, Part, document
from purport.files.table import Table
from purport.files.terminal import printable
from purport.files.values import Value

# A list of this many links with little else in it is a menu, whatever it is called.
MENU_LINKS = 3
MENU_LINK_SHARE = 0.8

_NEVER_TEXT = (
    "script", "style", "noscript", "template", "svg", "iframe", "object", "select",
    "nav", "dialog", "head",
)  # fmt: skip
_BLOCKS = {
    "address", "article", "aside", "blockquote", "caption", "dd", "details", "div", "dl", "dt",
    "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6",
    "header", "hr", "li", "main", "ol", "p", "pre", "section", "summary", "table", "tr", "ul",
}  # fmt: skip
_SPACED = {"br": "\n", "button": " ", "td": " ", "th": " "}
_FURNITURE_ROLES = {
    "navigation",
    "banner",
    "contentinfo",
    "complementary",
    "menu",
    "menubar",
    "search",
}
# The tags that are markup inside a paragraph of Markdown. Any other is what the writer speaks of.
_MARKDOWN_TAGS = _BLOCKS | set(
    "a abbr b big br center cite code col colgroup del em font i img ins kbd mark picture q s samp "
    "small source span strike strong sub sup tbody td tfoot th thead tt u var wbr".split()
)
_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)")
_FRONT_MATTER = re.compile(r"---[ \t]*\r?\n[\w-]+:.*?\n---[ \t]*(\r?\n|$)", re.DOTALL)
_CHARSET = re.compile(rb"""<meta[^>]+charset\s*=\s*["']?([\w-]+)""", re.I)
_ENTITIES = "It declares XML entities, which are never expanded. Write them out."
_SPACES = re.compile(r"\s+")


def read_html(data: bytes, options: Options) -> Part:
    meta = _CHARSET.search(data, 0, 1024)
    declared = content.declared_encoding(meta[1].decode()) if meta else None
    notes: list[str] = []
    root = _parse_html(content.text_of(data, options.encoding, declared, notes))
    for node in root.iter("meta"):
        if node.get("name") == "generator" and node.get("content", "").lower().startswith(
            "purport"
        ):
            raise OwnOutputError("It is a report that Purport wrote. Give the documents instead.")
    title = " ".join((root.findtext("head/title") or "").split())
    etree.strip_elements(root, *_NEVER_TEXT, with_tail=False)
    main = [node for node in root.xpath("//main | //*[@role='main']") if _length(node)]
    page = main[0] if len(main) == 1 else root
    _drop_furniture(page)
    text = _text(page)
    headed = page.find(".//h1") is not None or text.startswith(title)
    return document(text if headed else f"{title}\n\n{text}".strip(), notes)


def read_markdown(data: bytes, options: Options) -> Part:
    from markdown_it import MarkdownIt

    notes: list[str] = []
    text = content.text_of(data, options.encoding, notes=notes)
    limits.check_document(len(text))
    if front := _FRONT_MATTER.match(text):
        text = text[front.end() :]
    parser = MarkdownIt("commonmark", {"maxNesting": limits.NESTING}).enable("table")
    tokens = parser.parse(text)
    closed = {name.lower() for slash, name in _TAG.findall(text) if slash}
    for token in tokens:
        if token.type == "html_block":
            token.content = _escaped(token.content, closed)
        for child in token.children or ():
            if child.type == "html_inline":
                child.content = _escaped(child.content, ())
    return document(html_text(parser.renderer.render(tokens, parser.options, {})), notes)


def _escaped(html: str, closed: Collection[str]) -> str:
    """HTML from Markdown, in which a tag that would hide or swallow the text after it is text."""

    def escaped(tag: re.Match[str]) -> str:
        name = tag[2].lower()
        return tag[0] if name in _MARKDOWN_TAGS or name in closed else f"&lt;{tag[0][1:]}"

    return _TAG.sub(escaped, html)


def html_text(html: str) -> str:
    """All the text that a piece of HTML shows."""
    root = _parse_html(html)
    etree.strip_elements(root, *_NEVER_TEXT, with_tail=False)
    return _text(root)


def _parse_html(html: str) -> Any:
    parser = etree.HTMLParser(
        encoding="utf-8", no_network=True, huge_tree=True, remove_comments=True, remove_pis=True
    )
    # Browsers show what follows the closing tags, and libxml2 would leave it out.
    html = re.sub(r"</(body|html)\s*>", "", html, flags=re.I)
    root = etree.fromstring(html.encode(errors="replace"), parser)
    if any("depth" in entry.message for entry in parser.error_log.filter_from_fatals()):
        raise LimitError("Its tags nest over the limit of 2,048 deep. Save it as plain text.")
    return etree.Element("html") if root is None else root


def _length(node: Any) -> int:
    return len("".join(etree.tostring(node, method="text", encoding=str, with_tail=False).split()))


def _drop_furniture(page: Any) -> None:
    """Empty the menus, banners and footers, but never the whole page."""
    whole = _length(page)
    pending = list(page)
    while pending:
        node = pending.pop()
        if _is_furniture(node) and _length(node) < whole:
            node.clear(keep_tail=True)
        else:
            pending.extend(node)


def _is_furniture(node: Any) -> bool:
    banner = node.tag == "header" or node.get("role") == "banner"
    if banner and next(node.iter("h1", "h2", "p"), None) is not None:
        return False  # it introduces the page, as a logo does not
    if node.tag in ("header", "footer", "aside"):
        return next(node.iterancestors("article", "main", "section"), None) is None
    if node.get("role") in _FURNITURE_ROLES:
        return True
    if node.tag in ("ul", "ol", "div", "td") and len(links := node.xpath("a | li/a")) >= MENU_LINKS:
        return sum(map(_length, links)) >= MENU_LINK_SHARE * _length(node)
    return False


def _text(root: Any) -> str:
    """The text under a node, with a blank line between blocks."""
    pieces = []
    for event, node in etree.iterwalk(root, events=("start", "end")):
        if node.tag in _BLOCKS:
            pieces.append("\n\n")
        elif event == "start":
            pieces.append(_SPACED.get(node.tag, ""))
        text = node.text if event == "start" else None if node is root else node.tail
        pieces.append(_SPACES.sub(" ", text or ""))
    lines = (" ".join(line.split()) for line in "".join(pieces).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def read_search_results(data: bytes, options: Options) -> Part:
    """A row for each <document> of a Carrot2 <searchresult>."""
    events = etree.iterparse(
        io.BytesIO(data.lstrip()),
        events=("start", "end"),
        encoding=options.encoding,
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
    )
    rows, depth = [], 0
    try:
        for event, node in events:
            depth += 1 if event == "start" else -1
            if depth > limits.NESTING:
                raise limits.too_deep()
            if event == "start" and depth == 1:
                _check_root(node)
            elif event == "end" and depth == 1 and _name(node) == "document":
                rows.append(_fields(node))
                node.clear()
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg:
            raise limits.too_deep() from None
        if "amplification" in error.msg:
            raise InputError(_ENTITIES) from None
        raise InputError(
            f"It is not well-formed XML: {printable(error.msg)}. Mend it, or export it again."
        ) from error
    table = Table.from_rows(rows)
    prose = tuple(name for name in ("title", "snippet") if name in table.columns)
    return Part(table, prose=prose)


def _name(node: Any) -> str:
    return str(node.tag).rpartition("}")[2].lower()


def _check_root(root: Any) -> None:
    declared = root.getroottree().docinfo.internalDTD
    if declared is not None and declared.entities():
        raise InputError(_ENTITIES)
    if _name(root) != "searchresult":
        raise InputError(
            "The only XML that Purport reads is Carrot2's <searchresult>, and this is "
            f"<{printable(_name(root))}>. Save it as CSV, JSON or text."
        )


def _fields(node: Any) -> dict[str, Value]:
    values: dict[str, list[Value]] = {name: [value] for name, value in node.attrib.items()}
    for child in node.iterchildren("*"):
        if _name(child) == "field" and child.get("key"):
            found = [item.get("value") or item.text for item in child.iterchildren("*")]
            values.setdefault(child.get("key"), []).extend(found)
        else:
            values.setdefault(_name(child), []).append("".join(child.itertext()).strip())
    return {name: found[0] if len(found) == 1 else found for name, found in values.items()}
