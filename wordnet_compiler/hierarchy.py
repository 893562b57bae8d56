"""Each synset's ancestors, and how far off they are."""

import numpy as np

from wordnet_compiler.packing import Arrays, flat, ragged
from wordnet_compiler.source import Source


def hierarchy(source: Source) -> Arrays:
    """The arrays of the is-a hierarchy. The verbs' virtual root is numbered after the synsets."""
    synsets = source.synsets
    root = len(synsets)
    parents = [[to for symbol, to in synset.pointers if symbol[0] == "@"] for synset in synsets]
    steps: list[dict[int, int]] = [{synset: 0} for synset in range(root + 1)]
    depths, least_depths, forks = [1] * (root + 1), [1] * (root + 1), [False] * root
    done = [False] * root

    def climb(synset: int) -> None:
        if done[synset] or not parents[synset]:
            return
        done[synset] = True
        found = steps[synset]
        for parent in parents[synset]:
            climb(parent)
            for ancestor, count in steps[parent].items():
                if ancestor not in found or count < found[ancestor]:
                    found[ancestor] = count + 1
        depths[synset] = 1 + max(depths[parent] for parent in parents[synset])
        least_depths[synset] = 1 + min(least_depths[parent] for parent in parents[synset])
        forks[synset] = len(parents[synset]) > 1 or forks[parents[synset][0]]

    for synset in range(root):
        climb(synset)
    for found, synset in zip(steps, synsets, strict=False):
        if synset.type == "v":
            found[root] = max(found.values()) + 1

    # Last name first: `wup` gives a tie to the ancestor that stands latest in the row.
    names = [*(_name(source, synset) for synset in range(root)), ""]
    rows = [sorted(found, key=names.__getitem__, reverse=True) for found in steps[:root]]
    climbs = [[steps[synset][ancestor] for ancestor in row] for synset, row in enumerate(rows)]
    # Below a synset with two parents, the shortest path to an ancestor may pass above it.
    paths = [
        [min(steps[synset][top] + down for top, down in steps[at].items()) for at in row]
        if forks[synset]
        else climbs[synset]
        for synset, row in enumerate(rows)
    ]
    return {
        **ragged("parents", parents),
        **ragged("ancestors", rows),
        "ancestor_steps": flat(climbs, np.uint8),
        "ancestor_distances": flat(paths, np.uint8),
        "depths": np.array(depths, np.uint8),
        "least_depths": np.array(least_depths, np.uint8),
        "breadths": np.bincount(flat(rows, np.int32)).astype(np.int32),
        **{
            f"information_{corpus}": _information(source, counts, parents)
            for corpus, counts in source.counts.items()
        },
    }


def _name(source: Source, synset: int) -> str:
    entry = source.entries[source.synsets[synset].members[0]]
    return f"{entry.lemma.replace(' ', '_')}.{entry.pos}.{entry.senses.index(synset) + 1:02d}"


def _information(source: Source, counts: list[int], parents: list[list[int]]) -> np.ndarray:
    """-ln p of each noun and verb, where a synset that was never seen counts once."""
    information = np.zeros(len(counts) + 1)
    for pos in "nv":
        members = [number for number, synset in enumerate(source.synsets) if synset.type == pos]
        total = sum(counts[number] for number in members if not parents[number])
        information[members] = np.log(total / np.maximum(np.array(counts)[members], 1))
    return information
