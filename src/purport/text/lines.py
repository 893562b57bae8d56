"""A text's lines, each with its place in the text."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple


class Line(NamedTuple):
    """A line that is not blank, or a part of one, without the space around it."""

    start: int
    text: str
    spaced: bool = False
    """Whether a blank line stands above it."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def after(self, count: int) -> "Line":
        rest = self.text[count:].lstrip()
        return Line(self.end - len(rest), rest, self.spaced and not count)

    def before(self, count: int) -> "Line":
        return Line(self.start, self.text[:count].rstrip(), self.spaced)


def lines_of(text: str) -> Iterator[Line]:
    start, spaced = 0, False
    for line in text.split("\n"):
        if stripped := line.strip():
            yield Line(start + line.index(stripped[0]), stripped, spaced)
        start, spaced = start + len(line) + 1, not stripped


def filled(lines: Iterable[Line]) -> list[Line]:
    return [line for line in lines if line.text]
