"""Seeds: subjects that the user expects. Each that the documents cover becomes a cluster."""

from typing import Any

import numpy as np

from purport._runtime.arrays import Bools, Floats, Ints, unit
from purport._runtime.parallel import blocks
from purport.clustering import sampled
from purport.clustering.centres import BLOCK_VECTORS, centres_of
from purport.pipeline.batching import Batches
from purport.vectors.supplied import from_encoder

# A group of documents matches a seed if their centre has this cosine to it, and this much more
# for each doubling of the number of groups: the best of many small ones is nearer by chance.
LEAST_COSINE = 0.13
PER_DOUBLING = 0.05
# A seed also takes the groups whose cosine is this share of its best one's.
ALIKE = 0.8
# It takes part of a cluster only if the whole has less than this share of that part's cosine.
WHOLE = 0.6
# The mean size of those parts, until there are this many.
PART_SIZE = 15
MOST_PARTS = 400
# The share of a seed's documents that must use its modifier, or a word with this cosine to it.
SAID_SHARE = 0.05
SAID_COSINE = 0.5


def seed_vectors(batches: Batches, model: Any) -> Floats:
    """Each seed's name as a document. `model` is the user's own encoder, if there is one."""
    embedder, supplied = batches.embedder, None
    if model is not None and batches.supplied is not None:
        supplied = from_encoder(model, embedder.settings.seeds, batches.supplied.shape[1])
    embedding, settings = embedder.embed(_names(batches), supplied=supplied), embedder.settings
    if settings.encoder or settings.supplied or settings.language == "en":
        return embedding.vectors
    # The bundled word vectors know only English, so here a seed must share a word with the texts.
    credits = (embedder.space.credit(embedding, *each) for each in enumerate(embedding.vectors))
    return embedding.vectors * np.array([[each.views.get("concepts") != 0] for each in credits])


def modifiers_used(batches: Batches) -> Bools:
    """For each text of the first batch and each seed, whether the text uses the seed's modifier.

    That is the English word before its last, if it has one. "Ancient Egypt" is near to any text on
    the Middle East, and only the word "ancient" tells whether it is their subject.
    """
    analysis, names = batches.first.analysis, _names(batches)
    words, language = analysis.words, analysis.language
    used = np.ones((len(analysis), len(names)), bool)
    if language.codes != ("en",):
        return used
    own = batches.embedder.analyse(names).words
    vectors, stems = unit(language.word_vectors(words.forms)), np.array(language.stems(words.forms))
    for at in range(len(names)):
        modifier = [own.forms[form] for form in own.form[own.document == at][-2:-1]]
        if any(language.lexicon.usual_pos(modifier)):
            alike = vectors @ unit(language.word_vectors(modifier))[0] >= SAID_COSINE
            alike |= stems == language.stems(modifier)[0]
            used[:, at] = np.bincount(words.document[alike[words.form]], minlength=len(used)) > 0
    return used


def _names(batches: Batches) -> list[str]:
    return [" ".join(name.replace("_", " ").split()) for name in batches.embedder.settings.seeds]


def seeded(
    vectors: Floats, labels: Ints, seeds: Floats, used: Bools, k: int | None, seed: int
) -> tuple[Ints, Ints]:
    """The labels after each seed has taken its documents, and each document's seed, or -1.

    `labels` are those found without seeds, and what no seed takes stays in those clusters if `k`
    allows. The vectors may lie on disk. `used` is from `modifiers_used`, for the leading ones.
    """
    count = min(MOST_PARTS, max(len(labels) // PART_SIZE, 3 * (int(labels.max()) + 1)))
    count = min(count, len(labels) // 3)
    parts = sampled.cluster(vectors, count, seed) if count > labels.max() + 1 else labels
    owner = _claimed(vectors, labels, parts, seeds, used, ALIKE)
    if k and np.count_nonzero(owner < 0) < k - len(np.unique(owner[owner >= 0])):
        owner = _claimed(vectors, labels, labels, seeds, used, np.inf)
    met, rest = np.unique(owner[owner >= 0]), np.flatnonzero(owner < 0)
    found = np.searchsorted(met, owner)
    others = np.unique(labels[rest], return_inverse=True)[1]
    if k == len(met):
        centres = unit(centres_of(vectors, np.where(owner < 0, k, found))[:k])
        for block in blocks(len(rest), BLOCK_VECTORS):
            found[rest[block]] = (vectors[rest[block]] @ centres.T).argmax(axis=1)
    elif k and others.max() + 1 != k - len(met):
        found[rest] = len(met) + sampled.cluster(vectors[rest], k - len(met), seed)
    else:
        found[rest] = len(met) + others
    return found, owner


def _claimed(
    vectors: Floats, labels: Ints, parts: Ints, seeds: Floats, used: Bools, alike: float
) -> Ints:
    """Each document's seed, or -1. Every seed chooses one group before any takes a second."""
    cosines = [_cosines(centres_of(vectors, each), seeds) for each in (labels, parts)]
    wholes, fine = (
        own * (own >= LEAST_COSINE + PER_DOUBLING * np.log2(max(4, len(own)))) * _say(groups, used)
        for own, groups in zip(cosines, (labels, parts), strict=True)
    )
    wholes *= wholes >= np.maximum(ALIKE * wholes.max(axis=0), WHOLE * fine.max(axis=0))
    level = np.zeros(len(seeds), int)
    chosen: list[Ints] = [np.full(len(wholes), -1), np.full(len(fine), -1)]
    best = np.zeros(len(seeds))
    for at, merit in enumerate([wholes, fine * (parts is not labels)]):
        waiting = merit * (best == 0)
        while waiting.max() > 0:
            group, seed = np.unravel_index(waiting.argmax(), waiting.shape)
            chosen[at][group], best[seed], level[seed] = seed, waiting[group, seed], at
            waiting[group], waiting[:, seed] = 0, 0
    for at, own in enumerate(cosines):
        nearest = np.where(best > 0, own, -1).argmax(axis=1)
        near = own[np.arange(len(own)), nearest] / best[nearest].clip(1e-9) >= alike
        more = (chosen[at] < 0) & near & (best[nearest] > 0) & (level[nearest] == at)
        chosen[at][more] = nearest[more]
    return np.where(chosen[1][parts] >= 0, chosen[1][parts], chosen[0][labels])


def _say(groups: Ints, used: Bools) -> Bools:
    """Whether enough of each group use each seed's modifier."""
    leading, counts = groups[: len(used)], np.zeros((groups.max() + 1, used.shape[1]))
    np.add.at(counts, leading, used)
    return counts >= SAID_SHARE * np.bincount(leading, minlength=len(counts))[:, None]


def _cosines(centres: Floats, seeds: Floats) -> Floats:
    """Within the views that see each seed: a matrix of embeddings has no row for one."""
    return centres @ seeds.T / np.sqrt(np.square(centres) @ (seeds != 0).T).clip(1e-9)
