"""Search, similar documents and the match list, with documents in place of distinct texts."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from purport import search as searching
from purport._runtime.arrays import Floats, Ints, bounds_of, segment_ids
from purport.collection import assign, browse, similarity
from purport.collection.results import Hits
from purport.collection.view import View
from purport.corpus.distinct import canonical
from purport.errors import InputError
from purport.files.tabular import Listing
from purport.search.snippets import Finding, passage
from purport.search.spelling import corrected
from purport.store import clusters, documents, index, passages, postings, texts
from purport.store.database import Database
from purport.store.documents import Id
from purport.store.tree import NORMAL, Node
from purport.text import unwrap
from purport.vectors.embedding import Embedding

PASSAGES_A_HIT = 4
# A query that is a number of fewer digits is as likely an amount or an error code as an id.
SHORTEST_NUMERIC_ID = 5


@dataclass(frozen=True)
class Hit:
    """A document that search found: its `id`, `score`, `passage` and `cluster`."""

    id: Id
    score: float
    """From 0 to 1. From `similar` with a published method, it is that method's similarity."""
    passage: str
    marks: tuple[tuple[int, int], ...]
    """The start and end, in characters of `passage`, of each matching concept."""
    cluster: int
    matched: bool = True
    """Whether it has a word of the query, or one of like meaning. If not, it is only near."""
    copies: int = 0
    """The documents with the same whole text that were folded into it, with `copies=False`."""


@dataclass(frozen=True)
class Match:
    """A document that shares concepts with a text."""

    id: Id
    score: float
    """A published method's similarity. With `meaning`, the cosine of the two's concept weights."""
    concepts: tuple[str, ...]
    """As the text writes them, the weightiest first."""
    tf: tuple[int, ...]
    """Each concept's, in the document."""
    ctf: tuple[float, ...]


def search(view: View, query: str, n: int, cluster: object, copies: bool) -> Hits[Hit]:
    db, n, node = view.db, browse.whole_number("n", n), view.node(cluster)
    query, most = _text("query", query), _texts_for(db, n)
    if not most:
        return _listed(view, [])
    corpus, only = _corpus(view, node)
    hits = _hits(view, searching.search(corpus, query, most, only), n if copies else None)
    if node is None and (no_answer := clusters.no_answer(db)) is not None:
        hits = [hit for hit in hits if hit.matched or hit.cluster != no_answer]
    if named := _named(view, query.strip(), node, hits):
        hits = [named, *(hit for hit in hits if hit.id != named.id)]
    return _listed(view, (hits if copies else _folded(db, hits))[:n])


def _listed(view: View, hits: list[Hit]) -> Hits[Hit]:
    return Hits(hits, item_type=Hit, tree=view.tree)


def _corpus(view: View, node: Node | None = None) -> tuple[index.StoredCorpus, int | None]:
    """What search reads, and the cluster of it to keep to."""
    if view.is_whole and (node is None or node.depth == NORMAL):
        return index.StoredCorpus(view.db), None if node is None else node.id
    own = view.members_of(node)
    numbers = own["number"][np.argsort(-own["score"], kind="stable")]
    return index.StoredCorpus(view.db, np.array(list(dict.fromkeys(numbers.tolist())), np.int64)), 0


def _named(view: View, query: str, node: Node | None, hits: list[Hit]) -> Hit | None:
    """The document whose id the query is, unless it is a word or a short number of the texts."""
    db = view.db
    ordinary = query.isalpha() or (query.isdigit() and len(query) < SHORTEST_NUMERIC_ID)
    if (ordinary and any(hit.marks for hit in hits)) or not query.isprintable():
        return None
    if documents.look_up(db, [query])[1][0] < 0:
        return None
    id, number = documents.get(db, query).id, np.array([text_of(db, query)])
    if node is not None and not view.tree.holds(node, texts.places(db, number))[0]:
        return None
    if not (view.is_whole or id in view.ids):
        return None
    opening = passage(Finding(unwrap(texts.contents(db, number)[0]), [], 0, 0, 0))[0]
    return Hit(id, 1.0, opening, (), int(view.labels_of(number)[0]))


def _folded(db: Database, hits: list[Hit]) -> list[Hit]:
    """One hit for each whole text. Documents that share only a passage stay apart."""
    same: dict[int, list[Hit]] = {}
    wholes = documents.look_up(db, [hit.id for hit in hits])[1]
    for whole, hit in zip(wholes.tolist(), hits, strict=True):
        same.setdefault(whole, []).append(hit)
    return [replace(first, copies=len(rest)) for first, *rest in same.values()]


def correction(db: Database, query: str) -> str | None:
    query = canonical(_text("query", query))
    return None if (read := corrected(index.StoredCorpus(db), query)) == query else read


def similar(view: View, id: Id, n: int) -> Hits[Hit]:
    db = view.db
    n, number = browse.whole_number("n", n), text_of(db, id)
    if not n:
        return _listed(view, [])
    (corpus, only), own = _corpus(view), np.array([number])
    (text,) = texts.contents(db, own)
    if similarity.by_vectors(db):
        found = searching.similar(corpus, number, _texts_for(db, n), only)
    else:
        embedding = assign.embedded(db, [text])
        cosines = _within(view, _holders(db, embedding).cosines())
        cosines[number : number + 1] = 0
        numbers, scores = similarity.ranked(db, text, embedding, cosines, n + 1)
        shown = np.isin(numbers, [at for at, _ in _ids_of(view, numbers, n + 1)])
        found = searching.with_passages(corpus, number, numbers[shown], scores[shown])
    # Its copies. With the length factor, another text may score above them.
    found = [searching.RankedText(number, 1.0, unwrap(text), ()), *found]
    found.sort(key=lambda each: -each.score)
    return _listed(view, [hit for hit in _hits(view, found, n + 1) if str(hit.id) != str(id)][:n])


def matches(view: View, text: str, n: int | None) -> Listing[Match]:
    db = view.db
    most, text = None if n is None else browse.whole_number("n", n), canonical(_text("text", text))
    embedding = assign.embedded(db, [text])
    held = _holders(db, embedding)
    numbers, scores = similarity.ranked(db, text, embedding, _within(view, held.cosines()), most)
    score = dict(zip(numbers.tolist(), scores.tolist(), strict=True))
    holder = held.postings["text"].astype(np.int64)
    shown = np.flatnonzero(np.isin(holder, numbers))
    order = shown[np.lexsort([-held.products[shown], holder[shown]])]
    spans = bounds_of(np.bincount(holder[shown]))
    wordings = embedding.wordings(np.arange(len(embedding.concepts.keys)))
    result: Listing[Match] = Listing(key="matches", item_type=Match)
    for number, id in _ids_of(view, numbers, most):
        own = order[spans[number] : spans[number + 1]]
        shared = tuple(wordings[at] for at in held.concept[own].tolist())
        tf = tuple(map(round, held.postings["tf"][own].tolist()))
        ctf = tuple(round(value, 2) for value in held.postings["ctf"][own].tolist())
        result.append(Match(id, score[number], shared, tf, ctf))
    return result


@dataclass(frozen=True)
class _Holders:
    """The postings of one text's concepts."""

    postings: np.ndarray
    concept: Ints
    products: Floats
    """Each posting's weight, times the text's own."""

    def cosines(self) -> Floats:
        """By each text's number. They are above 0 for those that hold any of the concepts."""
        positive = self.products.clip(np.finfo(float).tiny)
        return np.bincount(self.postings["text"], positive).astype(np.float64, copy=False)


def _holders(db: Database, embedding: Embedding) -> _Holders:
    concepts = embedding.concepts
    weights = np.bincount(concepts.tf.indices, index.concept_weights(embedding), len(concepts.keys))
    bounds, found = postings.find(db, "concepts", concepts.keys)
    concept = segment_ids(bounds)
    return _Holders(found, concept, weights[concept] * found["weight"])


def _texts_for(db: Database, n: int) -> int:
    """How many texts to rank for n documents, of which each may hold several."""
    return min(PASSAGES_A_HIT * n if passages.exist(db) else n, db.get("texts"))


def text_of(db: Database, id: Id) -> int:
    """The number of a document's text, which it must have, or of its main passage."""
    number = int(documents.require(db, [id])[1][0])
    if number < 0:
        raise InputError(f"The document {id!r} has no text. Choose one that has.")
    return number


def _text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"The {name} must be a string, not {type(value).__name__}.")
    return value


def _within(view: View, by_text: Floats) -> Floats:
    """With 0 for each text that the view lacks."""
    return by_text * (view.is_whole or np.isin(np.arange(len(by_text)), view.members["number"]))


def _ids_of(view: View, numbers: Ints, most: int | None) -> list[tuple[int, Id]]:
    """`documents.ids_of`, of the view's own documents."""
    if view.is_whole:
        return documents.ids_of(view.db, numbers, most)
    chosen = view.kept("set of ids", lambda: set(view.ids))
    return [pair for pair in documents.ids_of(view.db, numbers) if pair[1] in chosen][:most]


def _hits(view: View, found: Iterable[searching.RankedText], n: int | None) -> list[Hit]:
    by_text = {match.row: match for match in found}
    numbers = np.array(list(by_text), np.int64)
    labels = dict(zip(by_text, view.labels_of(numbers).tolist(), strict=True))
    return [
        Hit(
            id,
            by_text[at].score,
            by_text[at].passage,
            by_text[at].marks,
            labels[at],
            by_text[at].matched,
        )
        for at, id in _ids_of(view, numbers, n)
    ]
