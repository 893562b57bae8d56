"""WordNet 3.0: root forms, synonyms, hypernyms, and links between words."""

from purport.wordnet.forms import first_senses, root, roots, sense_shares, usual_pos
from purport.wordnet.linking import Link, link, links
from purport.wordnet.senses import definition, hypernyms, synonyms, synsets

__all__ = [
    "Link",
    "definition",
    "first_senses",
    "hypernyms",
    "link",
    "links",
    "root",
    "roots",
    "sense_shares",
    "synonyms",
    "synsets",
    "usual_pos",
]
