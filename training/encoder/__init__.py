"""Distil the bundled sentence encoder and word vectors. docs/encoder.md gives the commands."""
