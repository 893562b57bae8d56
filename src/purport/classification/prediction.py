"""From what a user gives to a class, or several, for each text."""

import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from purport._runtime.arrays import Bools, Floats, Ints, segment_ids
from purport._runtime.parallel import one_blas_thread
from purport._runtime.progress import Progress, reporting
from purport._runtime.work import Work
from purport.classification.classes import Classes, Examples, Labels, Texts, is_named
from purport.classification.supervised import from_examples
from purport.classification.zero_shot import from_names
from purport.corpus.distinct import checked, distinct
from purport.corpus.non_answers import LONGEST, are_non_answers
from purport.encoder import load
from purport.errors import InputError
from purport.files.table import JOINER, Table, fold, free_name
from purport.files.tabular import Tabular
from purport.language import settled
from purport.settings import AUTO, DEFAULT_ENCODER, Settings

# The texts that inform one another. Each pair of them is compared.
BATCH_TEXTS = 8000
BATCH_CHARACTERS = 20_000_000
# A text gets the class of its surest passage, and of each other that scores this much.
FURTHER_SCORE = 0.3


@dataclass(frozen=True)
class Prediction(Tabular):
    """What `predict` found.

    Attributes
    ----------
    labels : list
        For each text, what `classify` gives.
    scores : numpy.ndarray
        For each text, the chance from 0 to 1 that its best class is right, or NaN if it has none.
        It is low for a text that fits no class.
    classes : list
        Every class, with `other` among them if it was given.
    unmatched : list of str
        The texts that fit no class, with their copies. With `multi`, the passages that fit none.
    matched : list of str
        The other texts, or passages, without their copies.
    """

    labels: list[Any]
    scores: Floats
    classes: list[Any]
    unmatched: list[str]
    matched: list[str]

    def counts(self) -> dict[Any, int]:
        """The number of texts in each class, the largest first."""
        found = Counter(dict.fromkeys(self.classes, 0))
        found.update(label for each in self._lists() for label in each)
        return dict(found.most_common())

    def columns(self, wide: bool = False) -> dict[str, list[Any]]:
        """The results as columns, for `purport.files.Table.with_results`.

        Parameters
        ----------
        wide : bool, default False
            Whether to add a column of 0 and 1 for each class.

        Returns
        -------
        dict of str to list
            `predicted`, in which several classes are joined by "; ", `score`, and any others.
        """
        joined = (JOINER.join(map(str, e)) if isinstance(e, list) else e for e in self.labels)
        scores = [None if score != score else round(score, 3) for score in self.scores.tolist()]
        found, lists = {"predicted": list(joined), "score": scores}, self._lists()
        for label in self.classes if wide else ():
            name = free_name(str(label), set(map(fold, found)))
            found[name] = [int(label in each) for each in lists]
        return found

    def to_table(self) -> Table:
        """Give `columns` as a `files.Table`."""
        return Table(self.columns())

    def _lists(self) -> list[list[Any]]:
        return [e if isinstance(e, list) else [] if e is None else [e] for e in self.labels]


def classify(
    texts: Texts,
    labels: Labels | None = None,
    examples: Examples | None = None,
    *,
    multi: bool = False,
    other: Any = None,
    encoder: str | os.PathLike[str] | None = DEFAULT_ENCODER,
    stop_words: Iterable[str] | os.PathLike[str] | None = None,
    language: str = AUTO,
) -> list[Any]:
    """Put texts into classes, from their names, descriptions and examples, which count together.

    Parameters
    ----------
    texts : iterable of str or None
        The texts, with None for a missing one.
    labels : iterable of str, or mapping, optional
        The classes' names, or a mapping from each class to its description. A description counts
        together with its class's name, unless that is a code such as "C1".
    examples : tuple of two iterables, optional
        Texts, and the class of each. Give this, `labels`, or both.
    multi : bool, default False
        Whether each text gets a list of classes, one for each subject, in the text's order.
    other : str, optional
        The name for a text that fits no class. By default it gets the nearest one.
    encoder : str, path or None
        The sentence model: "auto", a folder, a hub name, or None for no model.
    stop_words : iterable of str, or path, optional
        More words to ignore, or a file of them.
    language : str
        The texts' language: "auto", or codes such as "de" or "de,en". Where it is not English, the
        encoder "auto" is the multilingual one.

    Returns
    -------
    list
        Each text's class as it was given, or its list of them. A text that is empty, missing or a
        non-answer such as "n/a" gets None.
    """
    return predict(
        texts,
        labels,
        examples,
        multi=multi,
        other=other,
        encoder=encoder,
        stop_words=stop_words,
        language=language,
    ).labels


def predict(
    texts: Texts,
    labels: Labels | None = None,
    examples: Examples | None = None,
    *,
    multi: bool = False,
    other: Any = None,
    encoder: str | os.PathLike[str] | None = DEFAULT_ENCODER,
    stop_words: Iterable[str] | os.PathLike[str] | None = None,
    language: str = AUTO,
    progress: Progress | bool = False,
) -> Prediction:
    """Classify texts, and say how sure each class is.

    Parameters
    ----------
    texts, labels, examples, multi, other, encoder, stop_words, language
        As for `classify`.
    progress : bool or callable, optional
        Called with a stage's name, its steps done, and its steps in all.

    Returns
    -------
    Prediction
        The `labels` that `classify` gives, their `scores`, and the texts that fit no class.
    """
    if other is not None and not (isinstance(other, str | int) and str(other).strip()):
        raise InputError(f'{other!r} is no name for the texts that fit no class. Try "other".')
    settings = Settings.of(encoder=encoder, stop_words=stop_words, language=language)
    corpus = distinct(checked(texts))
    classes = Classes.of(labels, examples, other, settings)
    settings = settled(settings, [*corpus.texts, *classes.examples])
    answers = _are_answers(corpus.texts, classes, settings.language)
    with reporting(progress) as progress:
        said, work = list(compress(corpus.texts, answers)), Work(progress)
        owner, passages = _passages(said, multi, work)
        owner = np.flatnonzero(answers)[owner]
        best, score, fits = _judged(passages, classes, settings, work)

    every = list(classes.labels)
    if other is not None:
        if not any(is_named(label, other) for label in every):
            every.append(other)
        best[~fits] = next(at for at, label in enumerate(every) if is_named(label, other))
    order = np.lexsort([-score, ~fits, owner])
    surest = order[np.unique(owner[order], return_index=True)[1]]
    kept = fits & (score >= FURTHER_SCORE)
    kept[surest] = True
    found: list[dict[Any, None]] = [{} for _ in range(len(corpus.texts) + 1)]
    for at, label in zip(owner[kept].tolist(), best[kept].tolist(), strict=True):
        found[at][every[label]] = None
    scores = np.full(len(corpus.texts), np.nan)
    scores[owner[surest]] = score[surest]
    lists = (list(found[at]) for at in corpus.row.tolist())
    unmatched = np.repeat(np.flatnonzero(~fits), corpus.copies[owner[~fits]])
    return Prediction(
        [None if not each else each if multi else each[0] for each in lists],
        corpus.spread(scores, np.nan),
        every,
        [passages[at] for at in unmatched.tolist()],
        list(compress(passages, fits)),
    )


def _are_answers(texts: list[str], classes: Classes, language: str) -> Bools:
    """A "no" is an answer where it is a class's name or example."""

    def letters(text: str) -> str:
        return "".join(filter(str.isalnum, text.casefold())) or text

    answers = ~are_non_answers(texts, language)
    given = [*map(str, classes.labels), *classes.examples]
    listed = {letters(text) for text in given if len(text) <= LONGEST}
    answers[~answers] = [letters(text) in listed for text in compress(texts, ~answers)]
    return answers


def _passages(texts: list[str], multi: bool, work: Work) -> tuple[Ints, list[str]]:
    """What is classified, and the text that each is from."""
    if not multi:
        return np.arange(len(texts)), texts
    from purport.corpus.segmentation import passages_of

    bounds, start, end = passages_of(texts, "sentence", work)
    spans = zip(segment_ids(bounds).tolist(), start.tolist(), end.tolist(), strict=True)
    return segment_ids(bounds), [texts[at][left:right] for at, left, right in spans]


def _judged(
    texts: list[str], classes: Classes, settings: Settings, work: Work
) -> tuple[Ints, Floats, Bools]:
    """Each text's best class, its score, and whether it fits some class."""
    corpus = distinct(texts)
    batches = _batches(corpus.texts)
    found = [(np.zeros(0, np.int64), np.zeros(0), np.zeros(0, bool))]
    if batches:
        if settings.encoder is not None:
            load(settings.encoder, work.progress)
        method = from_examples if classes.examples else from_names
        with one_blas_thread():
            for chances, fitting in method(batches, classes, settings, work):
                found.append(
                    (chances.argmax(axis=1), chances.max(axis=1) * fitting, fitting >= 0.5)
                )
    best, score, fits = (np.concatenate(each)[corpus.row] for each in zip(*found, strict=True))
    # A copy of an example has its class, however unlike the class's other examples it is.
    shares = classes.targets[len(classes.names) :]
    sure = {classes.examples[at]: label for at, label in np.argwhere(shares == 1).tolist()}
    copies = [at for at, text in enumerate(texts) if text in sure]
    best[copies], score[copies], fits[copies] = [sure[texts[at]] for at in copies], 1, True
    return best, score, fits


def _batches(texts: list[str]) -> list[list[str]]:
    """Equal parts, each a fair sample, since distinct texts come in the order of their keys."""
    needed = max(len(texts) / BATCH_TEXTS, sum(map(len, texts)) / BATCH_CHARACTERS)
    count = min(int(np.ceil(needed)), len(texts))
    return [texts[at * len(texts) // count : (at + 1) * len(texts) // count] for at in range(count)]
