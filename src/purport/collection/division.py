"""Cluster the texts of one node, or all texts, again from their stored vectors."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from xxhash import xxh3_128_digest

from purport._runtime.arrays import Floats, Ints
from purport._runtime.parallel import one_blas_thread
from purport.clustering import sampled
from purport.clustering.centres import sums_of
from purport.collection import assign
from purport.collection.constraints import Constraints, cluster_within
from purport.collection.subclusters import SAMPLE
from purport.errors import InputError, LimitError, LossError, counted
from purport.store import clusters, documents, spaces, texts, vectors
from purport.store.database import Database
from purport.store.tree import FINE, NORMAL, Node

# A new node is an old one again, and keeps its name, if each has this share of the other's texts.
CLEAR_FIT = 2 / 3


@dataclass(frozen=True)
class Division:
    places: np.ndarray
    """The texts' places, without the moves and merges that it undoes."""
    losses: list[str]
    constraints: Constraints
    sample: Ints
    held: Floats
    found: Ints
    """The sample's labels."""

    def labels(self, db: Database) -> Ints:
        """Every text's, with the largest cluster first."""
        kept, sample, numbers = self.constraints, self.sample, self.places["number"]
        labels, others = np.zeros(len(numbers), np.int64), np.setdiff1d(kept.free, sample)
        labels[others] = assign.nearest_centres(db, numbers[others], sums_of(self.held, self.found))
        by_group = np.zeros(kept.merges + 1, np.int64)
        by_group[kept.group[sample]] = self.found
        labels = np.where(kept.group < 0, labels, by_group[kept.group])
        labels[sample] = self.found
        labels = labels[kept.leader]
        return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]


def divided(db: Database, node: Node | None, k: int | None) -> Division:
    """The long step leaves the collection free for others, and is kept under what it read.

    So a second call, inside the change, repeats it only if an edit has touched those texts.
    """
    with db.reading():
        apart, seed = None if node else set_apart(db), spaces.settings(db).seed
        every = [each.id for each in clusters.read(db).at_depth(NORMAL) if each.id != apart]
        places = texts.places(db, texts.in_fitting_order(db, [node.id] if node else every))
        aside = "" if apart is None else " besides the non-answers"
        check_count(k, node, len(places), counted(len(places), "distinct text") + aside)
        constraints, losses = _constraints(places, k, node)
        sample = constraints.sample(SAMPLE)
        held = vectors.read(db, places["number"][sample])
        copies, group = documents.copies(db, places["number"][sample]), constraints.group[sample]

    def of_sample() -> Ints:
        plainly = partial(sampled.cluster, seed=seed)
        with one_blas_thread():
            found = cluster_within(held, group, k, copies, plainly, constraints.apart)
            if node is not None and found.max() == 0:
                return cluster_within(held, group, 2, copies, plainly)
        return found

    read = [xxh3_128_digest(np.ascontiguousarray(each).data) for each in (held, group, copies)]
    found = db.kept("division", (read, k, node is None, constraints.apart), of_sample)
    return Division(places, losses, constraints, sample, held, found)


def set_apart(db: Database) -> int | None:
    """The non-answers' cluster, which stays as it is unless it is the only one."""
    return clusters.no_answer(db) if clusters.read(db).at_depth(NORMAL)[1:] else None


def check_count(k: int | None, node: Node | None, size: int, held: str) -> None:
    """Refuse more parts than there are things to divide. `held` says how many those are."""
    fewest, what = (1, "The collection") if node is None else (2, f"“{node.name}”")
    if (k or fewest) > size:
        raise InputError(
            f"{what} has {held}, which cannot make {k or fewest:,} clusters."
            + (f" Ask for at most {size:,}." if size >= fewest else "")
        )
    if (k or fewest) > SAMPLE:
        raise LimitError(f"One edit makes at most {SAMPLE:,} clusters. Ask for fewer.")


def check_losses(losses: list[str], force: bool) -> None:
    if losses and not force:
        advice = "To go ahead, use `force=True`. `undo` takes it back."
        error = LossError(" ".join(["Nothing was changed.", *losses]), advice, "force")
        error.losses = losses
        raise error


def overlaps(old: Ints, new: Ints) -> tuple[Ints, Ints, Floats, Floats]:
    """Each pair of an old and a new label that share texts, and that share of the one and other."""
    width = int(new.max()) + 1
    pairs, shared = np.unique(old * width + new, return_counts=True)
    one, other = np.divmod(pairs, width)
    return one, other, shared / np.bincount(old)[one], shared / np.bincount(new)[other]


def _constraints(
    places: np.ndarray, k: int | None, node: Node | None
) -> tuple[Constraints, list[str]]:
    """Those that can be kept, and what is lost. The others are cleared from the `places`."""
    losses = []
    if node is None:
        kept = Constraints.of(places)
        most = len(kept.free) + kept.merges
        if (k or 0) <= most:
            moved = places["anchor"] >= 0
            places["anchor"][moved] = places["number"][kept.leader[moved]]
            return kept, []
        losses = [
            f"Your moves and merges would be reversed: they allow {counted(most, 'cluster')}."
        ]
        places["anchor"] = -1
    if node is None or node.depth != FINE:
        places["merged"] = 0
    return Constraints.none(len(places)), losses
