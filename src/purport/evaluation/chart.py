"""A comparison as a dot plot in SVG: a panel for each score, a row for each method.

A threshold that was given has a row of its own, as in "tfidf at 0.3".

It holds only names from Purport's own tables and numbers, never a user's text.
"""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from purport.evaluation.scores import SCORES

if TYPE_CHECKING:
    from purport.evaluation.results import Comparison, Result

# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00")
# In pixels: the margins, a panel and the gap after it, and the height of one dot's line.
LEFT, TOP, BOTTOM, PANEL, GAP, LINE = 210, 92, 34, 160, 28, 11


def svg(comparison: "Comparison") -> str:
    methods = list(dict.fromkeys(map(_label, comparison.results)))
    algorithms = list(dict.fromkeys(result.algorithm for result in comparison.results))
    row = LINE * (len(algorithms) + 1)
    width, floor = LEFT + len(SCORES) * (PANEL + GAP), TOP + row * len(methods)
    title = (
        f"Mean and standard deviation over {comparison.repeats} × {comparison.sample:,} texts, "
        f"from {comparison.documents:,} documents in {comparison.classes:,} classes"
    )
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width}" '
        f'height="{floor + BOTTOM}" viewBox="0 0 {width} {floor + BOTTOM}" '
        'font-family="system-ui, sans-serif" font-size="13" fill="#222">',
        f"<title>{title}</title>",
        '<rect width="100%" height="100%" fill="white"/>',
        _text(12, 24, title, "start"),
    ]
    for at, algorithm in enumerate(algorithms):
        parts.append(f'<circle cx="{18 + 110 * at}" cy="46" r="4" fill="{_colour(at)}"/>')
        parts.append(_text(28 + 110 * at, 50, algorithm, "start"))
    for at, method in enumerate(methods):
        if at % 2 == 0:
            parts.append(f'<rect y="{TOP + row * at}" width="100%" height="{row}" fill="#f4f4f4"/>')
        parts.append(_text(LEFT - 14, TOP + row * (at + 0.5) + 4, method, "end"))
    places = [
        (TOP + row * methods.index(_label(each)) + LINE * (at + 1), _colour(at))
        for each in comparison.results
        for at in [algorithms.index(each.algorithm)]
    ]
    for at, score in enumerate(SCORES):
        parts += _panel(comparison, score, LEFT + at * (PANEL + GAP), floor, places)
    return "\n".join([*parts, "</svg>\n"])


def _panel(
    comparison: "Comparison", score: str, left: int, floor: int, places: list[tuple[int, str]]
) -> Iterator[str]:
    summaries = [getattr(result, score) for result in comparison.results]
    top = max(1, math.ceil(max(each.mean for each in summaries) - 1e-9))

    def x(value: float) -> str:
        return f"{left + PANEL * min(max(value / top, 0), 1):.1f}"

    name = SCORES[score] + (" (lower is better)" if score == "entropy" else "")
    yield _text(left + PANEL / 2, TOP - 10, name, "middle")
    for tick in (0, top / 2, top):
        yield f'<path d="M{x(tick)} {TOP}V{floor}" stroke="#ccc"/>'
        yield _text(float(x(tick)), floor + 18, f"{tick:g}", "middle")
    for result, each, (y, colour) in zip(comparison.results, summaries, places, strict=True):
        low, high = (x(each.mean + side * (each.spread or 0)) for side in (-1, 1))
        yield f'<path d="M{low} {y}H{high}" stroke="{colour}" stroke-width="2"/>'
        yield (
            f'<circle cx="{x(each.mean)}" cy="{y}" r="4" fill="{colour}"><title>'
            f"{_label(result)}, {result.algorithm}: {each.mean:.3f}</title></circle>"
        )


def _label(result: "Result") -> str:
    return result.method + ("" if result.threshold is None else f" at {result.threshold:g}")


def _colour(algorithm: int) -> str:
    return COLOURS[algorithm % len(COLOURS)]


def _text(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}">{text}</text>'
