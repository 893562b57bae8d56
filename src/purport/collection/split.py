"""Split a cluster, or cluster everything again, from the stored vectors."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import count, zip_longest

import numpy as np
from xxhash import xxh3_128_digest

from purport._runtime.arrays import Floats, Ints
from purport._runtime.parallel import one_blas_thread
from purport._runtime.progress import Progress
from purport.clustering import sampled
from purport.clustering.centres import sums_of
from purport.clustering.detail import DETAILS, Count, Detail, count_of, detail_of
from purport.clustering.graph import Hierarchy
from purport.clustering.themes import themes_of
from purport.collection import assign, given_names
from purport.collection.constraints import Constraints, cluster_within
from purport.collection.describe import described_stored, rest
from purport.concepts.counts import tally
from purport.errors import InputError, LimitError, LossError, check_k, counted
from purport.naming import Description
from purport.store import clusters, documents, history, spaces, texts, vectors
from purport.store.clusters import Node
from purport.store.database import Database

# Above this many texts, a sample of this size is divided and the others join the nearest centre.
SAMPLE = 20_000


@dataclass(frozen=True)
class _Plan:
    """A division, worked out and yet to be written."""

    revision: str
    chosen: Node | None
    """The one cluster that is divided, or None for all."""
    divided: list[Node]
    places: np.ndarray
    nodes: list[Node]
    given: given_names.Given
    k: Count


def split(db: Database, cluster: object, k: int | None, progress: Progress) -> list[int]:
    check_k(k, 2)
    return _divide(
        db, lambda nodes: clusters.find(nodes, cluster), count_of(k, None), False, progress
    )


def recluster(
    db: Database, k: int | None, force: bool, progress: Progress, detail: str | None = None
) -> list[int]:
    check_k(k)
    return _divide(db, lambda nodes: None, count_of(k, detail), force, progress)


def _divide(
    db: Database,
    choose: Callable[[dict[int, Node]], Node | None],
    k: Count,
    force: bool,
    progress: Progress,
) -> list[int]:
    # The long step leaves the collection free for others, and is done again if they change it.
    progress("Clustering", 0, 1)
    plan = _plan(db, choose, k, force)
    with db.writing():
        if plan is None or db.get("revision") != plan.revision:
            plan = _plan(db, choose, k, force)
        assert plan is not None
        ids = _write(db, plan)
        progress("Clustering", 1, 1)
    return ids


def _plan(
    db: Database,
    choose: Callable[[dict[int, Node]], Node | None],
    k: Count,
    force: bool,
) -> _Plan | None:
    """None if the collection changed while its vectors were clustered."""
    with db.reading():
        revision, nodes, seed = db.get("revision"), clusters.read(db), spaces.settings(db).seed
        chosen = choose(nodes)
        apart = clusters.no_answer(db) if chosen is None and len(nodes) > 1 else None
        divided = [chosen] if chosen else [node for node in nodes.values() if node.id != apart]
        places = texts.places(db, texts.in_fitting_order(db, [node.id for node in divided]))
        number = k if isinstance(k, int) else None
        _check(number, len(places), chosen, apart is not None)
        constraints, losses = _constraints(places, number, chosen)
        sample = constraints.sample(SAMPLE)
        held = vectors.read(db, places["number"][sample])
        copies = documents.copies(db, places["number"][sample])
    cluster = (
        partial(_clustered, db, seed) if chosen is None else partial(sampled.cluster, seed=seed)
    )
    with one_blas_thread():
        group = constraints.group[sample]
        found = cluster_within(held, group, k, copies, cluster, constraints.apart)
        if chosen is not None and found.max() == 0:
            found = cluster_within(held, group, 2, copies, cluster)
    with db.reading():
        if db.get("revision") != revision:
            return None
        labels = _all_labels(db, places["number"], constraints, sample, found, held)
        parents = np.full(labels.max() + 1, -1)
        if chosen is None:
            parents = themes_of(sums_of(held, labels[sample]))
        given = given_names.read(db, divided)
        staying = [node.name for node in nodes.values() if node not in divided]
        names = given_names.carried(given, places["number"], labels, parents, staying)
        if chosen is not None and given_names.lost(divided, names):
            names = {0: chosen.name}
        losses += [
            f"The name “{name}” would be true of no cluster. It comes back if one fits it again."
            for name in given_names.lost(divided, names)
        ]
        if losses and not force:
            raise _refusal(losses)
        taken = [*staying, *names.values()]
        describe = partial(_described, db, chosen, places["number"], labels, parents, taken)
        if chosen is None and not isinstance(k, int):
            mark = taken, *map(_digest, (places["number"], labels, parents, copies))
            describe = partial(db.kept, ("descriptions", k), mark, describe)
        new = _nodes(db, chosen, places, labels, parents, names, describe())
    places["cluster"] = np.array([node.id for node in new])[labels]
    return _Plan(revision, chosen, divided, places, new, given, k)


def _clustered(db: Database, seed: int, held: Floats, k: Count) -> Ints:
    """The levels of these vectors are kept while the collection is open, to move between."""
    if isinstance(k, int):
        return sampled.cluster(held, k, seed)

    def every_level() -> dict[Detail, Ints]:
        hierarchy = Hierarchy(np.asarray(held, np.float32), seed)
        return {detail: hierarchy.at(detail) for detail in DETAILS}

    return db.kept("levels", (seed, _digest(held)), every_level)[k or "normal"].copy()


def _digest(values: np.ndarray) -> bytes:
    return xxh3_128_digest(np.ascontiguousarray(values).data)


def _check(k: int | None, size: int, chosen: Node | None, non_answers: bool) -> None:
    fewest, what = (1, "The collection") if chosen is None else (2, f"“{chosen.name}”")
    if (k or fewest) > size:
        aside = " besides the non-answers" if non_answers else ""
        raise InputError(
            f"{what} has {counted(size, 'distinct text')}{aside}, which cannot make "
            f"{k or fewest:,} clusters." + (f" Ask for at most {size:,}." if size >= fewest else "")
        )
    if (k or fewest) > SAMPLE:
        raise LimitError(f"One edit makes at most {SAMPLE:,} clusters. Ask for fewer.")


def _constraints(
    places: np.ndarray, k: int | None, chosen: Node | None
) -> tuple[Constraints, list[str]]:
    """Those that can be kept, and what is lost. The others are cleared from the `places`."""
    losses = []
    if chosen is None:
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
    places["merged"] = 0
    return Constraints.none(len(places)), losses


def _refusal(losses: list[str]) -> LossError:
    advice = "To go ahead, use --force (in Python, force=True). `undo` takes it back."
    error = LossError(" ".join(["Nothing was changed.", *losses]), advice, "force")
    error.losses = losses
    return error


def _all_labels(
    db: Database, numbers: Ints, constraints: Constraints, sample: Ints, found: Ints, held: Floats
) -> Ints:
    """From the sample's labels to every text's, with the largest cluster first."""
    labels, others = np.zeros(len(numbers), np.int64), np.setdiff1d(constraints.free, sample)
    labels[others] = assign.nearest_centres(db, numbers[others], sums_of(held, found))
    by_group = np.zeros(constraints.merges + 1, np.int64)
    by_group[constraints.group[sample]] = found
    labels = np.where(constraints.group < 0, labels, by_group[constraints.group])
    labels[sample] = found
    labels = labels[constraints.leader]
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]


def _described(
    db: Database, chosen: Node | None, numbers: Ints, labels: Ints, parents: Ints, taken: list[str]
) -> list[Description]:
    """The new clusters, and then their themes."""
    others = rest(db, [chosen.id]) if chosen else numbers[:0]
    sample = np.append(numbers, others), np.append(labels, np.full(len(others), -1))
    return described_stored(db, *sample, taken, parents)


def _nodes(
    db: Database,
    chosen: Node | None,
    places: np.ndarray,
    labels: Ints,
    parents: Ints,
    given: dict[int, str],
    names: list[Description],
) -> list[Node]:
    """The new clusters in the order of their labels, and then their themes."""
    heirs, fresh = _heirs(places["cluster"], labels), count(db.get("next_cluster"))
    ids = [heirs[at] if at in heirs else next(fresh) for at in range(len(names))]
    inherited = chosen.parent if chosen else None
    above = [inherited if at < 0 else ids[len(parents) + at] for at in parents]
    return [
        Node(id, given.get(at, each.name), at in given, each.concepts, parent, at >= len(parents))
        for at, (id, each, parent) in enumerate(zip_longest(ids, names, above))
    ]


def _heirs(old: Ints, labels: Ints) -> dict[int, int]:
    """The old id that each new cluster takes, if any: the largest overlaps first."""
    ids, old = np.unique(old, return_inverse=True)
    overlap = tally(labels, old, (int(labels.max()) + 1, len(ids))).tocoo()
    heirs: dict[int, int] = {}
    used = set()
    for at in np.argsort(-overlap.data, kind="stable").tolist():
        label, id = int(overlap.row[at]), int(ids[overlap.col[at]])
        if label not in heirs and id not in used:
            heirs[label] = id
            used.add(id)
    return heirs


def _write(db: Database, plan: _Plan) -> list[int]:
    ids = [node.id for node in plan.nodes if not node.theme]
    entries = "spare_names", "no_answer", "detail"
    before = history.state(db, texts.places(db, plan.places["number"]), *entries)
    if db.get("no_answer") in (node.id for node in plan.divided):
        db.set(no_answer=None)
    assign.relocate(db, plan.places)
    if plan.chosen is None:
        clusters.delete(db, {node.id for node in plan.divided} - set(ids))
        db.set(detail=detail_of(plan.k))
        level = f" at {plan.k} detail" if isinstance(plan.k, str) else ""
        kind, summary = "recluster", f"Clustered everything again{level}, into {len(ids):,}"
        summary += "" if clusters.no_answer(db) is None else " and the non-answers"
    else:
        kind, summary = "split", f"Split “{plan.chosen.name}” into {len(ids):,}"
    clusters.write(db, plan.nodes)
    given_names.remember(db, plan.given)
    if plan.chosen is not None:  # The user has parted what these names stood for.
        given_names.forget(db, plan.chosen.name, *(node.name for node in plan.nodes))
    db.set(next_cluster=max(db.get("next_cluster"), *(node.id + 1 for node in plan.nodes)))
    history.record(db, kind, summary, before)
    return ids
