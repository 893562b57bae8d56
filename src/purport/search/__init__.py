"""Search by words and meaning together, and search results in named groups."""

from purport.search.corpus import Corpus, Match, index_entries
from purport.search.ranking import search, similar

__all__ = ["Corpus", "Match", "index_entries", "search", "similar"]
