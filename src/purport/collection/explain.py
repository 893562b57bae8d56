"""Why a document is in its cluster, or what two documents share: their real score, taken apart."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from purport import wordnet
from purport._runtime.arrays import Floats, unit
from purport.clustering.centres import VOTERS, of_the_others
from purport.collection import assign, similarity
from purport.collection.annotations import MarkedConcept, MarkedSentence, marked
from purport.collection.browse import chosen_texts
from purport.collection.search import text_of
from purport.collection.units import Membership
from purport.collection.view import View
from purport.files import Table
from purport.files.tabular import Tabular, fields_table
from purport.language import ENGLISH
from purport.settings import Settings
from purport.store import clusters, documents, spaces, texts, vectors
from purport.store.database import Database
from purport.store.documents import Id
from purport.text import unwrap
from purport.vocabulary.links import term_links

# What an explanation lists: the concepts, the links, and the words that are tried for links.
CONCEPTS = 8
LINKS = 5
LINKED_WORDS = 30
# WordNet links any two senses, and few texts say which they mean. Words that are also used alike,
# with this cosine of their vectors, are linked by their everyday senses: "date" and "friend" fail.
LINK_COSINE = 0.3
# A longer sentence is cut to this many characters on each side of the concept.
CONTEXT = 150


@dataclass(frozen=True)
class Reason:
    """A concept's part in a score, and where it stands in one document.

    Attributes
    ----------
    concept : str
        As the document writes it.
    credit : float
        Its part of the score.
    ctf : float
        Its conceptual term frequency: the verb structures that hold it, a sentence.
    tf : int
        How often the document holds it.
    df : int
        How many of the collection's distinct texts hold it.
    sentence : str
        A sentence that holds it.
    roles : tuple of str
        Its roles in that sentence, such as "ARG1 of declined".
    other : Reason or None
        The same in the other document, where two are compared.
    """

    concept: str
    credit: float
    ctf: float
    tf: int
    df: int
    sentence: str
    roles: tuple[str, ...]
    other: "Reason | None" = None

    def lines(self) -> Iterator[str]:
        yield f"  {self.credit:+.3f} {self.concept} (df {self.df:,})"
        for each in filter(None, (self, self.other)):
            roles = "".join(f", {role}" for role in each.roles)
            yield f'         ctf {each.ctf:g}, tf {each.tf}{roles}: "{each.sentence}"'


@dataclass(frozen=True)
class Rival:
    """The other cluster that a document fits best.

    Attributes
    ----------
    id : int
        The cluster's id.
    name : str
        Its name.
    score : float
        The document's cosine to its centre.
    """

    id: int
    name: str
    score: float


@dataclass(frozen=True)
class Explanation(Tabular):
    """Why a document is in its cluster, or what two documents share. `str` gives it in words.

    Attributes
    ----------
    id : int or str
        The document.
    other : int, str or None
        The document that it is compared with, if any.
    cluster : int
        The id of the document's cluster.
    cluster_name : str
        That cluster's name.
    score : float
        The cosine to the centre of the cluster's other documents, or the method's similarity to
        the other document. Where passages are the unit, that is to its most similar passage.
    views : dict of str to float
        Each view's part of the score. They add up to it.
    encoder : float
        The encoder's part, which no word accounts for.
    concepts : tuple of Reason
        The concepts with the largest parts, the largest first.
    other_words : float
        The part of the concepts that are not listed. With theirs and `encoder` it is the score.
    links : tuple of str
        Links from its words to the cluster's key concepts, or to the other's words: those of the
        user's vocabulary, and then WordNet's.
    runner_up : Rival or None
        The other cluster that it fits best.
    neighbours : (int, int) or None
        How many of its nearest texts are in its cluster, and of how many.
    moved : bool
        Whether the user moved it to its cluster. Then the score is not why it is there.
    memberships : tuple of Membership
        Where passages are the unit, all of the document's.
    """

    id: Id
    other: Id | None
    cluster: int
    cluster_name: str
    score: float
    views: dict[str, float]
    encoder: float
    concepts: tuple[Reason, ...]
    other_words: float
    links: tuple[str, ...]
    runner_up: Rival | None = None
    neighbours: tuple[int, int] | None = None
    moved: bool = False
    memberships: tuple[Membership, ...] = ()

    def to_table(self) -> Table:
        """Give a row for each of `concepts`, as a `files.Table`."""
        own = fields_table(Reason, self.concepts).columns
        del own["other"]
        if self.other is not None:
            theirs = fields_table(Reason, (each.other or each for each in self.concepts)).columns
            own |= {f"other_{name}": theirs[name] for name in ("ctf", "tf", "sentence", "roles")}
        return Table(own)

    def lines(self) -> Iterator[str]:
        place = f"Document {self.id} is in cluster {self.cluster} ({self.cluster_name})"
        placed_by_user = self.moved and self.other is None
        if placed_by_user:
            yield f"{place} because you moved it there."
        elif self.other is None:
            yield f"{place}, with a score of {self.score:.3f}."
        else:
            yield f"Documents {self.id} and {self.other} have a similarity of {self.score:.3f}."
        if self.neighbours and self.neighbours[1]:
            yield "{} of its {} nearest texts are in that cluster.".format(*self.neighbours)
        if rival := self.runner_up:
            better = placed_by_user and rival.score > self.score
            lead = "By its text, it fits" if better else "The runner-up is"
            yield f"{lead} cluster {rival.id} ({rival.name}), with {rival.score:.3f}."
        if placed_by_user and self.score <= 0:
            yield "Its text is not like that of the others in its cluster."
            return
        yield ""
        if placed_by_user:
            yield f"Its score in its cluster is {self.score:.3f}."
        yield "The score comes from:" if self.other is None else "The similarity comes from:"
        for reason in self.concepts:
            yield from reason.lines()
        alike = "other words that are used alike"
        shared = alike if "word vectors" in self.views else "the other concepts that both hold"
        rest = "its other words" if self.other is None else shared
        if round(self.other_words, 3) or not self.concepts:
            yield f"  {self.other_words:+.3f} {rest}"
        if "encoder" in self.views:
            yield f"  {self.encoder:+.3f} the encoder's reading, which is not in any one word"
        if self.links:
            whose = "Your vocabulary's and WordNet's" if "vocabulary" in self.views else "WordNet"
            yield from ("", f"{whose} links:", *(f"  {link}" for link in self.links))

    def __str__(self) -> str:
        return "\n".join(self.lines())


@dataclass(frozen=True)
class _Side:
    """One document, with a score taken apart."""

    text: str
    keys: list[int]
    sentences: tuple[MarkedSentence, ...]
    concepts: list[MarkedConcept]
    views: dict[str, float]
    credits: Floats

    def words(self) -> list[str]:
        """Its weightiest words."""
        weightiest = sorted(self.concepts, key=lambda each: -each.weight)
        return _words(each.concept for each in weightiest)[:LINKED_WORDS]

    def reason(self, column: int, credit: float) -> Reason:
        concept = self.concepts[column]
        found = (self._context(*span) for span in concept.spans[:CONCEPTS])
        sentence, roles = max(found, key=lambda each: len(each[1]), default=("", ()))
        return Reason(concept.concept, credit, concept.ctf, concept.tf, concept.df, sentence, roles)

    def _context(self, start: int, end: int) -> tuple[str, tuple[str, ...]]:
        sentence = next(each for each in self.sentences if start < each.end)
        roles = []
        for frame in sentence.frames:
            verb = next(self.text[span.start : span.end] for span in frame if span.role == "V")
            holding = [span.role for span in frame if span.start <= start and end <= span.end]
            roles += ["the verb" if role == "V" else f"{role} of {verb}" for role in holding]
        left, right = max(sentence.start, start - CONTEXT), min(sentence.end, end + CONTEXT)
        quote = " ".join(self.text[left:right].split())
        quote = "..." * (left > sentence.start) + quote + "..." * (right < sentence.end)
        return quote, tuple(dict.fromkeys(roles))


def explain(view: View, id: Id, other: Id | None, offset: int | None) -> Explanation:
    db = view.db
    number = text_of(db, id) if offset is None else int(chosen_texts(db, [id], offset)[0])
    nodes, vector = view.tree, _vector(db, number)
    (place,) = texts.places(db, np.array([number]))
    node, settings = nodes[int(view.labels_of(np.array([number]))[0])], spaces.settings(db)
    if other is None:
        filled, copies = clusters.uses(db), documents.copies(db, np.array([number]))
        holders = {each.id: nodes.holders(each) for each in nodes.level(view.depth)}
        ids = [at for at, own in holders.items() if not filled.keys().isdisjoint(own)]
        sums = np.array([clusters.sums(db, holders[at]).sum(axis=0) for at in ids])
        side = _side(db, number, of_the_others(vector[None], sums[ids.index(node.id)], copies)[0])
        best = [at for at in np.argsort(-side.credits)[:CONCEPTS].tolist() if side.credits[at] > 0]
        reasons = [side.reason(at, float(side.credits[at])) for at in best]
        links = _links(settings, side, [node.name, *node.concepts], _words(node.concepts))
        scores = zip(ids, (unit(sums) @ vector).tolist(), strict=True)
        passed = (node.id, clusters.no_answer(db))
        rivals = [Rival(at, nodes[at].name, score) for at, score in scores if at not in passed]
        runner_up = max(rivals, key=lambda rival: rival.score, default=None)
        near = vectors.neighbours(db, vector[None], VOTERS + 1)[0][0]
        votes = view.labels_of(near[(near >= 0) & (near != number)][:VOTERS])
        neighbours = (int(np.count_nonzero(votes == node.id)), len(votes))
    else:
        side, far = _pair(db, number, other)
        reasons, links = _shared(side, far), _links(settings, side, [far.text], far.words())
        runner_up = neighbours = None
    score, encoder = sum(side.views.values()), side.views.get("encoder", 0.0)
    return Explanation(
        id=documents.get(db, id).id,
        other=None if other is None else documents.get(db, other).id,
        cluster=node.id,
        cluster_name=node.name,
        score=score,
        views=side.views,
        encoder=encoder,
        concepts=tuple(reasons),
        other_words=score - encoder - sum(reason.credit for reason in reasons),
        links=links,
        runner_up=runner_up,
        neighbours=neighbours,
        moved=bool(place["anchor"] >= 0),
    )


def _vector(db: Database, number: int) -> Floats:
    return vectors.read(db, np.array([number]))[0]


def _side(db: Database, number: int, target: Floats) -> _Side:
    (text,) = texts.contents(db, np.array([number]))
    embedding = assign.embedded(db, [text])
    credit = spaces.embedder(db).space.credit(embedding, 0, target)
    keys = embedding.concepts.keys.tolist()
    return _Side(unwrap(text), keys, *marked(db, embedding), credit.views, credit.concepts)


def _pair(db: Database, number: int, other: Id) -> tuple[_Side, _Side]:
    """A text and the other document's most similar one, each with their similarity taken apart."""
    text_of(db, other)
    second = similarity.nearest(db, number, chosen_texts(db, [other], None))
    side, far = _side(db, number, _vector(db, second)), _side(db, second, _vector(db, number))
    if similarity.by_vectors(db):
        return side, far
    score, parts = similarity.parts(db, number, second)

    def exact(each: _Side) -> _Side:
        credits = np.array([parts.get(key, 0.0) for key in each.keys])
        return replace(each, views={"concepts": score}, credits=credits)

    return exact(side), exact(far)


def _shared(side: _Side, far: _Side) -> list[Reason]:
    """The concepts that both hold. Each document credits a concept, and the mean is given."""
    there = {key: column for column, key in enumerate(far.keys)}
    pairs = [(column, there[key]) for column, key in enumerate(side.keys) if key in there]
    credits = [(float(side.credits[a] + far.credits[b]) / 2, a, b) for a, b in pairs]
    return [
        replace(side.reason(a, credit), other=far.reason(b, credit))
        for credit, a, b in sorted(credits, reverse=True)[:CONCEPTS]
    ]


def _words(phrases: Iterable[str]) -> list[str]:
    words = (
        word
        for phrase in phrases
        for token in phrase.split()
        for word in ENGLISH.content_words(token)
    )
    return list(dict.fromkeys(words))


def _links(settings: Settings, side: _Side, others: list[str], words: list[str]) -> tuple[str, ...]:
    """The vocabulary's links to the `others`, and then WordNet's to their `words`."""
    own = (
        [] if settings.vocabulary is None else term_links(settings.vocabulary, [side.text], others)
    )
    english = _wordnet_links(side.words(), words) if settings.language == "en" else ()
    return tuple(dict.fromkeys([*own, *english]))[:LINKS]


def _wordnet_links(first: list[str], second: list[str]) -> Iterator[str]:
    """Links between words that do not simply match, and that are used alike."""
    found = wordnet.links([word for word in first if word not in second], second)
    ends = unit(
        ENGLISH.word_vectors([word for each in found for word in (each.first, each.second)])
    )
    alike = (ends[::2] * ends[1::2]).sum(axis=1) >= LINK_COSINE
    return map(str, compress(found, alike))
