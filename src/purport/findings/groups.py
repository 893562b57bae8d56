"""The groups of documents that are counted: clusters, statements or tones."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from purport._runtime.arrays import Bools, Ints, Keys


@dataclass(frozen=True)
class Groups:
    """A document may be in several groups, or in none."""

    names: list[str]
    subjects: list[str]
    """Each name as the subject of a sentence."""
    clusters: list[int | None]
    """Each group's cluster or theme, if it has one."""
    shown: Bools
    """Those that were asked for. All are tested, so that asking for one changes no finding."""
    members: sparse.csr_array
    """A row for each group, with 1 for each of its documents."""
    texts: Keys
    """For each document, a hash that its copies share."""
    among: Bools | None = None
    """The documents that shares are out of, if not all."""

    def count(self, rows: Ints, codes: Ints, width: int) -> tuple[sparse.csr_array, Ints]:
        """These documents by group and code, and by code alone."""
        rows, codes = self._among(rows, codes)
        ones, shape = np.ones(len(rows), np.int64), (len(self.texts), width)
        table = self.members @ sparse.csr_array((ones, (rows, codes)), shape=shape)
        return table, np.bincount(codes, minlength=width)

    def evidence(self, rows: Ints, codes: Ints, width: int) -> tuple[sparse.csr_array, Ints]:
        """`count`, of one copy of each text.

        The text's hash draws the copy. That is as good as random, which keeps the tests exact,
        and it does not depend on the order of the rows.
        """
        rows, codes = self._among(rows, codes)
        order = np.lexsort([codes, self.texts[rows]])
        keys, first, copies = np.unique(self.texts[rows[order]], True, return_counts=True)
        drawn = order[first + (keys % copies.astype(np.uint64)).astype(np.int64)]
        return self.count(rows[drawn], codes[drawn], width)

    def _among(self, rows: Ints, codes: Ints) -> tuple[Ints, Ints]:
        own = slice(None) if self.among is None else self.among[rows]
        return rows[own], codes[own]


def percent(share: float) -> str:
    """To two figures where it is small, so that 0.4% is not 0%."""
    return f"{100 * share:.2g}%" if share < 0.0995 else f"{share:.0%}"
