"""A comparison as a dot plot in SVG: a panel for each score, a row for each method.

A threshold that was given has a row of its own, as in "tfidf at 0.3".
"""

import math
from collections.abc import Iterator, Sequence

from purport.evaluation.results import Result
from purport.evaluation.scores import SCORES
from purport.files.svg import picture, shape, text

# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00")
# In pixels: the margins, a panel and the gap after it, and the height of one dot's line.
LEFT, TOP, BOTTOM, PANEL, GAP, LINE = 210, 92, 34, 160, 28, 11


def svg(title: str, results: Sequence[Result]) -> str:
    methods = list(dict.fromkeys(map(_label, results)))
    algorithms = list(dict.fromkeys(result.algorithm for result in results))
    row = LINE * (len(algorithms) + 1)
    width, floor = LEFT + len(SCORES) * (PANEL + GAP), TOP + row * len(methods)
    parts = [text(12, 24, title)]
    for at, algorithm in enumerate(algorithms):
        parts.append(shape("circle", cx=18 + 110 * at, cy=46, r=4, fill=_colour(at)))
        parts.append(text(28 + 110 * at, 50, algorithm))
    for at, method in enumerate(methods):
        if at % 2 == 0:
            parts.append(shape("rect", y=TOP + row * at, width="100%", height=row, fill="#f4f4f4"))
        parts.append(text(LEFT - 14, TOP + row * (at + 0.5) + 4, method, "end"))
    places = [
        (TOP + row * methods.index(_label(each)) + LINE * (at + 1), _colour(at))
        for each in results
        for at in [algorithms.index(each.algorithm)]
    ]
    for at, score in enumerate(SCORES):
        parts += _panel(results, score, LEFT + at * (PANEL + GAP), floor, places)
    return picture(title, width, floor + BOTTOM, parts)


def _panel(
    results: Sequence[Result], score: str, left: int, floor: int, places: list[tuple[int, str]]
) -> Iterator[str]:
    summaries = [getattr(result, score) for result in results]
    top = max(1, math.ceil(max(each.mean for each in summaries) - 1e-9))

    def x(value: float) -> str:
        return f"{left + PANEL * min(max(value / top, 0), 1):.1f}"

    name = SCORES[score] + (" (lower is better)" if score == "entropy" else "")
    yield text(left + PANEL / 2, TOP - 10, name, "middle")
    for tick in (0, top / 2, top):
        yield shape("path", d=f"M{x(tick)} {TOP}V{floor}", stroke="#ccc")
        yield text(float(x(tick)), floor + 18, f"{tick:g}", "middle")
    for result, each, (y, colour) in zip(results, summaries, places, strict=True):
        low, high = (x(each.mean + side * (each.spread or 0)) for side in (-1, 1))
        yield shape("path", d=f"M{low} {y}H{high}", stroke=colour, stroke_width=2)
        tip = f"{_label(result)}, {result.algorithm}: {each.mean:.3f}"
        yield shape("circle", tip, cx=x(each.mean), cy=y, r=4, fill=colour)


def _label(result: Result) -> str:
    return result.method + ("" if result.threshold is None else f" at {result.threshold:g}")


def _colour(algorithm: int) -> str:
    return COLOURS[algorithm % len(COLOURS)]
