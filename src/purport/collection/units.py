"""What is clustered of each document: all of it, or each of its paragraphs or sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from purport._runtime.arrays import Floats, Ints, bounds_of, ranges, segment_ids
from purport._runtime.work import QUIET, Work
from purport.corpus.distinct import Distinct, distinct
from purport.errors import unknown
from purport.store.documents import Id
from purport.store.passages import MEMBER, main_ones

UNITS = ("document", "paragraph", "sentence")


@dataclass(frozen=True)
class Membership:
    """One passage of a document, in its cluster.

    Attributes
    ----------
    cluster : int
    score : float
        How well the passage fits it.
    start, end : int
        Where the passage stands in the document's `text`. The end is exclusive.
    """

    cluster: int
    score: float
    start: int
    end: int


@dataclass(frozen=True)
class Passage(Membership):
    """A `Membership`, with what a list of several documents' passages shows.

    Attributes
    ----------
    id : int or str
        Its document's.
    text : str
    moved : bool
        Whether the user moved it to its cluster.
    """

    id: Id
    text: str
    moved: bool


@dataclass(frozen=True)
class Units:
    """The texts to cluster, in order: one or more for each document, which is None if blank."""

    texts: Sequence[str | None]
    bounds: Ints
    """Each document's, in `texts`."""
    start: Ints
    wholes: Distinct | None
    """The documents' whole texts, unless those are the units."""

    @classmethod
    def of(cls, texts: Sequence[str | None], unit: str, work: Work = QUIET) -> "Units":
        if unit not in UNITS:
            raise unknown("unit", unit, UNITS)
        if unit == "document":
            return cls(texts, np.arange(len(texts) + 1), np.zeros(len(texts), np.int64), None)
        from purport.corpus.segmentation import passages_of

        wholes = distinct(texts)
        bounds, start, end = passages_of(wholes.texts, unit, work)
        spans = zip(segment_ids(bounds).tolist(), start.tolist(), end.tolist(), strict=True)
        cut = [*(wholes.texts[at][left:right] for at, left, right in spans), None]
        # A blank document takes the passage after the last, which is None.
        first, last = wholes.spread(bounds[:-1], len(start)), wholes.spread(bounds[1:], len(cut))
        own = ranges(first, last)
        found = [cut[at] for at in own.tolist()]
        return cls(found, bounds_of(last - first), np.append(start, [0])[own], wholes)

    @cached_property
    def corpus(self) -> Distinct:
        return distinct(self.texts)

    def whole_texts(self) -> Distinct:
        return self.corpus if self.wholes is None else self.wholes

    def members(self, corpus: Distinct, labels: Ints, scores: Floats) -> np.ndarray:
        """A `MEMBER` for each unit with text, given each distinct text's label and score."""
        own = np.flatnonzero(corpus.row >= 0)
        text, start = corpus.row[own], self.start[own]
        end = start + np.fromiter(map(len, corpus.texts), np.int64, len(corpus.texts))[text]
        columns = [segment_ids(self.bounds)[own], text, labels[text], start, end, scores[text]]
        return np.asarray(np.rec.fromarrays(columns, MEMBER))

    def shown(
        self, places: np.ndarray, labels: Ints, scores: Floats
    ) -> tuple[np.ndarray, np.ndarray]:
        """The `members` and the `main` ones, with these labels and scores of the distinct texts.

        The main one is chosen by the `places`' clusters, so that it is the same at every level.
        """
        main = self.main(self.members(self.corpus, places["cluster"], places["score"]))
        own = main["number"] >= 0
        main["cluster"][own], main["score"][own] = (
            each[main["number"][own]] for each in (labels, scores)
        )
        return self.members(self.corpus, labels, scores), main

    def main(self, members: np.ndarray) -> np.ndarray:
        """Each document's main member. A blank one's `number` and `cluster` are -1."""
        if self.wholes is not None and len(members):
            length = members["end"] - members["start"]
            members = members[
                main_ones(members["row"], members["cluster"], length, members["score"])
            ]
        found = np.full(len(self.bounds) - 1, np.array((-1, -1, -1, 0, 0, np.nan), MEMBER))
        found[members["row"]] = members
        return found


def memberships(members: np.ndarray) -> list[Membership]:
    return [Membership(*each) for each in members[["cluster", "score", "start", "end"]].tolist()]
