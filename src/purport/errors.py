"""One family of exceptions. Each message names the cause and the fix."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from numbers import Integral


class PurportError(Exception):
    """Something that the user can put right. The command line prints it and exits 2.

    Attributes
    ----------
    problem : str
        What is wrong. The message is this, and then the advice.
    advice : str
        The fix, where it names an argument that another interface would spell differently.
    option : str or None
        The keyword that the advice is about, such as "header_row".
    """

    def __init__(self, problem: str, advice: str = "", option: str | None = None) -> None:
        super().__init__(f"{problem} {advice}" if advice else problem)
        self.problem, self.advice, self.option = problem, advice, option


class InputError(PurportError, ValueError):
    """A text, file or option that Purport cannot use."""


class LimitError(InputError):
    """An input past a stated limit of size or nesting, or a job too large for memory."""


class RepeatsError(InputError):
    """Rows that may be new, or may be the collection's own again. `repeats` settles which."""


class DateOrderError(InputError):
    """Dates that could be day first or month first. `day_first` settles it for the `column`."""

    def __init__(self, problem: str, advice: str = "", column: str = "") -> None:
        super().__init__(problem, advice, "day_first")
        self.column = column


class LossError(InputError):
    """An edit that would drop something that the user gave. `losses` has a sentence for each."""

    losses: Sequence[str] = ()


class ModelError(PurportError):
    """A model that cannot be fetched or loaded."""


class CollectionError(PurportError):
    """A saved collection that cannot be opened or changed."""


class WorkerError(PurportError):
    """A Dask cluster that cannot be reached or used."""


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not one of a short list."""
    choices = list(known)
    close = get_close_matches(str(name), choices, n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    return InputError(f"There is no {kind} {name!r}.{hint} Choose from: {', '.join(choices)}.")


def counted(number: int, noun: str) -> str:
    """Such as "1 row" or "5,000 rows", for a message."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def check_whole(name: str, value: object, least: int, advice: str = "") -> None:
    """Refuse anything but a whole number from `least` up. True and False are no numbers."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        problem = f"{name} must be a whole number from {least} up, not {value!r}."
        raise InputError(f"{problem} {advice}".rstrip())


def check_k(k: object, least: int = 1) -> None:
    """Refuse a number of clusters that is neither whole nor left out."""
    if k is not None:
        check_whole("k", k, least, "Leave it out to have it chosen.")
