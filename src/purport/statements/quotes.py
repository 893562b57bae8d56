"""Count a statement: find the sentences that entail its wording.

Word vectors put the sentences in order, and the entailment model reads down that order until it
has stopped finding any.
"""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
from scipy import sparse

from purport._runtime.arrays import Floats, Ints, bounds_of, ranges, segment_ids, unit
from purport._runtime.parallel import blocks
from purport._runtime.progress import Progress, silent
from purport.clauses.reversal import propositions, reverses
from purport.encoder import entailment
from purport.encoder.entailment import ENTAILS, pieces_of
from purport.encoder.static_vectors import piece_vectors
from purport.text import blank_addresses, tokenize
from purport.text.tokenizer import intern

# A sentence says a wording if the model gives entailment this chance.
SURE = 0.7
# A longer sentence is read, and quoted, in parts of up to this many tokens.
LONGEST = 64
# After a first few, sentences are read in rounds of so many, or of a quarter of those before.
FIRST, ROUND = 10, 32
# A count ends with the round in which less than this share say it.
LEAST_YIELD = 0.15
# Pieces with a lower cosine than this are unrelated, and so is a sentence with less of a wording.
UNRELATED = 0.2
BLOCK_TEXTS = 4096


class Sentences:
    """The sentences of some English messages. One that stands in several is read once."""

    def __init__(self, messages: Sequence[str], progress: Progress = silent) -> None:
        parts, written = [np.zeros((0, 3), np.int64)], []
        for block in blocks(len(messages), BLOCK_TEXTS):
            if block.start:
                progress("Reading sentences", block.start, len(messages))
            parts.append(np.add(cut(messages[block]), [block.start, 0, 0]))
            plain = list(map(blank_addresses, messages[block]))
            written += [plain[row - block.start][a:b].strip() for row, a, b in parts[-1].tolist()]
        self.row, self.start, self.end = np.concatenate(parts).T
        self.distinct, self.sentence = intern(written)
        self._uses = np.argsort(self.sentence, kind="stable")
        self._bounds = bounds_of(np.bincount(self.sentence, minlength=len(self.distinct)))

        split = (pieces_of(self.distinct[at]) for at in blocks(len(self.distinct), BLOCK_TEXTS))
        packed = [(np.fromiter(chain(*each), np.int32), [*map(len, each)]) for each in split]
        self._pieces = np.concatenate([np.zeros(0, np.int32), *(ids for ids, _ in packed)])
        self._starts = bounds_of([length for _, own in packed for length in own])
        used = np.bincount(self._pieces) > 0
        held = (np.ones(len(self._pieces), np.float32), (used.cumsum() - 1)[self._pieces])
        shape = len(self.distinct), int(used.sum())
        self._holders = sparse.csr_array((*held, self._starts), shape).tocsc()
        self._vectors = piece_vectors(np.flatnonzero(used))
        self._directions = unit(self._vectors)

    def at(self, rows: Ints, offsets: Ints) -> Ints:
        """The place of the sentence that holds each character."""
        return np.searchsorted(self.row << 32 | self.start, rows << 32 | offsets, "right") - 1

    def places(self, distinct: Ints) -> Ints:
        """Where these distinct sentences stand, in their order: once for each message."""
        places = self._uses[ranges(self._bounds[distinct], self._bounds[distinct + 1])]
        return places[np.sort(np.unique(self.row[places], return_index=True)[1])]

    def chances(self, questions: Sequence[tuple[Ints, str]]) -> list[Floats]:
        """For some distinct sentences and a wording, the chance that each entails it."""
        hypotheses = pieces_of([wording for _, wording in questions])
        found = entailment.chances(
            (self._pieces[start:end].tolist(), hypothesis)
            for (own, _), hypothesis in zip(questions, hypotheses, strict=True)
            for start, end in zip(self._starts[own], self._starts[own + 1], strict=True)
        )
        return np.split(found[:, ENTAILS], bounds_of([len(own) for own, _ in questions])[1:])[:-1]

    def saying(self, wording: str, progress: Progress = silent) -> Iterator[Ints]:
        """The distinct sentences that say it, the surest first: all so far, after each round."""
        order, chances, going = self._order(wording), np.zeros(0, np.float32), True
        (claimed,) = propositions([wording])
        while going:
            due = order[len(chances) :][: max(ROUND, len(chances) // 4) if len(chances) else FIRST]
            (latest,) = self.chances([(due, wording)])
            sure = np.flatnonzero(latest >= SURE)
            theirs = propositions([self.distinct[at] for at in due[sure]])
            latest[sure] *= [not reverses(claimed, each) for each in theirs]
            chances = np.append(chances, latest)
            yield order[np.argsort(-chances, kind="stable")[: np.count_nonzero(chances >= SURE)]]
            rest = len(chances) < len(order)
            going = rest and (len(chances) == FIRST or (latest >= SURE).mean() >= LEAST_YIELD)
            if going and len(chances) > FIRST + ROUND:
                progress("Reading sentences", len(chances), len(order))

    def _order(self, wording: str) -> Ints:
        """The sentences that are related to it, by how much they have of its words or like ones."""
        vectors = piece_vectors(np.array(pieces_of([wording])[0]))
        weights = np.linalg.norm(vectors, axis=1)
        scores = np.zeros(len(self.distinct), np.float32)
        for weight, cosines in zip(weights, unit(vectors) @ self._directions.T, strict=True):
            like = np.flatnonzero(cosines > UNRELATED)
            holders, best = self._holders[:, like], np.zeros_like(scores)
            np.maximum.at(best, holders.indices, np.repeat(cosines[like], np.diff(holders.indptr)))
            scores += weight * best
        related = np.flatnonzero(scores > UNRELATED * weights.sum())
        return related[np.argsort(-scores[related], kind="stable")]


def cut(messages: Sequence[str]) -> Ints:
    """The row, the start and the end of each sentence, or of each equal part of a long one."""
    tokens = tokenize(messages)
    lengths = np.diff(tokens.sentences)
    parts = -(-lengths // LONGEST)
    sentence, rank = segment_ids(bounds_of(parts)), ranges(0 * parts, parts)
    first = tokens.sentences[sentence] + rank * lengths[sentence] // parts[sentence]
    last = np.append(first[1:], len(tokens.form))[: len(first)] - 1
    row = segment_ids(tokens.documents)[sentence]
    return np.column_stack([row, tokens.start[first], tokens.end[last]])
