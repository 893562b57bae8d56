"""The texts' vectors, kept in cells of near ones so that a look-up reads only a few cells."""

from collections.abc import Iterator

import numpy as np

from purport._runtime.arrays import Floats, Ints, quantise
from purport._runtime.parallel import blocks, one_blas_thread
from purport.clustering.neighbours import best, nearest
from purport.store.database import Database, listed, stamp

# Vectors are quantised, so as multiples of this they are whole numbers, and their sums exact.
SCALE = 2048
# The vectors in a new cell, about. One that grows to four times as many is cut up.
CELL_SIZE = 128
# With up to this many cells every one is read, so the look-up is exact: about 12,000 texts.
EXACT_CELLS = 100
PROBED_CELLS = 32
# Cells stay in memory up to this size, which holds 100,000 texts.
CACHE_BYTES = 400_000_000
BLOCK_ROWS = 4096
# A vector's slot is its cell, then its text's number, so a cell's vectors lie side by side.
_SHIFT = 32


def packed(vectors: Floats) -> Ints:
    return np.rint(np.asarray(vectors, np.float32) * SCALE).astype("<i2")


def write(db: Database, numbers: Ints, vectors: Floats) -> Ints:
    """Store vectors in new cells, and give the cell of each."""
    from purport.clustering.cells import cells_of  # Not above: mere reading needs no SciPy.

    first = db.value("SELECT coalesce(max(cell) + 1, 0) FROM cells")
    cells = np.zeros(len(numbers), np.int64)
    with one_blas_thread():
        members = list(cells_of(vectors, CELL_SIZE))
    for cell, rows in enumerate(members, first):
        own = np.asarray(vectors[rows], np.float32)
        centre = packed(quantise(own.sum(axis=0))).tobytes()
        db.run("INSERT INTO cells VALUES (?, ?, ?)", cell, stamp(), centre)
        cells[rows] = cell
        _insert(db, cells[rows], numbers[rows], own)
    db.set(cells_stamp=stamp())
    return cells


def add(db: Database, numbers: Ints, vectors: Floats) -> None:
    """Store the vectors of texts that are already in `texts`, each in its nearest cell."""
    ids, centres = _centres(db)
    shape = (len(vectors), len(ids))
    with one_blas_thread():
        cells = ids[nearest(lambda rows: vectors[rows] @ centres.T, shape, 1)[0][:, 0]]
    _insert(db, cells, numbers, vectors)
    set_cells(db, numbers, cells)
    for cell in np.unique(cells).tolist():
        size = db.value("SELECT count(*) FROM vectors WHERE slot BETWEEN ? AND ?", *_slots(cell))
        db.run("UPDATE cells SET stamp = ? WHERE cell = ?", stamp(), cell)
        if size >= 4 * CELL_SIZE:
            own, held = _read_cell(db, cell)
            set_cells(db, own, write(db, own, held))
            db.run("DELETE FROM vectors WHERE slot BETWEEN ? AND ?", *_slots(cell))
            db.run("DELETE FROM cells WHERE cell = ?", cell)


def set_cells(db: Database, numbers: Ints, cells: Ints) -> None:
    rows = zip(cells.tolist(), numbers.tolist(), strict=True)
    db.each("UPDATE texts SET cell = ? WHERE number = ?", rows)


def delete(db: Database, numbers: Ints) -> None:
    """Drop the vectors of texts that are still in `texts`, and their part in their cells."""
    sql = "SELECT cell, number FROM texts WHERE number IN (SELECT value FROM json_each(?))"
    rows = db.run(sql, listed(numbers)).fetchall()
    db.each(f"DELETE FROM vectors WHERE slot = (? << {_SHIFT}) + ?", rows)
    for cell in {cell for cell, _ in rows}:
        left = _read_cell(db, cell)[1]
        db.run("DELETE FROM cells WHERE cell = ?", cell)
        if len(left):
            centre = packed(quantise(left.sum(axis=0))).tobytes()
            db.run("INSERT INTO cells VALUES (?, ?, ?)", cell, stamp(), centre)
    db.set(cells_stamp=stamp())


def clear(db: Database) -> None:
    db.run("DELETE FROM vectors")
    db.run("DELETE FROM cells")


def read(db: Database, numbers: Ints) -> Floats:
    """The vectors of these texts, in this order."""
    found = np.empty((len(numbers), db.get("dimensions")), np.float32)
    for rows, part in in_blocks(db, numbers):
        found[rows] = part
    return found


def in_blocks(db: Database, numbers: Ints) -> Iterator[tuple[slice, Floats]]:
    """`read`, a part at a time."""
    sql = f"""SELECT vector FROM json_each(?) CROSS JOIN texts ON number = value
              CROSS JOIN vectors ON slot = (cell << {_SHIFT}) + number"""
    for rows in blocks(len(numbers), BLOCK_ROWS):
        yield rows, _unpacked(db, db.column(sql, listed(numbers[rows])), rows.stop - rows.start)


def neighbours(db: Database, vectors: Floats, count: int) -> tuple[Ints, Floats]:
    """Each vector's nearest texts and its similarity to them, the nearest first.

    A row does not depend on the other rows. One with too few texts near it ends in -1 and -inf.
    """
    ids, centres = _centres(db)
    probed = len(ids) if len(ids) <= EXACT_CELLS else PROBED_CELLS
    numbers = np.full((len(vectors), count), -1)
    similarity = np.full((len(vectors), count), -np.inf, np.float32)
    # The products are small: waking a second thread for each costs more than it saves.
    with one_blas_thread():
        for block in blocks(len(vectors) if probed else 0, BLOCK_ROWS):
            probes = ids[best(vectors[block] @ centres.T, probed)[0]]
            found, values = _candidates(db, vectors[block], probes, count)
            columns, similarity[block] = best(values, count)
            numbers[block] = np.take_along_axis(found, columns, axis=1)
    return numbers, similarity


def nearest_to(db: Database, vector: Floats, count: int, probed: int) -> Ints:
    """`neighbours` of one vector, with none of a batch's bookkeeping."""
    ids, centres = _centres(db)
    if not len(ids):
        return ids
    if len(ids) > EXACT_CELLS:
        ids = ids[np.argsort(-(centres @ vector), kind="stable")[:probed]]
    stamps = dict(db.run("SELECT cell, stamp FROM cells").fetchall())
    cells = [_cell(db, cell, stamps[cell]) for cell in ids.tolist()]
    products = np.concatenate([held @ vector for _, held in cells])
    return np.concatenate([own for own, _ in cells])[best(products[None], count)[0][0]]


def _candidates(db: Database, vectors: Floats, probes: Ints, count: int) -> tuple[Ints, Floats]:
    """For each vector, the `count` nearest texts in each of its cells. A cell is read once."""
    stamps = dict(db.run("SELECT cell, stamp FROM cells").fetchall())
    found = np.full((probes.size, count), -1)
    values = np.full((probes.size, count), -np.inf, np.float32)
    order = np.argsort(probes.ravel(), kind="stable")
    cells, starts = np.unique(probes.ravel()[order], return_index=True)
    for cell, asking in zip(cells.tolist(), np.split(order, starts[1:]), strict=True):
        own, held = _cell(db, cell, stamps[cell])
        products = vectors[asking // probes.shape[1]] @ held.T
        kept = min(count, len(own))
        columns = products.argpartition(-kept, axis=1)[:, -kept:]
        found[asking, :kept] = own[columns]
        values[asking, :kept] = products[np.arange(len(asking))[:, None], columns]
    return found.reshape(len(vectors), -1), values.reshape(len(vectors), -1)


def _slots(cell: int) -> tuple[int, int]:
    return cell << _SHIFT, ((cell + 1) << _SHIFT) - 1


def _insert(db: Database, cells: Ints, numbers: Ints, vectors: Floats) -> None:
    slots = ((cells << _SHIFT) + numbers).tolist()
    db.each(
        "INSERT INTO vectors VALUES (?, ?)", zip(slots, map(bytes, packed(vectors)), strict=True)
    )


def _unpacked(db: Database, blobs: list[bytes], count: int) -> Floats:
    with db.decoding():
        whole = np.frombuffer(b"".join(blobs), "<i2").reshape(count, db.get("dimensions"))
    return whole * np.float32(1 / SCALE)


def _centres(db: Database) -> tuple[Ints, Floats]:
    def load() -> tuple[Ints, Floats]:
        rows = db.run("SELECT cell, centre FROM cells ORDER BY cell").fetchall()
        ids = np.array([cell for cell, _ in rows], np.int64)
        return ids, _unpacked(db, [centre for _, centre in rows], len(rows))

    return db.kept("centres", db.get("cells_stamp"), load)


def _read_cell(db: Database, cell: int) -> tuple[Ints, Floats]:
    sql = "SELECT slot, vector FROM vectors WHERE slot BETWEEN ? AND ?"
    rows = db.run(sql, *_slots(cell)).fetchall()
    numbers = np.array([slot for slot, _ in rows], np.int64) - (cell << _SHIFT)
    return numbers, _unpacked(db, [vector for _, vector in rows], len(rows))


class _Recent:
    """The cells that were read last, up to `CACHE_BYTES`."""

    def __init__(self) -> None:
        self.cells: dict[int, tuple[str, Ints, Floats]] = {}
        self.size = 0

    def pop(self, cell: int) -> tuple[str, Ints, Floats] | None:
        entry = self.cells.pop(cell, None)
        self.size -= entry[2].nbytes if entry else 0
        return entry

    def put(self, cell: int, entry: tuple[str, Ints, Floats]) -> None:
        self.cells[cell] = entry
        self.size += entry[2].nbytes
        while self.size > CACHE_BYTES:
            self.pop(next(iter(self.cells)))


def _cell(db: Database, cell: int, mark: str) -> tuple[Ints, Floats]:
    recent = db.kept("cells", None, _Recent)
    entry = recent.pop(cell)
    if entry is None or entry[0] != mark:
        entry = (mark, *_read_cell(db, cell))
    recent.put(cell, entry)
    return entry[1:]
