"""Model-written feedback: one file for each field, in blocks with a blank line between them.

A block opens with "=", a tone and some wordings of one statement. Each line after that is a quote
that says it ("+"), is on its subject without saying it ("?") or says the opposite ("-"), with the
quote's own tone: "n" for negative, "p" for positive and "o" for neither.
"""

import re
from dataclasses import dataclass
from pathlib import Path

TONES = {"n": -1, "o": 0, "p": 1}
# These fields give no training text, so that settings can be chosen on them.
HELD_OUT = ("coaches", "televisions", "insurance", "clinics", "consultation-work")

_LINE = re.compile(r"^([=+?-]) ([nop]) (.+)$", re.MULTILINE)


@dataclass(frozen=True)
class Block:
    field: str
    wordings: list[str]
    tone: int
    quotes: list[tuple[str, int, str]]
    """The mark, the tone and the text of each."""


def blocks() -> list[Block]:
    found = []
    for path in sorted(Path(__file__).parent.glob("*.txt")):
        for mark, tone, text in _LINE.findall(path.read_text(encoding="utf-8")):
            if mark == "=":
                found.append(Block(path.stem, text.split(" | "), TONES[tone], []))
            else:
                found[-1].quotes.append((mark, TONES[tone], text))
    return found
