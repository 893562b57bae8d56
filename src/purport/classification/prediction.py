"""From what a user gives to a class for each text."""

import os
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from purport._runtime.arrays import Floats, Ints
from purport._runtime.parallel import one_blas_thread
from purport._runtime.progress import Progress, silent
from purport._runtime.work import Work
from purport.classification.supervised import from_examples
from purport.classification.zero_shot import from_names, spelled
from purport.concepts.counts import tally
from purport.concepts.distinct import canonical, checked, distinct, missing
from purport.concepts.ignored import without_ignored
from purport.errors import InputError, LimitError
from purport.language import ENGLISH
from purport.settings import DEFAULT_ENCODER, Settings

# The texts that inform one another. Each pair of them is compared.
BATCH_TEXTS = 8000
BATCH_CHARACTERS = 20_000_000
# More is a column of ids or of text, as a rule, and would take gigabytes.
MOST_CLASSES = 1000
# The examples are all analysed at once, which takes several GB at these sizes.
MOST_EXAMPLES = 200_000
MOST_EXAMPLE_CHARACTERS = 100_000_000

Texts = Iterable[str | None]
Labels = Iterable[str] | Mapping[Any, str | None]


@dataclass(frozen=True)
class Prediction:
    """What `predict` found, with an entry for each text given."""

    labels: list[Any]
    """Each text's class, as it was given, or None if the text is empty or missing."""
    scores: Floats
    """How sure each is, from 0 to 1, or NaN."""


def classify(
    texts: Texts,
    labels: Labels | None = None,
    examples: tuple[Texts, Iterable[Any]] | None = None,
    *,
    encoder: str | os.PathLike[str] | None = DEFAULT_ENCODER,
    stop_words: Iterable[str] | os.PathLike[str] | None = None,
) -> list[Any]:
    """Put each text into one of some classes, from their names or from labelled examples.

    Parameters
    ----------
    texts : iterable of str or None
        The texts, with None for a missing one.
    labels : iterable of str, or mapping, optional
        The classes' names, or a mapping from each class to its description. A description counts
        together with its class's name, unless that is a code such as "C1".
    examples : tuple of two iterables, optional
        Texts, and the class of each. Give either this or `labels`.
    encoder : str, path or None
        The sentence model: the bundled one, a folder, a hub name, or None for no model.
    stop_words : iterable of str, or path, optional
        More words to ignore, or a file of them.

    Returns
    -------
    list
        Each text's class, as it was given, or None if the text is empty or missing.
    """
    return predict(texts, labels, examples, encoder=encoder, stop_words=stop_words).labels


def predict(
    texts: Texts,
    labels: Labels | None = None,
    examples: tuple[Texts, Iterable[Any]] | None = None,
    *,
    encoder: str | os.PathLike[str] | None = DEFAULT_ENCODER,
    stop_words: Iterable[str] | os.PathLike[str] | None = None,
    progress: Progress = silent,
) -> Prediction:
    """Classify texts, and say how sure each class is.

    Parameters
    ----------
    texts, labels, examples, encoder, stop_words
        As for `classify`.
    progress : callable, optional
        Called with a stage's name, its steps done, and its steps in all.

    Returns
    -------
    Prediction
        The `labels` that `classify` gives, and their `scores`.
    """
    if (labels is None) == (examples is None):
        raise InputError(
            "Give either the names of the classes, as labels=[...], "
            "or labelled examples, as examples=(texts, labels)."
        )
    settings, work = Settings.of(encoder=encoder, stop_words=stop_words), Work(progress)
    corpus = distinct(checked(texts))
    batches = _batches(corpus.texts)
    found: Iterator[Floats]
    if labels is not None:
        classes, names = _names(labels, settings)
        found = (from_names(batch, names, settings, work) for batch in batches)
    else:
        known, classes, targets = _examples(examples)
        found = from_examples(batches, known, targets, settings, work)
    best, scores = [np.zeros(0, np.int64)], [np.zeros(0)]
    if batches:
        with one_blas_thread():
            for chances in found:
                best.append(chances.argmax(axis=1))
                scores.append(chances.max(axis=1))
    chosen = corpus.spread(np.concatenate(best), -1).tolist()
    return Prediction(
        [classes[at] if at >= 0 else None for at in chosen],
        corpus.spread(np.concatenate(scores), np.nan),
    )


def _batches(texts: list[str]) -> list[list[str]]:
    """Equal parts, each a fair sample, since distinct texts come in the order of their keys."""
    needed = max(len(texts) / BATCH_TEXTS, sum(map(len, texts)) / BATCH_CHARACTERS)
    count = min(int(np.ceil(needed)), len(texts))
    return [texts[at * len(texts) // count : (at + 1) * len(texts) // count] for at in range(count)]


def _names(labels: Labels, settings: Settings) -> tuple[list[Any], list[str]]:
    """The classes, and the text that stands for each."""
    if isinstance(labels, str | bytes) or not isinstance(labels, Iterable):
        raise InputError('The labels must be a list of names, such as ["billing", "delivery"].')
    pairs = labels.items() if isinstance(labels, Mapping) else ((name, None) for name in labels)
    described = {_label(name): _described(name, description) for name, description in pairs}
    classes = _counted(sorted(described, key=str))
    texts = [described[name] for name in classes]
    for name, left in zip(
        classes, without_ignored(texts, settings.stop_words, ENGLISH), strict=True
    ):
        if not left:
            raise InputError(
                f"The class {name!r} is named by stop words alone. Name it in other words, or "
                "take those out of the stop words."
            )
    return classes, texts


def _described(name: Any, description: Any) -> str:
    if not (isinstance(description, str) or missing(description)):
        raise InputError(
            f"The description of {name!r} is of type {type(description).__name__}. Give one string."
        )
    words = spelled(canonical(name)) if isinstance(name, str) else ""
    description = "" if missing(description) else canonical(description)
    if _label(name) is None or not (words or description):
        raise InputError(f"The label {name!r} is no name. Name each class in a word or a few.")
    is_code = len(words) < 2 or any(map(str.isdigit, words))
    return description if description and is_code else ": ".join(filter(None, [words, description]))


def _examples(examples: Any) -> tuple[list[str], list[Any], Floats]:
    """The distinct texts that have a class, the classes, and each text's share in each class."""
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
    known = distinct(
        t if label is not None else None for t, label in zip(texts, labels, strict=True)
    )
    size = sum(map(len, known.texts))
    if len(known.texts) > MOST_EXAMPLES or size > MOST_EXAMPLE_CHARACTERS:
        raise LimitError(
            f"There are {len(known.texts):,} examples of {size:,} characters, and the limits are "
            f"{MOST_EXAMPLES:,} and {MOST_EXAMPLE_CHARACTERS:,}. Give a sample of them."
        )
    kept: Ints = np.flatnonzero(known.row >= 0)
    classes = _counted(sorted({labels[at] for at in kept.tolist()}, key=repr))
    number = {label: at for at, label in enumerate(classes)}
    column = np.array([number[labels[at]] for at in kept.tolist()])
    targets = tally(known.row[kept], column, (len(known.texts), len(classes))).toarray()
    return known.texts, classes, targets / targets.sum(axis=1, keepdims=True)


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
