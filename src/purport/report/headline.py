"""A collection in one line, as the command line, the app and the report give it."""

from purport.errors import counted
from purport.report.protocols import CollectionLike

# Fewer subjects than this, of this mean size or more, say too little without their subclusters.
FEW_SUBJECTS, LARGE_SUBJECT = 10, 100


def is_coarse(collection: CollectionLike) -> bool:
    """Whether the normal level is shown, and has so few clusters that subclusters are shown too.

    It reads only `clusters`, so that a new collection's store is not built. The non-answers, which
    have no concepts, are no subject.
    """
    found = collection.clusters
    sizes = [each.size for each in found if each.size and each.concepts]
    few = 0 < len(sizes) < FEW_SUBJECTS and sum(sizes) >= LARGE_SUBJECT * len(sizes)
    return few and all(each.detail == "normal" for each in found)


def headline(collection: CollectionLike, themes: int = 0) -> str:
    """Such as "1,532 documents in 20 clusters, and 5,091 rows with no text"."""
    rows, size, found = collection.rows, collection.with_text, collection.clusters
    found = [each for each in found if each.size or not collection.conditions]
    where = f" where {' and '.join(collection.conditions)}," if collection.conditions else ""
    above, kind = (
        ("cluster", "subcluster")
        if themes and collection.detail == "fine"
        else ("theme", "cluster")
    )
    under = f" under {counted(themes, above)}" if themes else ""
    blank = f", and {counted(rows - size, 'row')} with no text" if rows > size else ""
    return f"{counted(size, 'document')}{where} in {counted(len(found), kind)}{under}{blank}"
