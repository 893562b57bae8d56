"""The tables of a collection file, and the versions that it records."""

APPLICATION_ID = 0x50525054  # "PRPT"
# A change to a table, or to how the user's data is written, raises this and adds a migration.
VERSION = 3
# A change to how texts become keys, vectors or a space raises this. Older files are then rebuilt.
ANALYSIS_VERSION = 2
# The XXH3-64 of the encoder and the labeller, which a test checks. A change has the same effect.
BUNDLED_MODELS = "5691373dc628b0d3"
# That of the entailment model, whose change outdates only the kept statements.
ENTAILMENT_MODEL = "31d7373a37951066"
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
    merged INTEGER NOT NULL DEFAULT 0,
    subcluster INTEGER NOT NULL DEFAULT -1,
    subscore REAL NOT NULL DEFAULT 0
);
CREATE INDEX texts_by_cluster ON texts (cluster, score DESC);
CREATE INDEX texts_by_subcluster ON texts (subcluster, subscore DESC) WHERE subcluster >= 0;
CREATE TABLE clusters (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    renamed INTEGER NOT NULL,
    concepts TEXT NOT NULL,
    parent INTEGER,
    depth INTEGER NOT NULL,
    merged INTEGER NOT NULL DEFAULT 0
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
CREATE TABLE statements (
    position INTEGER PRIMARY KEY,
    question TEXT NOT NULL,
    lasting INTEGER NOT NULL,
    data BLOB NOT NULL
);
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
