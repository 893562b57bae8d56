"""A collection in one line, as the command line, the app and the report give it."""

from purport.errors import counted
from purport.report.protocols import CollectionLike


def headline(collection: CollectionLike, themes: int = 0) -> str:
    """Such as "1,532 documents in 20 clusters, and 5,091 rows with no text"."""
    rows, size, found = len(collection), collection.with_text, collection.clusters
    under = f" under {counted(themes, 'theme')}" if themes else ""
    blank = f", and {counted(rows - size, 'row')} with no text" if rows > size else ""
    return f"{counted(size, 'document')} in {counted(len(found), 'cluster')}{under}{blank}"
