"""Search by words and meaning together, and search results in named groups."""

from purport.search.corpus import Corpus, RankedText, index_entries
from purport.search.groups import Group, group_results
from purport.search.ranking import search, similar, with_passages
from purport.search.spelling import corrected

__all__ = [
    "Corpus",
    "Group",
    "RankedText",
    "corrected",
    "group_results",
    "index_entries",
    "search",
    "similar",
    "with_passages",
]
