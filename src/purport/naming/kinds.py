"""The kinds of token that decide where a phrase starts and ends, as bits."""

from itertools import repeat

import numpy as np

from purport._runtime.arrays import Ints
from purport.concepts.stop_words import STOP_WORDS

# Each token is of one of these kinds,
OTHER, WORD, STOP, HYPHEN, PARTICLE, ARTICLE, BE, NOT = (1 << bit for bit in range(8))
# and a WORD may be any of these too.
CAPITAL, NON, FOREIGN, EITHER = (1 << bit for bit in range(8, 12))

_LISTS = {
    HYPHEN: "-",
    PARTICLE: "up out off",
    ARTICLE: "a an the my our your his her its their this that",
    BE: "is are was were be been being has have had got gets get 's still",
    NOT: """not n't n’t never cannot cant dont doesnt didnt wont isnt arent wasnt werent hasnt
        havent couldnt wouldnt""",
    WORD | NON: "non anti",
    # The commonest function words of Spanish, Portuguese, French, Italian, German and Dutch,
    WORD | FOREIGN: """el la los las un una unos unas de del al en por para que se su sus es está lo
        como um uma da das nas nos ao não le les une des du au aux et est dans sur avec qui ne pas
        ce cette je il elle nous vous mon di della delle dei degli nel nella che gli alla sono der
        ein eine einen einem einer und oder von vom zu zum zur für auf aus bei nach über ist sind
        wird nicht ich sie wir ihnen ihre sich auch het een voor naar niet zijn ook""",
    # and those of them that English texts use too, as words or initials.
    WORD | EITHER: "con sin son hay dos os em na ma mes pour par die den dem mit hat war van met",
}
_KINDS = dict.fromkeys(STOP_WORDS, STOP) | {
    word: kind for kind, words in _LISTS.items() for word in words.split()
}


def kinds_of(tokens: list[str]) -> Ints:
    kinds = np.fromiter(map(_KINDS.get, map(str.lower, tokens), repeat(0)), np.int16, len(tokens))
    first = np.array(tokens, "U1")
    kinds[kinds == 0] = np.where(np.strings.isalpha(first), WORD, OTHER)[kinds == 0]
    # In capitals, "UN" and "LA" are no articles.
    foreign = np.flatnonzero(kinds & FOREIGN).tolist()
    kinds[[at for at in foreign if tokens[at].isupper()]] = WORD
    kinds[(kinds & WORD > 0) & np.strings.isupper(first)] |= CAPITAL
    return kinds
