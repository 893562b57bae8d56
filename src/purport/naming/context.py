"""What the text around each use of a key word says: its part of speech, and how it is joined."""

from dataclasses import dataclass
from itertools import repeat

import numpy as np

from purport import wordnet
from purport._runtime.arrays import Bools, Floats, Ints, bounds_of
from purport.concepts.analysis import Analysis
from purport.naming import kinds
from purport.naming.keywords import KeyWords
from purport.roles import POS
from purport.text import Tokens, in_other_script

NOUN, VERB, ADJECTIVE = (POS.index(letter) for letter in "nva")
# How a word is joined to the key word before it: "card payment", "change my pin", "pin was lost".
APART, TIGHT, OBJECT, STATE = range(4)

# The tokens before a word that can negate it, or join it to another.
REACH = 4
# A word makes no claim of its own if this share of its uses are negated.
NEGATED_SHARE = 0.35
# A word needs its particle ("top up"), or the word before it ("in vitro"), at these shares.
PARTICLE_SHARE = 0.6
BOUND_SHARE = 0.8
# A sentence is a headline if this share of its words have capitals.
HEADLINE_SHARE = 0.8
# A document is in another language if it has this many of its function words, without capitals.
FOREIGN_WORDS = 2


@dataclass(frozen=True)
class Context:
    """A row for each of `KeyWords.places`."""

    pos: Ints
    participle: Bools
    plain: Bools
    """In a form in which a verb names an action: "change" or "changing"."""
    joint: Ints
    particle: Bools
    """It makes one noun with the next token."""
    negated: Bools
    """The cluster's documents often say that this did not happen."""
    reversed: Bools
    """It follows "non" or "anti"."""
    foreign: Bools
    """A function word of another language."""
    abroad: Bools
    """In a document in another language."""
    cut_before: Bools
    """A phrase that starts here has lost its start."""
    cut_after: Bools
    capital: Bools
    idle: Bools
    """A capital says nothing here: it opens a sentence, or is in a headline."""


def read_context(analysis: Analysis, keys: KeyWords) -> Context:
    words, tokens, places = analysis.words, analysis.tokens, keys.places
    token, sentence = words.token[places], words.sentence[places]
    kind = kinds.kinds_of(tokens.forms)[tokens.form]
    window = token + np.arange(-REACH, 3)[:, None]
    inside = (window >= tokens.sentences[sentence]) & (window < tokens.sentences[sentence + 1])
    near = np.where(inside, kind.take(window, mode="clip"), kinds.OTHER)
    # A row for each distance: `before[0]` is the kind of the token just before each use.
    before, (own, after, second) = near[REACH - 1 :: -1], near[REACH:]

    followed = (after == kinds.PARTICLE) | ((after == kinds.HYPHEN) & (second == kinds.PARTICLE))
    particle = followed & (_share(keys.row, followed) >= PARTICLE_SHARE)
    following = np.minimum(places + 1, len(words.form) - 1)
    (pos, next_pos), participle, plain = _grammar(analysis, np.stack([places, following]))
    pos[particle] = NOUN

    hyphen = (before[0] == kinds.HYPHEN) & _touches(tokens, token - 1) & _touches(tokens, token)
    gap = np.diff(token, prepend=0) - 1
    joint = _joints(before, gap, hyphen, particle)
    joint[(np.diff(places, prepend=-2) > 1) | (np.diff(sentence, prepend=-1) > 0)] = APART

    # A part of a hyphenated word, of a proper name, or of one token ("mod_rewrite") is a fragment.
    cut_before = hyphen | (own & before[0] & kinds.CAPITAL > 0) | (gap < 0)
    cut_before |= _bound(tokens, token, keys.row) & (before[0] & (kinds.WORD | kinds.STOP) > 0)
    cut_after = (after == kinds.HYPHEN) & _touches(tokens, token + 1)
    cut_after |= (own & after & kinds.CAPITAL > 0) | (words.token[following] == token)
    cut_after |= (after & kinds.WORD > 0) & (next_pos == NOUN)

    capitals = bounds_of(kind[words.token] & kinds.CAPITAL > 0)
    first, last = words.sentences[sentence], words.sentences[sentence + 1]
    headline = capitals[last] - capitals[first] >= HEADLINE_SHARE * (last - first)
    negated = _share(keys.row, (before == kinds.NOT).any(axis=0)) >= NEGATED_SHARE
    foreign = kind[words.token] == kinds.WORD | kinds.FOREIGN
    abroad = (np.bincount(words.document, foreign) >= FOREIGN_WORDS)[words.document[places]]
    return Context(
        pos=pos,
        participle=participle,
        plain=plain,
        joint=joint,
        particle=particle,
        negated=negated & (pos != NOUN),
        reversed=np.where(hyphen, before[1], before[0]) & kinds.NON > 0,
        foreign=own & (kinds.FOREIGN | kinds.EITHER * abroad) > 0,
        abroad=abroad,
        cut_before=cut_before,
        cut_after=cut_after & ~particle & (following > places),
        capital=own & kinds.CAPITAL > 0,
        idle=headline | ~inside[REACH - 1],
    )


def _joints(before: Ints, gap: Ints, hyphen: Bools, particle: Bools) -> Ints:
    """How each use is joined to the one before it, by the kinds of the `gap` tokens between."""
    between = np.bitwise_or.reduce(before * (np.arange(REACH)[:, None] < gap), axis=0)
    # A hyphen parts nothing, nor does the particle of the word before: "top-up fee".
    between &= ~np.where(np.roll(particle, 1), kinds.PARTICLE | kinds.HYPHEN, hyphen * kinds.HYPHEN)
    return np.select(
        [gap > REACH, between == 0, between == kinds.ARTICLE, between == kinds.BE],
        [APART, TIGHT, OBJECT, STATE],
        APART,
    )


def _share(row: Ints, flags: Bools) -> Floats:
    """For each use, the share of its key word's uses that are flagged."""
    return (np.bincount(row, flags) / np.bincount(row))[row]


def _touches(tokens: Tokens, token: Ints) -> Bools:
    """Whether no space comes before each token."""
    return tokens.start.take(token, mode="clip") == tokens.end.take(token - 1, mode="clip")


def _bound(tokens: Tokens, token: Ints, row: Ints) -> Bools:
    """Whether the token before each use is the one that nearly always comes before its key word."""
    pairs = row * len(tokens.forms) + tokens.form[token - 1]
    _, pair, uses = np.unique(pairs, return_inverse=True, return_counts=True)
    # One use more than there are, so that a few show nothing.
    return uses[pair] >= BOUND_SHARE * (np.bincount(row)[row] + 1)


def _grammar(analysis: Analysis, places: Ints) -> tuple[Ints, Bools, Bools]:
    """The part of speech at each place; and for the first row, `participle` and `plain`."""
    words = analysis.words
    used = np.bincount(words.form[places].ravel()) > 0
    forms = [words.forms[form] for form in np.flatnonzero(used).tolist()]
    form = (np.cumsum(used) - 1)[words.form[places]]
    # The labeller's tag where it read the sentence, and elsewhere the word's usual one.
    usual = np.array([POS.index(pos or "n") for pos in wordnet.usual_pos(forms)], np.uint8)
    tagged = analysis.frames.pos[words.token[places]]
    pos = np.where(tagged > 0, tagged, usual[form])
    # The tags are for English: any word of another script may stand in a name.
    pos[in_other_script(forms)[form]] = NOUN

    participle = np.fromiter(map(str.endswith, forms, repeat(("ed", "en"))), bool)
    verbs = np.flatnonzero(np.bincount(form[0][pos[0] == VERB]))
    written = [forms[verb] for verb in verbs.tolist()]
    plain = np.zeros(len(forms), bool)
    plain[verbs] = [
        verb == root or verb.endswith("ing")
        for verb, root in zip(written, wordnet.roots(written, "v"), strict=True)
    ]
    return pos, participle[form[0]], plain[form[0]]
