"""The user's classes, with the names, descriptions and examples that stand for them."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import regex

from purport._runtime.arrays import Floats
from purport.concepts.counts import tally
from purport.concepts.ignored import without_ignored
from purport.corpus.distinct import canonical, checked, distinct, missing
from purport.errors import InputError, LimitError
from purport.language import ENGLISH
from purport.settings import Settings

# More is a column of ids or of text, as a rule, and would take gigabytes.
MOST_CLASSES = 1000
# The examples are all analysed at once, which takes several GB at these sizes.
MOST_EXAMPLES = 200_000
MOST_EXAMPLE_CHARACTERS = 100_000_000

Texts = Iterable[str | None]
Labels = Iterable[str] | Mapping[Any, str | None]
Examples = tuple[Texts, Iterable[Any]]

# Signs and changes of case that join words. Those of C++, C#, AT&T and iPhone do not.
_JOINTS = regex.compile(r"[._/\\|:-]+|(?<=\p{Ll}{2})(?=\p{Lu}\p{Ll})")
_WORD = regex.compile(r"\b[\p{L}\p{M}]{2,}\b")


@dataclass(frozen=True)
class Classes:
    labels: list[Any]
    """As they were given."""
    names: list[str]
    """A class's name and description as one text, for each class that has either."""
    examples: list[str]
    targets: Floats
    """For each name and then each example, its share in each class."""

    @property
    def texts(self) -> list[str]:
        return [*self.names, *self.examples]

    @classmethod
    def of(
        cls, labels: Labels | None, examples: Examples | None, other: Any, settings: Settings
    ) -> "Classes":
        """The name and description of the class `other` say nothing of its texts."""
        if labels is None and examples is None:
            raise InputError(
                "Give the names of the classes, as labels=[...], "
                "or labelled examples, as examples=(texts, labels), or both."
            )
        texts, given = _examples(examples)
        known = distinct(texts)
        _check_size(known.texts)
        shown = set(given)
        descriptions = {
            name: description
            for name, description in _descriptions(labels).items()
            if not is_named(name, other)
        }
        named = {
            name: text
            for name in sorted(descriptions, key=str)
            if (text := _described(name, descriptions[name], name in shown))
        }
        _check_words(named, settings)
        every = _counted(sorted({*named, *shown}, key=repr if shown else str))
        number = {label: at for at, label in enumerate(every)}
        row = np.concatenate([np.arange(len(named)), len(named) + known.row])
        column = np.array([number[label] for label in [*named, *given]])
        targets = tally(row, column, (len(named) + len(known.texts), len(every))).toarray()
        targets /= targets.sum(axis=1, keepdims=True)
        return cls(every, list(named.values()), known.texts, targets)


def spelled(name: str) -> str:
    """The words of a name such as comp.sys.mac, card_payment_fee or LateDelivery."""
    return " ".join(_JOINTS.sub(" ", name).split()) or name


def is_opaque(name: str) -> bool:
    """Whether a name is a mere code, such as "C1", "B" or "01"."""
    return not _WORD.search(spelled(name))


def is_named(label: Any, name: Any) -> bool:
    """Whether a class has this name, in any letter case."""
    return name is not None and str(label).casefold() == str(name).casefold()


def _descriptions(labels: Labels | None) -> dict[Hashable, Any]:
    if labels is None:
        return {}
    if isinstance(labels, str | bytes) or not isinstance(labels, Iterable):
        raise InputError('The labels must be a list of names, such as ["billing", "delivery"].')
    pairs = labels.items() if isinstance(labels, Mapping) else ((name, None) for name in labels)
    return {_label(name): description for name, description in pairs}


def _described(name: Any, description: Any, has_examples: bool) -> str:
    """The text that stands for a class. A mere code stands only for want of anything else."""
    if not (isinstance(description, str) or missing(description)):
        raise InputError(
            f"The description of {name!r} is a {type(description).__name__}. Give one string."
        )
    words = spelled(canonical(name)) if isinstance(name, str) else ""
    description = "" if missing(description) else canonical(description)
    if name is None or not (words or description or has_examples):
        raise InputError(f"The label {name!r} is no name. Name each class in a word or a few.")
    if is_opaque(words) and (description or has_examples):
        return description
    return ": ".join(filter(None, [words, description]))


def _check_words(named: dict[Hashable, str], settings: Settings) -> None:
    left = without_ignored(list(named.values()), settings.stop_words, ENGLISH)
    for name, words in zip(named, left, strict=True):
        if not words:
            raise InputError(
                f"The class {name!r} is named by stop words alone. Name it in other words, or "
                "take those out of the stop words."
            )


def _examples(examples: Any) -> tuple[list[str], list[Hashable]]:
    """The texts and labels of the examples that have both."""
    if examples is None:
        return [], []
    if not isinstance(examples, Sequence) or isinstance(examples, str) or len(examples) != 2:
        raise InputError("The examples must be a pair of lists: examples=(texts, labels).")
    texts, labels = checked(examples[0]), examples[1]
    if isinstance(labels, str | bytes) or not isinstance(labels, Iterable):
        raise InputError("The examples' labels must be a list, with one label for each text.")
    labels = [_label(label) for label in labels]
    if len(labels) != len(texts):
        raise InputError(
            f"The examples have {len(texts):,} texts but {len(labels):,} labels. Give one each."
        )
    pairs = zip(texts, labels, strict=True)
    kept = [(text, label) for text, label in pairs if text and text.strip() and label is not None]
    return [text for text, _ in kept], [label for _, label in kept]


def _check_size(examples: list[str]) -> None:
    size = sum(map(len, examples))
    if len(examples) > MOST_EXAMPLES or size > MOST_EXAMPLE_CHARACTERS:
        raise LimitError(
            f"There are {len(examples):,} examples of {size:,} characters, and the limits are "
            f"{MOST_EXAMPLES:,} and {MOST_EXAMPLE_CHARACTERS:,}. Give a sample of them."
        )


def _label(label: Any) -> Hashable:
    """A label as a plain value, or None if it is missing."""
    label = label.item() if isinstance(label, np.generic) else label
    if not isinstance(label, Hashable):
        raise InputError(f"A label is a {type(label).__name__}. Give each one string or number.")
    blank = isinstance(label, str) and not label.strip()
    return None if blank or missing(label) else label


def _counted(classes: list[Any]) -> list[Any]:
    if not classes:
        raise InputError("There is no class. Give a name, or an example with a text and a label.")
    if len(classes) > MOST_CLASSES:
        raise LimitError(
            f"There are {len(classes):,} classes, and the limit is {MOST_CLASSES:,}. "
            "Check that the labels are the column you meant."
        )
    return classes
