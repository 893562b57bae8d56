"""The user's own terms, with their synonyms and parents: from tables, OBO, SKOS and OWL."""

from purport.vocabulary.phrases import Matches, Trie
from purport.vocabulary.terms import Vocabulary

__all__ = ["Matches", "Trie", "Vocabulary"]
