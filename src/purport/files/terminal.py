"""Users' text, made safe to show."""

import re

# C0 and C1 controls (every escape sequence starts with one), the marks that reorder a line, and
# halves of surrogate pairs, which cannot be encoded. Joiners stay: Persian and emoji need them.
_UNSAFE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)


def printable(text: str) -> str:
    """A text that is safe to print.

    Parameters
    ----------
    text : str
        Any text, such as a cell or a file's name.

    Returns
    -------
    str
        The text on one line, with U+FFFD for each character that a terminal would act on.
    """
    return _UNSAFE.sub("\ufffd", " ".join(text.split()))
