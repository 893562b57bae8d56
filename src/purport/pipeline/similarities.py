"""A method's similarity of every document to every other."""

import os
from collections.abc import Iterable
from typing import Any

import numpy as np

from purport._runtime.arrays import Floats
from purport._runtime.progress import Progress, reporting
from purport.clustering.similarity_rows import matrix_of
from purport.corpus.distinct import checked, distinct
from purport.errors import LimitError, check_whole
from purport.pipeline.batching import SAMPLE_CHARACTERS, Given
from purport.pipeline.run import embed
from purport.settings import DEFAULT_ENCODER, Settings, own_encoder
from purport.vectors import methods
from purport.vectors.supplied import from_encoder, from_matrix

# The matrix then takes 1.6 GB.
MOST_TEXTS = 20_000


def similarities(
    texts: Iterable[str | None],
    method: str = "meaning",
    *,
    encoder: Any = DEFAULT_ENCODER,
    seed: int = 0,
    stop_words: Iterable[str] | os.PathLike[str] | None = None,
    language: str = "auto",
    match: str = "partial",
    top_terms: float | None = None,
    vocabulary: Any = None,
    embeddings: Any = None,
    progress: Progress | bool = False,
) -> Floats:
    """Give the similarity of every text to every other, as `cluster` finds it in the same texts.

    Parameters
    ----------
    texts : iterable of str or None
        At most 20,000. Copies of a text count once in df, and have a similarity of 1. An empty or
        missing text has 0 to every other.
    method : str
        "meaning", or one of the published methods.
    encoder, seed, stop_words, language, match, top_terms, vocabulary, embeddings, progress
        As for `purport.cluster`.

    Returns
    -------
    ndarray of float32
        A symmetric matrix with a row and a column for each text, in the order given, and 1 on its
        diagonal. `meaning` may give values below 0, and the `concepts` methods values above 1.

    Raises
    ------
    LimitError
        If there are over 20,000 texts, or the distinct ones have over 35 million characters.

    Examples
    --------
    >>> similarities(["late parcel", "wrong password", "late parcel"], "tfidf").tolist()
    [[1.0, 0.0, 1.0], [0.0, 1.0, 0.0], [1.0, 0.0, 1.0]]
    """
    given = checked(texts)
    if len(given) > MOST_TEXTS:
        raise LimitError(
            f"A matrix of similarities has at most {MOST_TEXTS:,} texts, not {len(given):,}. Give "
            "a sample, or cluster them and ask the collection for each document's `similar`."
        )
    corpus = distinct(given)
    if (size := sum(map(len, corpus.texts))) > SAMPLE_CHARACTERS:
        raise LimitError(
            f"A matrix of similarities is made from at most {SAMPLE_CHARACTERS:,} characters of "
            f"text, not {size:,}. Give a sample."
        )
    model = own_encoder(encoder)
    own = model is not None or embeddings is not None
    settings = Settings.of(
        method=method,
        encoder=None if own else encoder,
        supplied=own,
        seed=seed,
        stop_words=stop_words,
        language=language,
        match=match,
        top_terms=top_terms,
        vocabulary=vocabulary,
    )
    methods.check(settings)
    check_whole("The seed", seed, 0)
    if not corpus.texts:
        return np.eye(len(given), dtype=np.float32)
    supplied = None
    with reporting(progress) as progress:
        if embeddings is not None:
            supplied = from_matrix(embeddings, corpus.row)
        elif model is not None:
            supplied = from_encoder(model, corpus.texts, None, progress)
        return matrix_of(embed(corpus, settings, progress, Given(supplied)).first, corpus.row)
