"""Rank a corpus's texts for a query, or by their likeness to one of them."""

import numpy as np

from purport.concepts.analysis import analyse
from purport.concepts.distinct import canonical
from purport.search.corpus import Corpus, Match


def search(corpus: Corpus, query: str, n: int = 10, cluster: int | None = None) -> list[Match]:
    """The `n` texts that best answer a query, the best first, from one cluster or from all."""
    analysis = analyse([canonical(query)], corpus.settings.stop_words)
    return _nearest(corpus, corpus.space.embed(analysis).vectors[0], n, cluster)


def similar(corpus: Corpus, row: int, n: int = 10) -> list[Match]:
    """The `n` other texts most like the one in this row, the most alike first."""
    found = _nearest(corpus, corpus.vectors(np.array([row]))[0], n + 1, None)
    return [match for match in found if match.row != row][:n]


def _nearest(corpus: Corpus, vector: np.ndarray, n: int, cluster: int | None) -> list[Match]:
    rows = corpus.nearest(vector, n, cluster)
    scores = (corpus.vectors(rows) @ vector).clip(0, 1)
    texts = corpus.texts(rows)
    return [Match(int(rows[at]), float(scores[at]), texts[at], ()) for at in np.argsort(-scores)]
