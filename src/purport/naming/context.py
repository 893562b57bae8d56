"""What the text around each use of a keyword says: its part of speech, links and negation."""

from dataclasses import dataclass

import numpy as np

from purport._runtime.arrays import Bools, Floats, Ints, bounds_of
from purport.concepts.analysis import Analysis
from purport.naming import english as en
from purport.naming.keywords import Keywords
from purport.roles import POS
from purport.text import Tokens, in_other_script

NOUN, VERB, ADJECTIVE, ADVERB = (POS.index(letter) for letter in "nvar")
# How a word is linked to the keyword before it: not at all, or as in "card payment", "change my
# pin", "pin was lost" and "pin has not come".
APART, TIGHT, OBJECT, STATE, DENIAL = range(5)

# The tokens before a word that can negate it, or link it to another.
WINDOW = 4
# A word needs its particle ("top up"), or the word before it ("in vitro"), at these shares.
PARTICLE_SHARE = 0.6
BOUND_SHARE = 0.8
# A sentence is a headline if this share of its words have capitals.
HEADLINE_SHARE = 0.8
# A document is in another language if it has this many of its function words, without capitals.
FOREIGN_WORDS = 2


@dataclass(frozen=True)
class Context:
    """A row for each of `Keywords.places`."""

    pos: Ints
    base: Bools
    """A verb in its base form. `participle` and `gerund` go by the ending alone."""
    participle: Bools
    gerund: Bools
    outcome: Bools
    """An adverb that says what happened."""
    transitive: Bools
    """An article follows, as an object's would."""
    link: Ints
    particle: Ints
    """The tokens after it that belong to it: 1 in "top up", 2 in "top-up"."""
    negation: Ints
    """How many tokens back its own negation starts, or 0 if it has none."""
    negated: Floats
    """The share of its keyword's uses that are in the scope of a negation."""
    reversed: Floats
    """1 after "non" or "anti", and otherwise the share of its keyword's uses that follow those."""
    foreign: Bools
    """A function word of another language."""
    in_foreign_text: Bools
    cut_before: Bools
    """A phrase that starts here has lost its start."""
    cut_after: Bools
    capital: Bools
    forced_capital: Bools
    """A capital says nothing here: it opens a sentence, or is in a headline."""


def read_context(analysis: Analysis, keys: Keywords) -> Context:
    words, tokens, places = analysis.words, analysis.tokens, keys.places
    token, sentence = words.token[places], words.sentence[places]
    classes = en.classes_of(tokens.forms, analysis.language)[tokens.form]
    window = token + np.arange(-WINDOW, 3)[:, None]
    inside = (window >= tokens.sentences[sentence]) & (window < tokens.sentences[sentence + 1])
    near = np.where(inside, classes.take(window, mode="clip"), en.OTHER)
    # A row for each distance: `before[0]` is the class of the token just before each use.
    before, (own, after, second) = near[WINDOW - 1 :: -1], near[WINDOW:]
    # "unable to", "failed to" and "no longer" are negators too.
    for first, then in ((en.FAIL, en.TO), (en.NO, en.LONGER)):
        before[1:][(before[1:] & first > 0) & (before[:-1] & then > 0)] = en.NOT

    followed = (after == en.PARTICLE) | ((after == en.HYPHEN) & (second == en.PARTICLE))
    particle = followed & (share_of_uses(keys, followed) >= PARTICLE_SHARE)
    following = np.minimum(places + 1, len(words.form) - 1)
    negation, finite = _negation(before)
    pos, next_pos = _parts_of_speech(analysis, np.stack([places, following]))
    base, participle, gerund, outcome = _forms(analysis, places, (pos != NOUN) | finite)
    pos[finite & base & (pos != ADVERB) & (own & en.CAPITAL == 0)] = VERB
    pos[particle & ~finite] = NOUN

    hyphen = (before[0] == en.HYPHEN) & touches(tokens, token - 1) & touches(tokens, token)
    gap = np.diff(token, prepend=0) - 1
    link = _links(before, gap, hyphen, particle)
    skips = (np.diff(places, prepend=-2) > 1) & (link != DENIAL)
    link[skips | (np.diff(sentence, prepend=-1) > 0)] = APART

    # A part of a hyphenated word, of a proper name, or of one token ("mod_rewrite") is a fragment.
    cut_before = hyphen | (own & before[0] & en.CAPITAL > 0) | (gap < 0)
    cut_before |= _bound(tokens, token, keys.row) & (before[0] & (en.WORD | en.STOP) > 0)
    cut_after = (after == en.HYPHEN) & touches(tokens, token + 1)
    cut_after |= (own & after & en.CAPITAL > 0) | (words.token[following] == token)
    cut_after |= (after & en.WORD > 0) & (next_pos == NOUN)

    # A noun is denied by "no" alone. Other words are by any "not" earlier in their clause.
    denied_noun = before[0] == en.NO
    in_clause = np.logical_and.accumulate(before != en.OTHER)
    scoped = denied_noun | ((in_clause & (before & en.NOT > 0)).any(axis=0) & (pos != NOUN))
    capitals = bounds_of(classes[words.token] & en.CAPITAL > 0)
    first_word, last_word = words.sentences[sentence], words.sentences[sentence + 1]
    headline = capitals[last_word] - capitals[first_word] >= HEADLINE_SHARE * (
        last_word - first_word
    )
    foreign = np.bincount(words.document, classes[words.token] == en.WORD | en.FOREIGN)
    in_foreign_text = (foreign >= FOREIGN_WORDS)[words.document[places]]
    prefixed = np.where(hyphen, before[1], before[0]) & en.NON > 0
    return Context(
        pos=pos,
        base=base & (pos == VERB),
        participle=participle & ~(base & finite),
        gerund=gerund,
        outcome=outcome,
        transitive=after == en.ARTICLE,
        link=link,
        particle=particle * np.where(after == en.HYPHEN, 2, 1),
        negation=np.where(denied_noun, 1, negation * (pos != NOUN)),
        negated=share_of_uses(keys, scoped),
        reversed=np.maximum(prefixed, share_of_uses(keys, prefixed)),
        foreign=own & (en.FOREIGN | en.AMBIGUOUS * (share_of_uses(keys, in_foreign_text) >= 0.5))
        > 0,
        in_foreign_text=in_foreign_text,
        cut_before=cut_before,
        cut_after=cut_after & ~particle & (following > places),
        capital=own & en.CAPITAL > 0,
        forced_capital=headline | ~inside[WINDOW - 1],
    )


def _negation(before: Ints) -> tuple[Ints, Bools]:
    """How far back each use's negation starts, and whether a verb's base form must follow it."""
    group = np.logical_and.accumulate(before & (en.AUXILIARY | en.NOT) > 0)
    bits = np.bitwise_or.reduce(before * group, axis=0)
    negated = bits & en.NOT > 0
    finite = negated & (bits & (en.MODAL | en.TO) > 0) & (before[0] & en.BE == 0)
    return group.sum(axis=0) * negated, finite


def _links(before: Ints, gap: Ints, hyphen: Bools, particle: Bools) -> Ints:
    """How each use is linked to the one before it, by the classes of the `gap` tokens between."""
    between = np.bitwise_or.reduce(before * (np.arange(WINDOW)[:, None] < gap), axis=0)
    # A hyphen parts nothing, nor does the particle of the word before: "top-up fee".
    between &= ~np.where(np.roll(particle, 1), en.PARTICLE | en.HYPHEN, hyphen * en.HYPHEN)
    denial = between & ~en.AUXILIARY == en.NOT
    return np.select(
        [gap > WINDOW, between == 0, between == en.ARTICLE, between == en.BE, denial],
        [APART, TIGHT, OBJECT, STATE, DENIAL],
        APART,
    )


def share_of_uses(keys: Keywords, flags: Bools) -> Floats:
    """For each use, the share of its keyword's uses that are flagged, copies included."""
    flagged, uses = np.bincount(keys.row, flags * keys.copies), np.bincount(keys.row, keys.copies)
    return flagged[keys.row] / uses[keys.row]


def touches(tokens: Tokens, token: Ints) -> Bools:
    """Whether no space comes before each token."""
    return tokens.start.take(token, mode="clip") == tokens.end.take(token - 1, mode="clip")


def _bound(tokens: Tokens, token: Ints, row: Ints) -> Bools:
    """Whether the token before each use is the one that nearly always comes before its keyword."""
    pairs = row * len(tokens.forms) + tokens.form[token - 1]
    _, pair, uses = np.unique(pairs, return_inverse=True, return_counts=True)
    # One use more than there are, so that a few show nothing.
    return uses[pair] >= BOUND_SHARE * (np.bincount(row)[row] + 1)


def _parts_of_speech(analysis: Analysis, places: Ints) -> Ints:
    words = analysis.words
    used = np.bincount(words.form[places].ravel()) > 0
    forms = [words.forms[form] for form in np.flatnonzero(used).tolist()]
    form = (np.cumsum(used) - 1)[words.form[places]]
    # The labeller's tag where it read the sentence, and elsewhere the word's usual one.
    usual = [POS.index(pos or "n") for pos in analysis.language.lexicon.usual_pos(forms)]
    tagged = analysis.frames.pos[words.token[places]]
    pos = np.where(tagged > 0, tagged, np.array(usual, np.uint8)[form])
    # The tags are for English: any word of another script may stand in a name.
    pos[in_other_script(forms)[form]] = NOUN
    return pos


def _forms(analysis: Analysis, places: Ints, wanted: Bools) -> Bools:
    """Rows for `base`, `participle`, `gerund` and `outcome`, all false where not `wanted`."""
    distinct, inverse = np.unique(analysis.words.form[places[wanted]], return_inverse=True)
    written = [analysis.words.forms[at] for at in distinct.tolist()]
    outcome = np.array([word in en.OUTCOMES for word in written], bool)
    flags = np.zeros((4, len(places)), bool)
    flags[:, wanted] = np.stack([*en.verb_forms(written, analysis.language), outcome])[:, inverse]
    return flags
