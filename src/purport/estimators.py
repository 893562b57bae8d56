"""scikit-learn estimators over texts."""

import os
from collections import Counter
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn import get_config
from sklearn.base import BaseEstimator, ClusterMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from purport._runtime.arrays import Floats, Ints, lookup, unit
from purport.clustering.centres import fits, place, sums_of
from purport.collection.create import clustered
from purport.collection.knowledge import Namer
from purport.collection.rows import Rows
from purport.corpus.distinct import Distinct, checked, distinct
from purport.errors import InputError, ModelError
from purport.files import Table
from purport.settings import DEFAULT_ENCODER, Settings
from purport.vectors import methods
from purport.vectors.embedder import Embedder
from purport.vectors.embedding import Embedding
from purport.vectors.supplied import from_encoder, from_matrix

Texts = Iterable[str | None]


class _TextEstimator(BaseEstimator):
    _embedder: Embedder

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags


class ConceptVectorizer(TransformerMixin, _TextEstimator):
    """Turn texts into a matrix of their concepts' weights. An empty text gets a row of zeros.

    Parameters
    ----------
    method : str
        A published method, which gives a sparse matrix of its weights `w` with a column for each
        concept, or "meaning", which gives that method's dense unit vectors.
    encoder : str, path or None
        The sentence model of the `meaning` method: the bundled one, a folder, a hub name, or None.
    seed : int
        The seed of the random steps.
    stop_words : iterable of str, or path, optional
        More words to ignore, or a file of them.
    language : str
        The texts' language: "auto", a code such as "de", or several, as in "de,en".
    match : {"partial", "exact"}
        Whether the published concept methods match a phrase inside a longer term.
    top_terms : float, optional
        The share of each document's terms that `synonyms` and `hypernyms` keep.

    Attributes
    ----------
    vocabulary_ : dict
        Each feature's name, and its column.
    """

    def __init__(
        self,
        method: str = "concepts",
        *,
        match: str = "partial",
        top_terms: float | None = None,
        stop_words: Iterable[str] | os.PathLike[str] | None = None,
        language: str = "auto",
        encoder: str | os.PathLike[str] | None = DEFAULT_ENCODER,
        seed: int = 0,
    ) -> None:
        self.method = method
        self.match = match
        self.top_terms = top_terms
        self.stop_words = stop_words
        self.language = language
        self.encoder = encoder
        self.seed = seed

    def fit(self, X: Texts, y: Any = None) -> Self:
        """Learn the concepts of these texts.

        Parameters
        ----------
        X : iterable of str or None
            The texts, with None for a missing one.
        y : ignored

        Returns
        -------
        self
        """
        self._fit(X)
        return self

    def fit_transform(self, X: Texts, y: Any = None) -> Any:
        """Learn the concepts of these texts, and give their features.

        Parameters
        ----------
        X : iterable of str or None
            The texts, with None for a missing one.
        y : ignored

        Returns
        -------
        sparse matrix, array or data frame
            A row for each text. Under `set_output`, a pandas frame has sparse columns for weights.
        """
        return self._output(self._matrix(*self._fit(X)), X)

    def transform(self, X: Texts) -> Any:
        """Give the texts' features. A concept that was not fitted is left out.

        Parameters
        ----------
        X : iterable of str or None
            The texts, with None for a missing one.

        Returns
        -------
        sparse matrix, array or data frame
            A row for each text. Under `set_output`, a pandas frame has sparse columns for weights.
        """
        check_is_fitted(self)
        corpus = distinct(checked(X))
        return self._output(self._matrix(self._embedder.transform(corpus.texts), corpus), X)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Name the columns.

        Parameters
        ----------
        input_features : ignored

        Returns
        -------
        numpy.ndarray of str
            Each column's concept, as the fitted texts write it, in lower case.
        """
        check_is_fitted(self)
        return np.array(list(self.vocabulary_), object)

    def _fit(self, X: Texts) -> tuple[list[Embedding], Distinct]:
        settings, corpus = Settings.of(**self.get_params(deep=False)), distinct(checked(X))
        methods.check(settings)
        if not corpus.texts:
            raise InputError("Every document is empty or missing. Give at least one with text.")
        self._embedder, embedding = Embedder.fit(corpus.texts, settings)
        self._keys = embedding.concepts.keys
        if self._embedder.method.dense:
            names = [f"{settings.method}{at}" for at in range(embedding.vectors.shape[1])]
        else:
            names = _apart(embedding.wordings(np.arange(len(self._keys))))
        self.vocabulary_ = {name: column for column, name in enumerate(names)}
        return [embedding], corpus

    def _output(self, matrix: Floats | sparse.csr_matrix, X: Texts) -> Any:
        """scikit-learn makes the data frame that was asked for, but not from a sparse matrix."""
        own = getattr(self, "_sklearn_output_config", {})
        wanted = own.get("transform", get_config()["transform_output"])
        if wanted == "default" or isinstance(matrix, np.ndarray):
            return matrix
        if wanted != "pandas":
            return matrix.toarray()
        import pandas as pd

        index = X.index if isinstance(X, pd.Series) else None
        # pandas 3 takes the cells that a sparse matrix leaves out for NaN.
        return pd.DataFrame.sparse.from_spmatrix(matrix, index).fillna(0)

    def _matrix(self, batches: Iterable[Embedding], corpus: Distinct) -> Floats | sparse.csr_matrix:
        # The last row, of zeros, is the one that a missing text's -1 picks.
        shape = (1, len(self.vocabulary_))
        if self._embedder.method.dense:
            rows = [batch.vectors for batch in batches]
            return np.vstack([*rows, np.zeros(shape, np.float32)])[corpus.row]
        parts = [*map(self._known, batches), sparse.csr_matrix(shape, dtype=np.float32)]
        return sparse.vstack(parts, "csr")[corpus.row]

    def _known(self, batch: Embedding) -> sparse.csr_matrix:
        cells = batch.weights.tocoo()
        column = lookup(self._keys, batch.concepts.keys)[cells.col]
        kept, shape = column >= 0, (cells.shape[0], len(self._keys))
        return sparse.csr_matrix((cells.data[kept], (cells.row[kept], column[kept])), shape)


class ConceptClusterer(ClusterMixin, TransformerMixin, _TextEstimator):
    """`purport.cluster` as an estimator.

    Parameters
    ----------
    k : int, optional
        The number of clusters. Left out, it is chosen.
    detail : {"broad", "normal", "fine"}, optional
        In place of `k`: a few wide subjects, the level that fits best, or many narrow ones.
    method : str
        How documents are compared.
    algorithm : str, optional
        How they are grouped: "graph" unless given.
    encoder : str, path, None, or an object with `encode(texts)`
        The sentence model of the `meaning` method: the bundled one, a folder, a hub name, or None.
    seed : int
        The seed of the random steps.
    stop_words : iterable of str, or path, optional
        More words to ignore, or a file of them.
    language : str
        The texts' language: "auto", a code such as "de", or several, as in "de,en".
    match : {"partial", "exact"}
        Whether the published concept methods match a phrase inside a longer term.
    top_terms : float, optional
        The share of each document's terms that `synonyms` and `hypernyms` keep.
    threshold : float, optional
        The least similarity for `single-pass` and `knn`, which take it in place of `k`.
    vocabulary, seeds, namer : optional
        Your own terms, the subjects that you expect, and a function that names each cluster, as
        for `purport.cluster`.
    embeddings, across : optional
        For each text that `fit` is given, your own embedding, and a value that should not decide
        its cluster. `fit` takes both too, as cross-validation needs.

    Attributes
    ----------
    labels_ : numpy.ndarray
        Each fitted text's cluster, or -1 if it is empty or missing.
    scores_ : numpy.ndarray
        Each one's cosine to the centre of the others in its cluster, or NaN.
    n_clusters_ : int
    cluster_names_ : list of str
    """

    def __init__(
        self,
        k: int | None = None,
        *,
        detail: str | None = None,
        method: str = "meaning",
        algorithm: str | None = None,
        encoder: Any = DEFAULT_ENCODER,
        seed: int = 0,
        stop_words: Iterable[str] | os.PathLike[str] | None = None,
        language: str = "auto",
        match: str = "partial",
        top_terms: float | None = None,
        threshold: float | None = None,
        vocabulary: Any = None,
        seeds: Iterable[str] | None = None,
        across: Iterable[Any] | None = None,
        embeddings: Any = None,
        namer: Namer | None = None,
    ) -> None:
        self.k = k
        self.detail = detail
        self.method = method
        self.algorithm = algorithm
        self.encoder = encoder
        self.seed = seed
        self.stop_words = stop_words
        self.language = language
        self.match = match
        self.top_terms = top_terms
        self.threshold = threshold
        self.vocabulary = vocabulary
        self.seeds = seeds
        self.across = across
        self.embeddings = embeddings
        self.namer = namer

    def fit(self, X: Texts, y: Any = None, *, embeddings: Any = None, across: Any = None) -> Self:
        """Cluster the texts, and name the clusters.

        Parameters
        ----------
        X : iterable of str or None
            The texts, with None for a missing one.
        y : ignored
        embeddings, across : optional
            In place of the estimator's own.

        Returns
        -------
        self
        """
        given = {"embeddings": embeddings, "across": across}
        options = self.get_params(deep=False) | {n: v for n, v in given.items() if v is not None}
        fresh, collection = clustered(Rows(checked(X), None, Table({})), **options)
        grouping, supplied = fresh.grouping, fresh.grouping.batches.supplied
        self._model = fresh.encoder
        self._dimensions = None if supplied is None else supplied.shape[1]
        self._embedder = grouping.embedder
        self.labels_, self.scores_ = collection.labels, collection.scores
        self._keys, row = grouping.distinct.keys, grouping.distinct.row
        self._labels = np.zeros(len(self._keys), np.int64)
        self._labels[row[row >= 0]] = self.labels_[row >= 0]
        self._vectors = np.array(grouping.vectors, np.float32)
        self.cluster_names_ = [each.name for each in collection.clusters]
        self.n_clusters_ = len(self.cluster_names_)
        return self

    def predict(self, X: Texts, *, embeddings: Any = None) -> Ints:
        """Place texts by a vote of their nearest fitted ones. A fitted text keeps its label.

        Parameters
        ----------
        X : iterable of str or None
            The texts, with None for a missing one.
        embeddings : matrix, optional
            A row for each text, if the fitted ones had such rows.

        Returns
        -------
        numpy.ndarray
            Each text's cluster, or -1 if it is empty or missing.
        """
        corpus, labels, _ = self._placed(X, embeddings)
        return corpus.spread(labels, -1)

    def transform(self, X: Texts, *, embeddings: Any = None) -> Any:
        """Give each text's similarity to each cluster.

        Parameters
        ----------
        X : iterable of str or None
            The texts, with None for a missing one.
        embeddings : matrix, optional
            A row for each text, if the fitted ones had such rows.

        Returns
        -------
        numpy.ndarray or data frame
            Texts by clusters: the cosine to each centre. An empty text gets a row of zeros.
        """
        corpus, _, vectors = self._placed(X, embeddings)
        cosines = vectors @ unit(sums_of(self._vectors, self._labels)).T
        return np.pad(cosines, [(0, 1), (0, 0)])[corpus.row]

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Name the columns of `transform`.

        Parameters
        ----------
        input_features : ignored

        Returns
        -------
        numpy.ndarray of str
            The clusters' names.
        """
        check_is_fitted(self)
        return np.array(self.cluster_names_, object)

    def score(self, X: Texts, y: Any = None, *, embeddings: Any = None) -> float:
        """Measure how well texts fit the clusters. Like inertia, this favours a large k.

        Parameters
        ----------
        X : iterable of str or None
            The texts, with None for a missing one.
        y : ignored
        embeddings : matrix, optional
            A row for each text, if the fitted ones had such rows.

        Returns
        -------
        float
            The texts' mean cosine to their clusters' centres.
        """
        corpus, labels, vectors = self._placed(X, embeddings)
        if not corpus.texts:
            return 0.0
        cosines = fits(vectors, labels, sums_of(self._vectors, self._labels))
        return float(cosines[corpus.row[corpus.row >= 0]].mean())

    def _placed(self, X: Texts, embeddings: Any) -> tuple[Distinct, Ints, Floats]:
        check_is_fitted(self)
        corpus = distinct(checked(X))
        known = lookup(self._keys, corpus.keys)
        labels, vectors, new = self._labels[known], self._vectors[known], np.flatnonzero(known < 0)
        if embeddings is not None and self._dimensions is None:
            raise InputError("The fitted texts had no embeddings of yours. Leave `embeddings` out.")
        if len(new):
            contents, own = [corpus.texts[at] for at in new], None
            if embeddings is not None:
                own = from_matrix(embeddings, corpus.row, self._dimensions)[new]
            elif self._model is not None:
                own = from_encoder(self._model, contents, self._dimensions)
            elif self._dimensions is not None:
                raise ModelError("It was fitted with your own embeddings. Pass `embeddings=` too.")
            batches = self._embedder.transform(contents, supplied=own)
            vectors[new] = np.vstack([batch.vectors for batch in batches])
            labels[new] = place(vectors[new], self._vectors, self._labels)
        return corpus, labels, vectors


def _apart(names: list[str]) -> list[str]:
    """In lower case, with a number after a repeat: a noun and a verb may be two concepts."""
    seen: Counter[str] = Counter()
    found = []
    for name in map(str.lower, names):
        seen[name] += 1
        found.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return found
