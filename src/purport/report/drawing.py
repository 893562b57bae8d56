"""A notebook's charts as SVG, drawn without a browser."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from textwrap import wrap
from typing import NamedTuple
from unicodedata import east_asian_width

import numpy as np

from purport.files.svg import picture, shape, text
from purport.findings.groups import percent
from purport.findings.series import HeatMap, OverTime
from purport.report.chart_data import GRID, MapPoints, Tree
from purport.report.elements import static

# In pixels: a slide's width, its margin, a row, the room for a row's name, and a mean letter.
WIDTH, MARGIN, ROW, NAMES, LETTER = 960, 20, 26, 320, 7
# A chart over time, and a cell of a heat map.
PANEL, PANEL_HEIGHT, CELL = 290, 130, 84
SOFT = "#596274"
_COLOURS = re.findall(r"--colour-\d+: (#\w+)", static("base.css"))


class Drawing(NamedTuple):
    """Elements whose top is at 0."""

    parts: list[str]
    height: int
    width: int = WIDTH


class Bar(NamedTuple):
    """`behind` is a paler, longer bar. `depth` indents the name."""

    name: str
    value: int
    note: str
    cluster: int | None
    behind: int = 0
    depth: int = 0


def svg(title: str, note: str, drawing: Drawing) -> str:
    """The drawing under its title, and above the lines of a note."""
    lines, top = wrap(note, (drawing.width - 2 * MARGIN) // LETTER), 2 * ROW
    floor = top + drawing.height + ROW
    parts = [
        text(MARGIN, 30, _cut(title, 0.75 * drawing.width), font_size=16, font_weight="bold"),
        f'<g transform="translate({MARGIN} {top})">',
        *drawing.parts,
        "</g>",
        *(text(MARGIN, floor + 18 * at, line, fill=SOFT) for at, line in enumerate(lines)),
    ]
    return picture(title, drawing.width, floor + 18 * len(lines), parts)


def bars(rows: Sequence[Bar]) -> Drawing:
    parts, right = [], WIDTH - 2 * MARGIN
    scale = (right - NAMES - 170) / max([1, *(max(row.value, row.behind) for row in rows)])
    for at, row in enumerate(rows):
        y, indent = ROW * at, 20 * row.depth
        box = {"x": NAMES, "y": y + 6, "height": 14, "fill": _colour(row.cluster)}
        if row.behind:
            parts.append(shape("rect", None, width=scale * row.behind, fill_opacity=0.25, **box))
        parts += [
            text(indent, y + 17, _cut(row.name, NAMES - indent)),
            shape("rect", row.name, width=scale * row.value, **box),
            text(right - 95, y + 17, f"{row.value:,}", "end"),
            text(right, y + 17, row.note, "end", fill=SOFT),
        ]
    return Drawing(parts, ROW * len(rows))


def sizes(tree: Tree, nested: bool = False) -> Drawing:
    """If `nested`, each theme is followed by its clusters."""
    rows = [(each, 0) for each in tree.clusters]
    if nested:
        tops = [*tree.themes, *(each for each in tree.clusters if each.parent is None)]
        rows = []
        for top in sorted(tops, key=lambda each: -each.size):
            rows += [(top, 0), *((each, 1) for each in tree.clusters if each.parent == top.id)]
    return bars(
        [Bar(n.name, n.size, percent(n.size / tree.with_text), n.id, 0, at) for n, at in rows]
    )


def dots(points: MapPoints, tree: Tree) -> Drawing:
    """The map, with a key to its numbered clusters beside it."""
    side, labels = WIDTH - NAMES - 3 * MARGIN, np.array(points.clusters)
    places = np.array([points.x, points.y]).T * side / GRID
    pen = {"stroke_width": 4 if len(labels) < 5000 else 2, "stroke_linecap": "round"}
    marks, names = [], []
    for at, each in enumerate(tree.clusters):
        if len(own := places[labels == each.id]):
            path = "".join(f"M{x:.1f} {y:.1f}h0" for x, y in own.tolist())
            marks.append(shape("path", each.name, d=path, stroke=_colour(each.id), **pen))
            x, y = np.median(own, axis=0).tolist()
            names.append(text(x, y + 4, str(at + 1), "middle", font_weight="bold"))
        left, line = side + 2 * MARGIN, ROW * at + 12
        marks.append(shape("circle", cx=left, cy=line, r=5, fill=_colour(each.id)))
        names.append(text(left + 12, line + 4, _cut(f"{at + 1}. {each.name}", NAMES - MARGIN)))
    return Drawing(marks + names, max(int(places[:, 1].max(initial=0)), ROW * len(tree.clusters)))


def times(found: OverTime) -> Drawing:
    """Each series' share of each period, on a scale of its own."""
    parts, across = [], (WIDTH - MARGIN) // (PANEL + MARGIN)
    step, tall = PANEL / max(len(found.periods), 1), PANEL_HEIGHT - 66
    for at, series in enumerate(sorted(found.series, key=lambda each: not each.direction)):
        left, y = at % across * (PANEL + MARGIN), at // across * PANEL_HEIGHT
        shares = np.divide(series.counts, np.maximum(found.totals, 1))
        top, floor = float(shares.max(initial=0)) or 1.0, y + 34 + tall
        parts += [
            text(left, y + 12, _cut(series.name, 0.9 * PANEL), font_weight="bold"),
            text(left, y + 28, percent(top), fill=SOFT),
            text(left + PANEL, y + 28, series.direction or "", "end"),
            shape("path", d=f"M{left} {floor}h{PANEL}", stroke="#ccc"),
            *(text(left, floor + 15, each, fill=SOFT) for each in found.periods[:1]),
            *(text(left + PANEL, floor + 15, e, "end", fill=SOFT) for e in found.periods[1:][-1:]),
        ]
        for n in np.flatnonzero(shares).tolist():
            height = tall * float(shares[n]) / top
            tip = f"{found.periods[n]}: {series.counts[n]:,} of {found.totals[n]:,}"
            box = {"x": left + step * n, "y": floor - height, "width": 0.85 * step}
            ink = {"fill": _colour(series.cluster), "fill_opacity": 0.4 if found.partial[n] else 1}
            parts.append(shape("rect", tip, height=height, **box, **ink))
    return Drawing(parts, PANEL_HEIGHT * -(-len(found.series) // across))


def heat(table: HeatMap) -> Drawing:
    """Each cell is shaded by its share of its column's documents."""
    cell = max(CELL, (WIDTH - 2 * MARGIN - NAMES) // max(len(table.values), 1))
    counts = np.reshape([row.counts for row in table.rows], (len(table.rows), len(table.totals)))
    shares = counts / np.maximum(table.totals, 1)
    shades = 0.7 * shares / (shares.max(initial=0) or 1)

    def column(at: int) -> Iterator[str]:
        left, value = NAMES + cell * at, table.values[at] or "(empty)"
        yield text(left + cell / 2, 14, _cut(value, cell), "middle", font_weight="bold")
        yield text(left + cell / 2, ROW + 6, f"{table.totals[at]:,}", "middle", fill=SOFT)
        for n, row in enumerate(table.rows):
            tip = f"{row.name}, {value}: {row.counts[at]:,} of {table.totals[at]:,}"
            box = {"x": left, "y": ROW * (n + 2), "width": cell - 2, "height": ROW - 2}
            yield shape("rect", tip, fill=_COLOURS[0], fill_opacity=float(shades[n, at]), **box)
            share = "▲ " * row.marked[at] + percent(shares[n, at])
            yield text(left + cell / 2, ROW * (n + 2) + 17, share, "middle")

    parts = [text(0, ROW * n + 17, _cut(row.name, NAMES)) for n, row in enumerate(table.rows, 2)]
    parts += (each for at in range(len(table.values)) for each in column(at))
    width = max(WIDTH, NAMES + cell * len(table.values) + 2 * MARGIN)
    return Drawing(parts, ROW * (len(table.rows) + 2), width)


def _colour(cluster: int | None) -> str:
    return _COLOURS[(cluster or 0) % len(_COLOURS)]


def _cut(name: str, pixels: float) -> str:
    """About as much as fits. A wide character takes the room of two."""
    ends = accumulate(LETTER * (1 + (east_asian_width(each) in "WF")) for each in name)
    fitting = sum(end <= pixels - LETTER for end in ends)
    return name if fitting == len(name) else name[: fitting - 1] + "…"
