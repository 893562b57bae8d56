"""New codes for the texts that fit none of a code book's."""

import os
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from purport._runtime.progress import Progress, silent
from purport.concepts.distinct import checked, distinct
from purport.pipeline.run import group
from purport.settings import AUTO, DEFAULT_ENCODER, Settings
from purport.text import unwrap

# Fewer texts than this are no subject.
FEWEST_TEXTS = 3
EXAMPLES = 3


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
    encoder, stop_words, language, progress
        As for `purport.cluster`.

    Returns
    -------
    list of Suggestion
        One for each cluster of three texts or more, the largest first.
    """
    given = checked(texts)
    if distinct(given).copies.sum() < FEWEST_TEXTS:
        return []
    settings = Settings.of(encoder=encoder, stop_words=stop_words, language=language)
    grouping = group(given, None, settings, progress)
    corpus, found = grouping.distinct, []
    order, copies = np.argsort(-grouping.scores, kind="stable"), corpus.copies
    for label, description in enumerate(grouping.descriptions):
        own = order[grouping.labels[order] == label]
        if label != grouping.no_answer and (size := int(copies[own].sum())) >= FEWEST_TEXTS:
            examples = tuple(unwrap(corpus.texts[at]) for at in own[:EXAMPLES].tolist())
            found.append(Suggestion(description.name, size, description.concepts, examples))
    return found
