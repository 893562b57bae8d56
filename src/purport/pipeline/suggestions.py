"""New codes for the texts that fit none of a code book's."""

import os
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from purport._runtime.progress import Progress, silent
from purport.corpus.distinct import checked, distinct
from purport.pipeline.run import group
from purport.settings import AUTO, DEFAULT_ENCODER, Settings
from purport.text import unwrap

# Fewer texts than this are no subject.
FEWEST_TEXTS = 3
EXAMPLES = 3
# Texts that fit a code are clustered too: as many as those that fit none, and at least these.
FEWEST_MATCHED = 50


@dataclass(frozen=True)
class Suggestion:
    """A subject that the code book lacks.

    Attributes
    ----------
    name : str
    size : int
        The number of its texts.
    concepts : tuple of str
        Its key concepts, which can serve as its description.
    examples : tuple of str
        Its most typical texts.
    """

    name: str
    size: int
    concepts: tuple[str, ...]
    examples: tuple[str, ...]


def suggest_codes(
    texts: Iterable[str | None],
    matched: Iterable[str | None] = (),
    *,
    encoder: str | os.PathLike[str] | None = DEFAULT_ENCODER,
    stop_words: Iterable[str] | os.PathLike[str] | None = None,
    language: str = AUTO,
    progress: Progress = silent,
) -> list[Suggestion]:
    """Cluster the texts that fit no code, and name the clusters.

    Parameters
    ----------
    texts : iterable of str
        As a rule, a `Prediction`'s `unmatched`.
    matched : iterable of str, optional
        Its `matched`. Clusters are relative to the texts at hand, so without these a lone new
        subject is cut in parts, and a few odd texts on an old one pass for new.
    encoder, stop_words, language, progress
        As for `purport.cluster`.

    Returns
    -------
    list of Suggestion
        One for each cluster that is mostly of the `texts`, and has three or more. Largest first.
    """
    given = checked(texts)
    new = distinct(given)
    if new.copies.sum() < FEWEST_TEXTS:
        return []
    # Distinct texts come in the order of their keys, so the first are a fair sample.
    old = distinct(checked(matched)).texts[: max(FEWEST_MATCHED, len(new.texts))]
    settings = Settings.of(encoder=encoder, stop_words=stop_words, language=language)
    grouping = group([*given, *old], None, settings, progress)
    corpus, found = grouping.distinct, []
    rows = corpus.row[: len(given)]
    copies = np.bincount(rows[rows >= 0], minlength=len(corpus.texts))
    order = np.argsort(-grouping.scores, kind="stable")
    for label, description in enumerate(grouping.descriptions):
        members = order[grouping.labels[order] == label]
        own = members[copies[members] > 0]
        size = int(copies[own].sum())
        if label != grouping.no_answer and size >= max(FEWEST_TEXTS, len(members) - len(own)):
            examples = tuple(unwrap(corpus.texts[at]) for at in own[:EXAMPLES].tolist())
            found.append(Suggestion(description.name, size, description.concepts, examples))
    return sorted(found, key=lambda each: -each.size)
