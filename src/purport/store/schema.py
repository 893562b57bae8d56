"""The tables of a collection file. A change that older code would misread raises `VERSION`."""

APPLICATION_ID = 0x50525054  # "PRPT"
VERSION = 1
# A page of this size holds several vectors, and so wastes little of itself.
PAGE_SIZE = 8192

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
