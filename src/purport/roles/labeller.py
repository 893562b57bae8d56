"""Find the frames of tokenised sentences."""

from itertools import pairwise

import numpy as np

from purport._runtime.arrays import Ints, bounds_of, ranges, segment_ids
from purport._runtime.parallel import blocks, thread_map
from purport.roles.frames import Frames
from purport.roles.network import Network, load
from purport.roles.spans import PREDICATE, SIDES, Arguments, find_arguments, to_frames
from purport.text import Tokens, in_other_script

# The start of the SHA-256 of the weights' files, in order of name.
LABELLER = "4c9f6fab149c"

# A longer sentence is text without stops or a table. It is read in equal parts, to bound memory.
LONGEST_SENTENCE = 200
# A sentence with more of its tokens in other scripts is not English, and gets no frames.
MOST_FOREIGN = 0.4
# Tokens for one thread at a time: enough walks to outweigh Python's cost for each stride.
BLOCK_TOKENS = 8192
# Tokens for one run of the encoder: few enough that its arrays stay in the processor's cache.
RUN_TOKENS = 1024


def label(tokens: Tokens, sentences: Ints | None = None) -> Frames:
    """The frames of many texts, as arrays. A sentence's frames depend on its own words alone.

    Parameters
    ----------
    tokens : Tokens
        The result of `purport.text.tokenize(texts)`.
    sentences : ndarray of int, optional
        The sorted indices of the sentences to label. By default, all.

    Returns
    -------
    Frames
        Every verb's position, and its arguments' roles and bounds, among the tokens.
    """
    return label_with(load(), tokens, sentences)


def label_with(network: Network, tokens: Tokens, sentences: Ints | None = None) -> Frames:
    """`label` with a given network."""
    start, end = tokens.sentences[:-1], tokens.sentences[1:]
    if sentences is not None:
        start, end = start[sentences], end[sentences]
    foreign = bounds_of(in_other_script(tokens.forms)[tokens.form])
    english = foreign[end] - foreign[start] <= MOST_FOREIGN * (end - start)
    start, end = start[english], end[english]
    pos = np.zeros(len(tokens.form), np.uint8)
    if not len(start):
        return to_frames(np.zeros(0, np.int64), [], pos)

    used = np.zeros(len(tokens.forms), bool)
    used[tokens.form[ranges(start, end)]] = True
    vectors = network.vectors([tokens.forms[form] for form in np.flatnonzero(used).tolist()])
    vector = (np.cumsum(used, dtype=np.int32) - 1)[tokens.form]

    start, length = _parts(start, end - start)
    order = np.argsort(-length, kind="stable")
    results = thread_map(
        lambda block: _label_block(network, vectors, vector, start[block], length[block], pos),
        np.split(order, _changes(np.cumsum(length[order]) // BLOCK_TOKENS)),
    )
    predicate = np.concatenate([verbs for verbs, _ in results])
    return to_frames(predicate, [side for _, sides in results for side in sides], pos)


def _changes(values: Ints) -> Ints:
    return np.flatnonzero(np.diff(values)) + 1


def _parts(start: Ints, length: Ints) -> tuple[Ints, Ints]:
    """The starts and lengths of the sentences, with each that is too long cut up."""
    count = -(-length // LONGEST_SENTENCE)
    bounds = bounds_of(count)
    whole = segment_ids(bounds)
    part = np.arange(len(whole)) - bounds[whole]
    first, after = (length[whole] * edge // count[whole] for edge in (part, part + 1))
    return start[whole] + first, after - first


def _label_block(
    network: Network, vectors: Ints, vector: Ints, start: Ints, length: Ints, pos: Ints
) -> tuple[Ints, list[Arguments]]:
    """The verbs and arguments of sentences sorted by length. Fills in their part of `pos`."""
    runs, done = [], 0
    for first, after in pairwise([0, *_changes(length).tolist(), len(length)]):
        size = int(length[first])
        for run in blocks(after - first, RUN_TOKENS // size):
            token = start[first:after][run] + np.arange(size)[:, None]
            kind, states, starts = network.encode(vectors.take(vector[token], axis=0))
            pos[token.ravel()] = kind
            at = np.flatnonzero(kind == PREDICATE)
            shape = np.full((len(at), 2), token.shape)
            runs.append((states, starts, token.ravel()[at], at, at + done, shape))
            done += token.size
    states, starts, predicate, in_run, at, shape = map(np.concatenate, zip(*runs, strict=True))

    size, step = shape.T
    before = in_run // step
    found = []
    for side, room in zip(SIDES, (before, size - 1 - before), strict=True):
        scores, rows = network.walk(side, states, starts, at, side * step, room)
        found.append(find_arguments(scores, rows, predicate, side))
    return predicate, found
