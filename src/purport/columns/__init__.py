"""A table's columns: their types, dates and values, and conditions on them."""
