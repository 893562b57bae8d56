"""`hso`: Hirst and St-Onge's relatedness, by short paths that seldom change direction."""

from functools import cache

import numpy as np

from purport._runtime.arrays import Floats, Ints, bounds_of, owners
from purport.wordnet.compiled import Rows, column, pointer_mask, rows
from purport.wordnet.encoding import POINTERS
from purport.wordnet.loops import suited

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
# About how many links a search from one synset follows when it can drop no path.
_STEPS_A_SEARCH = 5000


def hso(a: Ints, b: Ints) -> Floats:
    """16 for a strong relation, otherwise 8 - length - turns on the best allowed path, or 0."""
    links, strong = _graph()
    targets = np.full(len(rows("pointers")), -1, np.int32)
    targets[a] = np.arange(len(a))
    scores = np.zeros((len(b), len(a)))
    suited(_search, _STEPS_A_SEARCH * len(b) * min(1, len(a) / 200))(
        (links.items, links.bounds, strong), _automaton(), b, targets, _remoteness(a), scores
    )
    return scores.T


@cache
def _graph() -> tuple[Rows, np.ndarray]:
    """The links by synset and move, and which of them are strong relations."""
    pointers, kinds = rows("pointers"), column("pointer_kinds")
    sources, targets = owners(pointers.bounds), pointers.items.astype(np.int64)
    moves = np.argmax([pointer_mask(DIRECTIONS[way]) for way in "UDH"], axis=0)[kinds]
    strong = column("pointer_compounds") | (moves == _MOVES.index("H"))
    row = np.append(sources * len(_MOVES) + moves, targets * len(_MOVES) + moves + 3)
    # Sorting packed numbers is several times quicker than sorting by index.
    packed = np.sort(row << 32 | np.append(targets, sources) << 1 | np.tile(strong, 2))
    bounds = bounds_of(np.bincount(row, minlength=len(pointers) * len(_MOVES))).astype(np.int32)
    return Rows(packed.astype(np.int32) >> 1, bounds), (packed & 1).astype(np.bool_)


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
    return following, np.array([len(state) - 1 for state in states])


def _remoteness(targets: Ints) -> Ints:
    """For each synset, a lower bound on the links between it and the nearest target."""
    links = _graph()[0]
    neighbours = Rows(links.items, links.bounds[:: len(_MOVES)])
    remoteness = np.full(len(neighbours), _LOOKAHEAD + 1, np.uint8)
    remoteness[targets] = 0
    for distance in range(1, _LOOKAHEAD + 1):
        reached = links.items[neighbours.places(np.flatnonzero(remoteness == distance - 1))[1]]
        remoteness[reached] = np.minimum(remoteness[reached], distance)
    return remoteness


def _search(
    graph: tuple[Ints, Ints, np.ndarray],
    automaton: tuple[Ints, Ints],
    sources: Ints,
    targets: Ints,
    remoteness: Ints,
    scores: Floats,
) -> None:
    """Breadth first from each source, over pairs of a synset and the shape that reached it."""
    links, bounds, strong = graph
    following, turns = automaton
    moves = following.shape[1]
    seen = np.zeros(len(targets), np.int32)  # a bit for each state
    queue = np.empty((len(targets) * len(turns), 2), np.int32)

    for row in range(len(sources)):
        queue[0, 0], queue[0, 1] = sources[row], 0
        done, queued = 0, 1
        for length in range(1, MOST_LINKS + 1):
            level = queued
            for at in range(done, level):
                synset, state = queue[at, 0], queue[at, 1]
                for move in range(moves):
                    after = following[state, move]
                    if after == 0:
                        continue
                    for link in range(
                        bounds[synset * moves + move], bounds[synset * moves + move + 1]
                    ):
                        reached = links[link]
                        if remoteness[reached] > MOST_LINKS - length:
                            continue
                        if targets[reached] >= 0:
                            score = MEDIUM - length - turns[after]
                            if length == 1 and strong[link]:
                                score = STRONG
                            if score > scores[row, targets[reached]]:
                                scores[row, targets[reached]] = score
                        if length < MOST_LINKS and not seen[reached] >> after & 1:
                            seen[reached] |= 1 << after
                            queue[queued, 0], queue[queued, 1] = reached, after
                            queued += 1
            done = level
        for at in range(queued):
            seen[queue[at, 0]] = 0
        if targets[sources[row]] >= 0:
            scores[row, targets[sources[row]]] = STRONG
