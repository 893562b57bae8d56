"""What is worked out when it is first asked for, and then kept: clauses, statements and tones."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from purport._runtime.arrays import Floats, Ints
from purport._runtime.serialise import pack, unpack
from purport.store.database import Database, listed

KEPT_QUESTIONS = 32


def clause_batches(db: Database, wanted: Ints) -> Iterator[tuple[int, Ints, Any]]:
    """Each batch that holds any of these texts: its key, its texts' numbers and their clauses."""
    for batch, packed in db.run("SELECT batch, texts FROM clauses").fetchall():
        with db.decoding():
            numbers = np.frombuffer(packed, "<i8")
            if np.isin(numbers, wanted).any():
                import purport.statements  # noqa: F401 (for the tags)

                data = db.value("SELECT data FROM clauses WHERE batch = ?", batch)
                yield batch, numbers, unpack(data)


def keep_clauses(db: Database, numbers: Ints, clauses: Any, batch: int | None = None) -> None:
    row = (batch, numbers.astype("<i8").tobytes(), pack(clauses))
    db.run("INSERT OR REPLACE INTO clauses VALUES (?, ?, ?)", *row)


def statements(db: Database, question: str) -> Any:
    """Those that were kept under this mark of a question, and of the texts it was put to."""
    data = db.value("SELECT data FROM statements WHERE question = ?", question)
    with db.decoding():
        return data and unpack(data)


def keep_statements(db: Database, question: str, found: Any, lasting: bool) -> None:
    """Only the latest are kept, beside the `lasting` one, which is the whole collection's list."""
    db.run("DELETE FROM statements WHERE question = ? OR (lasting AND ?)", question, lasting)
    db.run("INSERT INTO statements VALUES (NULL, ?, ?, ?)", question, lasting, pack(found))
    old = "NOT lasting AND position <= last_insert_rowid() - ?"
    db.run(f"DELETE FROM statements WHERE {old}", KEPT_QUESTIONS)


def tones(db: Database) -> np.ndarray:
    found = db.run("SELECT number, tone FROM tones")
    return np.fromiter(found, [("number", "i8"), ("tone", "f4")])


def keep_tones(db: Database, numbers: Ints, found: Floats) -> None:
    rows = zip(numbers.tolist(), found.tolist(), strict=True)
    db.each("INSERT OR REPLACE INTO tones VALUES (?, ?)", rows)


def delete(db: Database, numbers: Ints) -> None:
    """Drop these texts' clauses and tones, and the statements, which may quote them."""
    db.run("DELETE FROM statements")
    db.run("DELETE FROM tones WHERE number IN (SELECT value FROM json_each(?))", listed(numbers))
    for batch, own, clauses in list(clause_batches(db, numbers)):
        left = np.flatnonzero(~np.isin(own, numbers))
        keep_clauses(db, own[left], clauses.take(left), batch)


def clear(db: Database) -> None:
    db.script("DELETE FROM clauses; DELETE FROM tones; DELETE FROM statements")
