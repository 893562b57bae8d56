"""From format 1, which Purport 0.1 and 0.2 wrote, to format 2.

Format 2 records moves and merges with the texts, and makes an addition an edit. Format 1 has both
only in its history, so that is replayed to find them.
"""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from purport._runtime.arrays import Floats, Ints, unit
from purport.store.database import Database, listed

TABLES = """
CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE documents (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    numeric INTEGER NOT NULL,
    text INTEGER,
    text_column TEXT,
    fields TEXT NOT NULL
);
CREATE INDEX documents_by_text ON documents (text);
CREATE TABLE contents (number INTEGER PRIMARY KEY, content TEXT NOT NULL);
CREATE TABLE texts (
    number INTEGER PRIMARY KEY,
    key INTEGER NOT NULL UNIQUE,
    cluster INTEGER NOT NULL,
    score REAL NOT NULL,
    cell INTEGER NOT NULL
);
CREATE INDEX texts_by_cluster ON texts (cluster, score DESC);
CREATE TABLE clusters (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    renamed INTEGER NOT NULL,
    concepts TEXT NOT NULL,
    parent INTEGER,
    theme INTEGER NOT NULL
);
CREATE TABLE totals (cluster INTEGER PRIMARY KEY, documents INTEGER NOT NULL, sum BLOB NOT NULL);
CREATE TABLE edits (
    number INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    summary TEXT NOT NULL,
    before TEXT NOT NULL,
    places BLOB NOT NULL
);
CREATE TABLE arrays (name TEXT NOT NULL, part INTEGER NOT NULL, data BLOB NOT NULL,
    PRIMARY KEY (name, part));
CREATE TABLE cells (cell INTEGER PRIMARY KEY, stamp TEXT NOT NULL, centre BLOB NOT NULL);
CREATE TABLE vectors (slot INTEGER PRIMARY KEY, vector BLOB NOT NULL);
CREATE TABLE lengths (first INTEGER PRIMARY KEY, lengths BLOB NOT NULL);
CREATE TABLE segments (
    segment INTEGER PRIMARY KEY,
    list TEXT NOT NULL,
    postings INTEGER NOT NULL,
    firsts BLOB NOT NULL
);
CREATE TABLE blocks (
    slot INTEGER PRIMARY KEY,
    keys BLOB NOT NULL,
    df BLOB NOT NULL,
    postings BLOB NOT NULL
);
"""

_CHANGES = """
ALTER TABLE documents ADD COLUMN frame_index TEXT;
ALTER TABLE documents ADD COLUMN whole TEXT;
ALTER TABLE documents ADD COLUMN whole_key INTEGER;
ALTER TABLE texts ADD COLUMN anchor INTEGER NOT NULL DEFAULT -1;
ALTER TABLE texts ADD COLUMN merged INTEGER NOT NULL DEFAULT 0;
DROP TABLE edits;
CREATE TABLE edits (
    number INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    summary TEXT NOT NULL,
    undone INTEGER NOT NULL,
    state TEXT NOT NULL,
    places BLOB NOT NULL
);
CREATE INDEX documents_by_whole ON documents (whole_key) WHERE whole_key IS NOT NULL;
CREATE TABLE passages (
    position INTEGER NOT NULL,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    text INTEGER NOT NULL,
    PRIMARY KEY (position, start)
) WITHOUT ROWID;
CREATE INDEX passages_by_text ON passages (text);
CREATE TABLE undone_documents (
    edit, position, id, numeric, text, text_column, fields, frame_index, whole, whole_key
);
CREATE TABLE undone_passages (edit, position, start, end, text);
CREATE TABLE tones (number INTEGER PRIMARY KEY, tone REAL NOT NULL);
CREATE TABLE undone_texts (edit, number, key, content);
DROP TABLE arrays;
CREATE TABLE embeddings (key INTEGER PRIMARY KEY, vector BLOB NOT NULL);
CREATE TABLE vocabulary (part INTEGER PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE space (part INTEGER PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE clauses (batch INTEGER PRIMARY KEY, texts BLOB NOT NULL, data BLOB NOT NULL);
CREATE TABLE statements (cluster INTEGER PRIMARY KEY, mark TEXT NOT NULL, data BLOB NOT NULL);
DELETE FROM meta WHERE name = 'space'
"""
_OLD_FIELDS = [("number", "<i8"), ("cluster", "<i8"), ("score", "<f4")]
_NEW_FIELDS = [*_OLD_FIELDS, ("anchor", "<i8"), ("merged", "<i8")]


@dataclass
class _Edit:
    number: int
    kind: str
    summary: str
    nodes: list[list[Any]]
    places: np.ndarray


def upgrade(db: Database) -> None:
    edits = _self_contained_edits(db)
    db.script(_CHANGES)
    anchor, merged = np.full(db.get("next_text"), -1), np.zeros(db.get("next_text"), np.int64)
    for edit in edits:
        own = edit.places["number"]
        columns = [*(edit.places[name] for name, _ in _OLD_FIELDS), anchor[own], merged[own]]
        state = json.dumps({"clusters": edit.nodes, "meta": {}, "first_position": None})
        places = np.rec.fromarrays(columns, _NEW_FIELDS).tobytes()
        row = (edit.number, edit.kind, edit.summary, state, places)
        db.run("INSERT INTO edits VALUES (?, ?, ?, 0, ?, ?)", *row)
        merged[own] = edit.number if edit.kind == "merge" else 0
        # A text that is its own anchor stays with whatever cluster it is in.
        anchor[own] = {"move": own, "recluster": -1}.get(edit.kind, anchor[own])
    own = np.flatnonzero((anchor >= 0) | (merged > 0))
    rows = np.column_stack([anchor[own], merged[own], own]).tolist()
    db.each("UPDATE texts SET anchor = ?, merged = ? WHERE number = ?", rows)
    db.set(analysis=None, no_answer=None, detail=None, spare_names={})
    db.set(next_edit=edits[-1].number + 1 if edits else 1)


def _self_contained_edits(db: Database) -> list[_Edit]:
    """Each edit, with the texts and clusters that were added after it as part of its past.

    Undoing it must keep those. A later text goes to the nearest of the clusters that come back.
    """
    now = np.zeros(db.get("next_text"), _OLD_FIELDS)
    now["cluster"] = -1
    found = np.fromiter(db.run("SELECT number, cluster, score FROM texts"), _OLD_FIELDS)
    now[found["number"]] = found
    nodes = [[*row[:3], json.loads(row[3]), *row[4:]] for row in db.run("SELECT * FROM clusters")]
    edits = []
    for number, kind, summary, before, packed in db.run("SELECT * FROM edits").fetchall()[::-1]:
        before, places = json.loads(before), np.frombuffer(packed, _OLD_FIELDS)
        touched = np.isin(now["cluster"], now["cluster"][places["number"]])
        later = now[touched & (now["number"] >= before["next_text"])]
        if kind != "move" and len(later):
            ids = np.unique(places["cluster"])
            members = (places["number"][places["cluster"] == id] for id in ids)
            centres = unit(np.array([_vectors(db, each).sum(axis=0) for each in members]))
            cosines = unit(_vectors(db, later["number"])) @ centres.T
            later["cluster"], later["score"] = ids[cosines.argmax(1)], cosines.max(1).clip(0, 1)
            places = np.concatenate([places, later])
        now[places["number"]] = places
        nodes = before["clusters"] + [each for each in nodes if each[0] >= before["next_cluster"]]
        edits.append(_Edit(number, kind, summary, nodes, places))
    return edits[::-1]


def _vectors(db: Database, numbers: Ints) -> Floats:
    sql = """SELECT vector FROM json_each(?) CROSS JOIN texts ON number = value
             CROSS JOIN vectors ON slot = (cell << 32) + number"""
    data = b"".join(db.column(sql, listed(numbers)))
    return np.frombuffer(data, "<i2").reshape(len(numbers), -1).astype(np.float32)
