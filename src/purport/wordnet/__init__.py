"""WordNet 3.0: root forms, synonyms, hypernyms, links between words, and similarity."""

from purport.wordnet.forms import first_senses, root, roots, sense_shares, usual_pos
from purport.wordnet.linking import Link, link, links
from purport.wordnet.measures import MEASURES
from purport.wordnet.scoring import relatedness, similarities, similarity
from purport.wordnet.synset import definition, hypernyms, synonyms, synsets

__all__ = [
    "MEASURES",
    "Link",
    "definition",
    "first_senses",
    "hypernyms",
    "link",
    "links",
    "relatedness",
    "root",
    "roots",
    "sense_shares",
    "similarities",
    "similarity",
    "synonyms",
    "synsets",
    "usual_pos",
]
