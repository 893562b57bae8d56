"""The map: a disc for each cluster, related ones near, with its documents spread inside.

A disc's area goes with its cluster's size, and no two overlap. Within one, documents lie along
the cluster's two main directions, turned toward the neighbours that they resemble.

A t-SNE or UMAP of the documents themselves would take minutes for 100,000, and would let
clusters overlap. So only the centres go through t-SNE, and each disc is a PCA.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

import numpy as np

from purport._runtime.arrays import Floats, Ints, unit
from purport._runtime.parallel import blocks, one_blas_thread
from purport.clustering.centres import sums_of

# Discs are placed against one another in pairs, so more than this are first parted into regions.
MOST_DISCS = 256
# Steps of t-SNE on the centres, and then of moving overlapping discs apart.
TSNE_STEPS = 150
COLLISION_STEPS = 80
# The room that a disc keeps clear, as a multiple of its radius.
CLEARANCE = 1.18
# A cluster, or a map, starts from the last one if more than this share of it is as it was.
UNCHANGED = 0.5
# Its discs then part to this clearance, and there are at most this many, as each pair is checked.
KEPT_CLEARANCE = 1.05
MOST_KEPT = 1000
# Discs start loosely scattered, and draw in by this share a round, so none jumps a neighbour.
CONTRACTION = 0.011
# Screens are wider than they are tall.
ASPECT_RATIO = 1.5
# A cluster's main directions are found from this many of its documents, in this many rounds.
SAMPLE = 1000
POWER_ITERATIONS = 6
# Documents this many root-mean-square distances out lie three quarters of the way to the rim.
TANH_SCALE = 1.25
# The least share of its radius by which a document is jittered. Copies spread over more.
JITTER = 0.04
BLOCK = 4096


@dataclass
class MapLayout:
    """The last map of a collection. The next starts from it, so an edit moves little else."""

    rows: dict[Hashable, int] = field(default_factory=dict)
    discs: Ints = field(default_factory=lambda: np.zeros(0, int))
    """Each document's disc, and in `offsets` its place in that, in radii from the middle."""
    offsets: Floats = field(default_factory=lambda: np.zeros((0, 2)))
    places: Floats = field(default_factory=lambda: np.zeros((0, 2)))
    radii: Floats = field(default_factory=lambda: np.zeros(0))

    def positions(self, vectors: Floats, labels: Ints, ids: Sequence[Hashable]) -> Floats:
        """Each document's x and y, from 0 to 1. The same inputs in turn give the same maps."""
        if not len(labels):
            return np.zeros((0, 2))
        _, label, sizes = np.unique(labels, return_inverse=True, return_counts=True)
        members = np.split(np.argsort(label, kind="stable"), np.cumsum(sizes)[:-1])
        earlier = np.array([self.rows.get(id, -1) for id in ids])
        random = np.random.default_rng(0)
        offsets = np.empty((len(labels), 2))
        with one_blas_thread():
            centres = unit(sums_of(vectors, label))
            # A few documents more for each, so that a tiny cluster can still be seen and named.
            radii = np.sqrt(sizes + 0.05 * sizes.mean())
            heirs = [self._heirs(rows, earlier) for rows in members]
            if np.mean(earlier >= 0) <= UNCHANGED or len(radii) > MOST_KEPT:
                places, heirs = _discs(centres, radii), [rows[:0] for rows in members]
            else:
                places = _parted(self._starts(members, earlier, centres), radii)
            for at, (rows, kept) in enumerate(zip(members, heirs, strict=True)):
                offsets[rows] = _project(vectors, rows, _start_axes(at, centres, places), random)
                offsets[kept] = self.offsets[earlier[kept]]
        self.rows = {id: row for row, id in enumerate(ids)}
        self.discs, self.offsets, self.places, self.radii = label, offsets, places, radii
        found = places[label] + radii[label, None] * offsets
        found -= found.min(axis=0)
        return found / max(found.max(), 1e-9)

    def _largest_part(self, rows: Ints, earlier: Ints) -> Ints:
        """Those of these documents that come from the disc that most do."""
        known = rows[earlier[rows] >= 0]
        discs = self.discs[earlier[known]]
        return known[discs == np.bincount(discs, minlength=1).argmax()]

    def _heirs(self, rows: Ints, earlier: Ints) -> Ints:
        """A cluster's documents that keep their places: none, unless it is much as it was."""
        part = self._largest_part(rows, earlier)
        was = np.count_nonzero(self.discs == self.discs[earlier[part[0]]]) if len(part) else 0
        return part if len(part) > UNCHANGED * max(len(rows), was) else rows[:0]

    def _starts(self, members: Sequence[Ints], earlier: Ints, centres: Floats) -> Floats:
        """Where each cluster's largest part lay. A new one starts beside the most like it."""
        starts = np.full((len(members), 2), np.nan)
        for at, rows in enumerate(members):
            if len(part := earlier[self._largest_part(rows, earlier)]):
                disc = self.discs[part[0]]
                # The parts of a split start on their own sides of it.
                shift = self.offsets[part].mean(0) - self.offsets[self.discs == disc].mean(0)
                starts[at] = self.places[disc] + self.radii[disc] * shift
        new = np.isnan(starts[:, 0])
        starts[new] = starts[~new][np.argmax(centres[new] @ centres[~new].T, axis=1)]
        return starts


def positions(vectors: Floats, labels: Ints) -> Floats:
    """Each document's x and y, from 0 to 1. The same input always gives the same map."""
    return MapLayout().positions(vectors, labels, range(len(labels)))


def _parted(starts: Floats, radii: Floats) -> Floats:
    """The discs, moved only until none overlaps. Of two that do, the smaller gives way more."""
    # Discs that start at one place need a direction in which to part.
    places = starts @ [1, 1j] + 1e-6 * np.exp(1j * np.arange(len(radii)))
    touching = radii[:, None] + radii
    giving = radii**2 / (radii[:, None] ** 2 + radii**2)
    for _ in range(COLLISION_STEPS):
        directions, distances = _pairwise(places)
        if (distances >= touching).all():
            break
        overlap = np.maximum(KEPT_CLEARANCE * touching - distances, 0)
        places += np.sum(directions * giving * overlap, axis=1)
    places *= max(1, np.max(touching / _pairwise(places)[1]))
    return np.column_stack([places.real, places.imag])


def _discs(centres: Floats, radii: Floats) -> Floats:
    """Where each disc's middle goes."""
    if len(radii) <= MOST_DISCS:
        scale = np.sqrt(np.sum(radii**2))
        return scale * _few_discs(centres, CLEARANCE * radii / scale)
    regions = _regions(centres, np.arange(len(radii)))
    places, reaches = np.empty((len(radii), 2)), []
    for rows in regions:
        places[rows] = _discs(centres[rows], radii[rows])
        reaches.append(np.max(np.hypot(*places[rows].T) + radii[rows]))
    middles = unit(np.array([centres[rows].sum(axis=0) for rows in regions]))
    for rows, place in zip(regions, _discs(middles, np.array(reaches)), strict=True):
        places[rows] += place
    return places


def _regions(centres: Floats, rows: Ints) -> list[Ints]:
    """Halve along the main direction until each part is small."""
    if len(rows) <= MOST_DISCS // 4:
        return [rows]
    own = centres[rows] - centres[rows].mean(axis=0)
    along = own @ _principal_axes(own, own[:2].T)[:, 0]
    halves = np.array_split(rows[np.argsort(along, kind="stable")], 2)
    return [part for half in halves for part in _regions(centres, half)]


def _few_discs(centres: Floats, radii: Floats) -> Floats:
    """For discs that together have about the area of a unit one."""
    if len(radii) == 1:
        return np.zeros((1, 2))
    # Places are complex numbers here, which makes each pair's offset one subtraction.
    places = _tsne(centres @ centres.T)
    places -= places.mean()
    places *= np.exp(-0.5j * np.angle(np.sum(places**2)))  # its longer side now lies flat
    wide = places.real.std() + 1e-9
    places = ASPECT_RATIO * places.real / wide + 1j * places.imag / (places.imag.std() + 0.1 * wide)
    touching = radii[:, None] + radii
    for step in range(COLLISION_STEPS):
        if step < COLLISION_STEPS // 2:
            places *= 1 - CONTRACTION
        directions, distances = _pairwise(places)
        places += np.sum(directions * np.maximum(touching - distances, 0), axis=1) / 2
    places *= max(1, np.max(touching / CLEARANCE / _pairwise(places)[1]))
    places -= places.mean()
    return np.column_stack([places.real, places.imag])


def _tsne(similarity: Floats) -> np.ndarray:
    """t-SNE of the centres, from classical scaling, with each one's affinities falling by rank."""
    count = len(similarity)
    others = 1 - np.eye(count)
    ranks = np.argsort(np.argsort(-similarity, axis=1, kind="stable"))
    affinity = others * np.exp(-ranks / (0.7 * np.sqrt(count)))
    affinity = (affinity + affinity.T) / (2 * affinity.sum())
    values, axes = np.linalg.eigh(
        similarity - similarity.mean(0) - similarity.mean(1)[:, None] + similarity.mean()
    )
    flat = axes[:, :-3:-1] * np.sqrt(np.abs(values[:-3:-1]))
    flat *= np.where(flat[0] > 0, -1, 1)
    places = flat[:, 0] + 1j * flat[:, 1] + 0.01 * np.exp(1j * np.arange(count))
    speed = np.zeros_like(places)
    for step in range(TSNE_STEPS):
        near = others / (1 + np.abs(places[:, None] - places) ** 2)
        # Early exaggeration: affinities count double at first.
        pull = near * ((2 if step < TSNE_STEPS // 3 else 1) * affinity - near / near.sum())
        speed = 0.7 * speed + count / 3 * (pull @ places - pull.sum(axis=1) * places)
        places += speed
    return places


def _pairwise(places: np.ndarray) -> tuple[np.ndarray, Floats]:
    """The direction and distance to each place from each other."""
    offsets = places[:, None] - places
    distances = np.maximum(np.abs(offsets), 1e-9)
    np.fill_diagonal(distances, 1e9)
    return offsets / distances, distances


def _start_axes(at: int, centres: Floats, places: Floats) -> Floats:
    """The directions among the vectors that point east and south from this cluster."""
    offsets = places - places[at]
    near = np.argsort(np.hypot(*offsets.T), kind="stable")[1:7]
    return (centres[near] - centres[at]).T @ unit(offsets[near])


def _project(
    vectors: Floats, rows: Ints, start_axes: Floats, random: np.random.Generator
) -> Floats:
    """One cluster's documents, inside the unit disc."""
    sample = vectors[rows[:: -(-len(rows) // SAMPLE)]]
    middle = sample.mean(axis=0)
    start = start_axes + 1e-3 * random.standard_normal(start_axes.shape)
    axes = _principal_axes(sample - middle, start)
    flat = np.concatenate(
        [(vectors[rows[part]] - middle) @ axes for part in blocks(len(rows), BLOCK)]
    )
    flat = flat / (np.sqrt(2 * np.mean(flat**2, axis=0)) + 1e-4)
    flat = unit(flat) * np.tanh(np.hypot(*flat.T) / TANH_SCALE)[:, None]
    jitter = unit(random.standard_normal(flat.shape)) * np.sqrt(random.random((len(rows), 1)))
    _, text, copies = np.unique(flat.round(3) @ [1, 1j], return_inverse=True, return_counts=True)
    spread = np.maximum(np.sqrt((copies[text, None] - 1) / len(rows)), JITTER)
    return (1 - spread) * flat + spread * jitter


def _principal_axes(centred: Floats, start: Floats) -> Floats:
    """Two directions in which the rows vary most, turned as little as may be from `start`."""
    axes = start.astype(centred.dtype)
    for _ in range(POWER_ITERATIONS):
        left, _, right = np.linalg.svd(centred.T @ (centred @ axes), full_matrices=False)
        axes = left @ right
    return axes
