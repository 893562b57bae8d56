"""A collection as one SQLite file. docs/format.md describes it."""
