"""From format 2, which Purport 0.3 wrote, to format 3.

Format 3 has subclusters. A file's clusters become the normal depth of its tree and its themes the
broad, whatever level they were drawn at. Its subclusters are drawn when they are first needed.
"""

import json
from typing import Any

import numpy as np

from purport.store.database import Database

TABLES = """
CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE documents (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    numeric INTEGER NOT NULL,
    text INTEGER,
    text_column TEXT,
    fields TEXT NOT NULL,
    frame_index TEXT,
    whole TEXT,
    whole_key INTEGER
);
CREATE INDEX documents_by_text ON documents (text);
CREATE TABLE contents (number INTEGER PRIMARY KEY, content TEXT NOT NULL);
CREATE TABLE texts (
    number INTEGER PRIMARY KEY,
    key INTEGER NOT NULL UNIQUE,
    cluster INTEGER NOT NULL,
    score REAL NOT NULL,
    cell INTEGER NOT NULL,
    anchor INTEGER NOT NULL DEFAULT -1,
    merged INTEGER NOT NULL DEFAULT 0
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
CREATE TABLE embeddings (key INTEGER PRIMARY KEY, vector BLOB NOT NULL);
CREATE TABLE vocabulary (part INTEGER PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE space (part INTEGER PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE clauses (batch INTEGER PRIMARY KEY, texts BLOB NOT NULL, data BLOB NOT NULL);
CREATE TABLE statements (cluster INTEGER PRIMARY KEY, mark TEXT NOT NULL, data BLOB NOT NULL);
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
ALTER TABLE texts ADD COLUMN subcluster INTEGER NOT NULL DEFAULT -1;
ALTER TABLE texts ADD COLUMN subscore REAL NOT NULL DEFAULT 0;
CREATE INDEX texts_by_subcluster ON texts (subcluster, subscore DESC) WHERE subcluster >= 0;
ALTER TABLE clusters RENAME COLUMN theme TO depth;
ALTER TABLE clusters ADD COLUMN merged INTEGER NOT NULL DEFAULT 0;
UPDATE clusters SET depth = 1 - depth;
DELETE FROM meta WHERE name = 'spare_names';
DELETE FROM tones;
DELETE FROM clauses;
DROP TABLE statements;
CREATE TABLE statements (
    position INTEGER PRIMARY KEY,
    question TEXT NOT NULL,
    lasting INTEGER NOT NULL,
    data BLOB NOT NULL
)
"""
_OLD_FIELDS = [
    ("number", "<i8"), ("cluster", "<i8"), ("score", "<f4"), ("anchor", "<i8"), ("merged", "<i8")
]  # fmt: skip
_NEW_FIELDS = [*_OLD_FIELDS, ("subcluster", "<i8"), ("subscore", "<f4")]
_COUNTS_FROM_ZERO = "SELECT numeric AND id = position - 1 FROM documents ORDER BY position LIMIT 1"


def upgrade(db: Database) -> None:
    db.script(_CHANGES)
    for number, state, packed in db.run("SELECT number, state, places FROM edits").fetchall():
        old = np.frombuffer(packed, _OLD_FIELDS)
        columns = [*(old[name] for name, _ in _OLD_FIELDS), np.full(len(old), -1), 0 * old["score"]]
        places = np.rec.fromarrays(columns, _NEW_FIELDS).tobytes()
        row = json.dumps(_state(json.loads(state))), places, number
        db.run("UPDATE edits SET state = ?, places = ? WHERE number = ?", *row)
    given = db.get("layout")["id_column"] is not None and not db.value(_COUNTS_FROM_ZERO)
    db.set(given_ids=given, subdivided=False, detail=db.get("detail") and "normal")
    db.set(documents_stamp=db.get("revision"))
    # The stop lists of other languages have changed, and with them their keys.
    if db.get("settings").get("language", "en") != "en":
        db.set(analysis=None)


def _state(old: dict[str, Any]) -> dict[str, Any]:
    nodes = [[*node[:5], 1 - node[5], False] for node in old["clusters"]]
    meta = {name: value for name, value in old["meta"].items() if name != "spare_names"}
    if meta.get("detail"):
        meta["detail"] = "normal"
    return {"masked": None} | old | {"clusters": nodes, "meta": meta, "undivided": True}
