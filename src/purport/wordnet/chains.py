"""`hso`: Hirst and St-Onge's relatedness, by short paths that seldom change direction."""

from functools import cache

import numpy as np

from purport._runtime.arrays import Floats, Ints, bounds_of, segment_ids
from purport._runtime.parallel import blocks
from purport.wordnet.compiled import Ragged, column, pointer_mask, rows
from purport.wordnet.encoding import POINTERS

DIRECTIONS = {
    "U": tuple(kind for kind in POINTERS if kind.endswith(("hypernym", "meronym"))),
    "D": (*(k for k in POINTERS if k.endswith(("hyponym", "holonym"))), "entailment", "cause"),
    "H": ("antonym", "attribute", "similar", "also-see", "pertainym"),
}
SHAPES = ("U", "D", "H", "UD", "UH", "DH", "HD", "UHD")
STRONG, MEDIUM, MOST_LINKS = 16, 8, 5

# A small letter is a link followed against its direction. One search from a synset so finds the
# paths that leave it and the paths that reach it.
_MOVES = "UDHudh"
# How far around the targets to look before the search, so that it can drop hopeless paths.
_LOOKAHEAD = 3
# Searches made at a time: few enough that their frontier stays in the CPU's cache.
_SEARCHES = 32


def hso(a: Ints, b: Ints) -> Floats:
    """16 for a strong relation, otherwise 8 - length - turns on the best allowed path, or 0."""
    targets = np.full(len(rows("pointers")), -1, np.int32)
    targets[a] = np.arange(len(a))
    remoteness = _remoteness(a)
    scores = np.zeros((len(b), len(a)), np.int8)
    for block in blocks(len(b), _SEARCHES):
        _search(b[block], targets, remoteness, scores[block])
    same = np.flatnonzero(targets[b] >= 0)
    scores[same, targets[b[same]]] = STRONG
    return scores.T.astype(np.float64)


@cache
def _graph() -> tuple[Ragged, np.ndarray]:
    """The links by synset and move, and which of them are strong relations."""
    pointers, kinds = rows("pointers"), column("pointer_kinds")
    sources, targets = segment_ids(pointers.bounds), pointers.items.astype(np.int64)
    moves = np.argmax([pointer_mask(DIRECTIONS[way]) for way in "UDH"], axis=0)[kinds]
    strong = column("pointer_compounds") | (moves == _MOVES.index("H"))
    row = np.append(sources * len(_MOVES) + moves, targets * len(_MOVES) + moves + 3)
    # Sorting packed numbers is several times quicker than sorting by index.
    packed = np.sort(row << 32 | np.append(targets, sources) << 1 | np.tile(strong, 2))
    bounds = bounds_of(np.bincount(row, minlength=len(pointers) * len(_MOVES))).astype(np.int32)
    return Ragged(packed.astype(np.int32) >> 1, bounds), (packed & 1).astype(np.bool_)


@cache
def _automaton() -> tuple[Ints, Ints]:
    """A state for each shape: the state after each move (0 if it is not allowed), and its turns."""
    backward = [shape[::-1].lower() for shape in SHAPES]
    states = ["", *SHAPES, *backward]
    following = np.zeros((len(states), len(_MOVES)), np.int64)
    for number, state in enumerate(states):
        for move, letter in enumerate(_MOVES):
            shape = state if state.endswith(letter) else state + letter
            following[number, move] = states.index(shape) if shape in states else 0
    return following, np.array([len(state) - 1 for state in states], np.int8)


def _remoteness(targets: Ints) -> Ints:
    """For each synset, a lower bound on the links between it and the nearest target."""
    links = _graph()[0]
    neighbours = Ragged(links.items, links.bounds[:: len(_MOVES)])
    remoteness = np.full(len(neighbours), _LOOKAHEAD + 1, np.uint8)
    remoteness[targets] = 0
    for distance in range(1, _LOOKAHEAD + 1):
        reached = links.items[neighbours.places(np.flatnonzero(remoteness == distance - 1))[1]]
        remoteness[reached] = np.minimum(remoteness[reached], distance)
    return remoteness


def _search(sources: Ints, targets: Ints, remoteness: Ints, scores: Ints) -> None:
    """Breadth first from all the sources at once, over pairs of a synset and a path's shape."""
    (links, strong), (following, turns) = _graph(), _automaton()
    row: Ints = np.arange(len(sources))
    synset, state = sources, np.zeros_like(row)
    for length in range(1, MOST_LINKS + 1):
        going, move = np.nonzero((following > 0)[state])
        row, state = row[going], following[state[going], move]
        path, link = links.places(synset[going] * len(_MOVES) + move)
        synset = links.items[link]
        near = np.flatnonzero(remoteness[synset] <= MOST_LINKS - length)
        path, synset = path[near], synset[near]
        row, state = row[path], state[path]

        score = (MEDIUM - length - turns)[state]
        if length == 1:
            score[strong[link[near]]] = STRONG
        hit = np.flatnonzero(targets[synset] >= 0)
        np.maximum.at(scores.ravel(), row[hit] * scores.shape[1] + targets[synset[hit]], score[hit])

        if length < MOST_LINKS - 1:  # Later, repeats cost less than finding them.
            packed = np.sort(row << 40 | state << 32 | synset)
            packed = packed[np.diff(packed, prepend=-1) > 0]
            row, state, synset = packed >> 40, packed >> 32 & 0xFF, packed & 0xFFFFFFFF
