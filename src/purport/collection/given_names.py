"""Names that the user gave follow their documents when clusters are drawn anew.

`spare_names` keeps each name with the texts that it was given to, so a name that has been joined to
others, set aside or left on a part comes back when a cluster fits it again.
"""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from purport._runtime.arrays import Bools, Ints
from purport.store import clusters, texts
from purport.store.clusters import Node
from purport.store.database import Database

LONGEST_NAME = 200
JOINT = " & "
# A name is true of a cluster if it was given to this share of the cluster's texts.
TRUE_SHARE = 2 / 3

Given = dict[str, Ints]
"""Each name, with the numbers of the texts that it was given to."""


def read(db: Database, nodes: Iterable[Node]) -> Given:
    """The spare names, and those that these clusters or themes bear."""
    every = clusters.read(db)
    given: Given = {name: np.array(own, np.int64) for name, own in db.get("spare_names").items()}
    named = {n.name: texts.members(db, clusters.leaves(every, n)) for n in nodes if n.renamed}
    borne = np.concatenate([np.zeros(0, np.int64), *named.values()])
    for name, own in named.items():
        given[name] = np.union1d(own, np.setdiff1d(given.get(name, own), borne))
    return given


def remember(db: Database, given: Given) -> None:
    db.set(spare_names={name: own.tolist() for name, own in given.items() if len(own)})


def forget(db: Database, *names: str) -> None:
    """The user has taken these names back, or given them anew."""
    folded, spare = {name.casefold() for name in names}, db.get("spare_names").items()
    db.set(spare_names={name: own for name, own in spare if name.casefold() not in folded})


def carried(
    given: Given, numbers: Ints, labels: Ints, parents: Ints, taken: Iterable[str]
) -> dict[int, str]:
    """The names of some of the new clusters, by label, and of themes, numbered after the clusters.

    Each name goes to the one that it fits best. Names that meet there are joined. One that is not
    true there takes the best of the others that it is true of.
    """
    count = len(parents)
    theme = np.where(parents[labels] < 0, -1, count + parents[labels])

    def tally(rows: Bools | slice) -> Ints:
        both = np.concatenate([labels[rows], theme[rows]])
        return np.bincount(both[both >= 0], minlength=count + int(parents.max()) + 1)

    sizes, claims, true_of = tally(slice(None)), [], {}
    for name, own in given.items():
        held = np.isin(numbers, own)
        if 2 * np.count_nonzero(held) > len(own):
            inside = tally(held)
            fit = inside / (sizes + np.count_nonzero(held))  # half of the F-measure
            true_of[name] = [
                at
                for at in np.argsort(-fit, kind="stable").tolist()
                if inside[at] >= TRUE_SHARE * sizes[at]
            ]
            home = int(fit.argmax())
            rows = np.flatnonzero(held & ((labels == home) | (theme == home)))
            claims.append((-fit[home], name, home, rows))
    chosen: dict[int, list[str]] = {}
    covered = {home: np.zeros(0, np.int64) for _, _, home, _ in claims}
    for _, name, home, rows in sorted(claims, key=lambda claim: claim[:2]):
        if np.isin(rows, covered[home]).mean() < 0.5:
            chosen.setdefault(home, []).append(name)
            covered[home] = np.union1d(covered[home], rows)
    names: dict[str, tuple[int, str]] = {}
    for home, parts in chosen.items():
        name = JOINT.join(parts)
        if len(covered[home]) >= TRUE_SHARE * sizes[home] and len(name) <= LONGEST_NAME:
            names.setdefault(name.casefold(), (home, name))
    placed = {home for home, _ in names.values()}
    for home in sorted(chosen.keys() - placed):
        for name in chosen[home]:
            if free := [at for at in true_of[name] if at not in placed]:
                placed.add(names.setdefault(name.casefold(), (free[0], name))[0])
    return dict(names[name] for name in names.keys() - map(str.casefold, taken))


def lost(nodes: Iterable[Node], names: Mapping[int, str]) -> Sequence[str]:
    """The given names of these clusters that the new names do not show, whole or in parts."""
    shown = {part for name in names.values() for part in name.split(JOINT)}
    return [node.name for node in nodes if node.renamed and set(node.name.split(JOINT)) - shown]
