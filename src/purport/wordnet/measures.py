"""The table of measures, and each one's scaling to 0..1."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from purport._runtime.arrays import Floats, Ints
from purport.errors import unknown
from purport.wordnet import chains, overlap, taxonomy
from purport.wordnet.compiled import column, rows

CORPORA = ("brown", "semcor")

# (synsets a, synsets b) -> a matrix. Each list is sorted, with no repeats and at least one synset.
Score = Callable[[Ints, Ints], Floats]


@dataclass(frozen=True)
class Measure:
    """`scaling(score, synsets)` gives `score` scaled to 0..1, for any of those synsets."""

    score: Callable[..., Floats]
    scaling: Callable[[Score, Ints], Score]
    uses_counts: bool = False
    crosses_pos: bool = False


def _as_it_is(score: Score, synsets: Ints) -> Score:
    return score


def _over(greatest: Callable[[int], float]) -> Callable[[Score, Ints], Score]:
    return lambda score, synsets: lambda a, b: score(a, b) / greatest(a[0])


def _greatest_res(synset: int) -> float:
    """The information content of a synset seen once, in this synset's part of speech."""
    types = column("synset_types")
    return float(column("information_brown")[:-1][types == types[synset]].max()) or 1.0


def _by_distance(score: Score, synsets: Ints) -> Score:
    return lambda a, b: 1 - 1 / (1 + score(a, b))


def _by_own_overlaps(score: Score, synsets: Ints) -> Score:
    norms = np.ones(len(rows("members")))
    norms[synsets] = np.sqrt(np.maximum(overlap.own_lesk(synsets), 1))
    return lambda a, b: np.minimum(score(a, b) / norms[a][:, None] / norms[b], 1)


MEASURES = {
    "path": Measure(taxonomy.path, _as_it_is),
    "lch": Measure(taxonomy.lch, _over(taxonomy.greatest_lch)),
    "wup": Measure(taxonomy.wup, _as_it_is),
    "res": Measure(taxonomy.res, _over(_greatest_res), uses_counts=True),
    "jcn": Measure(taxonomy.jcn, _by_distance, uses_counts=True),
    "lin": Measure(taxonomy.lin, _as_it_is, uses_counts=True),
    "lesk": Measure(overlap.lesk, _by_own_overlaps, crosses_pos=True),
    "hso": Measure(chains.hso, _over(lambda synset: chains.STRONG), crosses_pos=True),
}


def measure_named(name: str, counts: str) -> tuple[Measure, Score]:
    """A measure, and its score with the information content of this corpus."""
    if not isinstance(name, str) or name not in MEASURES:
        raise unknown("measure", name, MEASURES)
    if counts not in CORPORA:
        raise unknown("set of counts", counts, CORPORA)
    measure = MEASURES[name]
    if measure.uses_counts:
        return measure, partial(measure.score, information=column(f"information_{counts}"))
    return measure, measure.score
