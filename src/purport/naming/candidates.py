"""The phrases that could name a cluster: noun phrases, and verbs with an argument."""

from dataclasses import dataclass

import numpy as np

from purport import wordnet
from purport.arrays import Bools, Floats, Keys, bounds_of
from purport.concepts.analysis import Analysis
from purport.concepts.counts import Occurrences
from purport.concepts.phrases import running_keys
from purport.roles import POS
from purport.text import in_other_script

LONGEST_NAME = 3

# How a word is joined to the one before it.
APART, TIGHT, OBJECT, PASSIVE = range(4)
_BETWEEN = {
    "-": TIGHT,
    **dict.fromkeys("a an the my our your his her its their this that".split(), OBJECT),
    **dict.fromkeys("is are was were be been being has have had got gets get 's".split(), PASSIVE),
}

NOUN, VERB, ADJECTIVE, ADVERB, OTHER = (POS.index(letter) for letter in "nvarx")

# How well an occurrence reads as a name, beside a whole noun phrase.
CUT_SHORT = 0.3  # "credit card" in "credit card payment"
BARE_VERB = 0.15
BARE_ADJECTIVE = 0.5  # and a participle: "broken"
CLAUSE = 0.8  # "change pin", "card declined"


@dataclass(frozen=True)
class Candidates:
    occurrences: Occurrences
    fluency: Floats
    """How well each occurrence reads as a name, up to 1."""


def find_candidates(analysis: Analysis, keys: Keys, usable: Bools) -> Candidates:
    """Phrases of the `usable` words, given the key of each of the words' forms."""
    words = analysis.words
    pos = _parts_of_speech(analysis)
    joint = np.append(_joints(analysis), APART)
    tokens = analysis.tokens
    capital = np.array([form.istitle() for form in tokens.forms], bool)[tokens.form[words.token]]
    capital &= words.token != tokens.sentences[words.sentence]
    participle = np.array([form.endswith(("ed", "en")) for form in words.forms], bool)[words.form]
    sums = running_keys(words, keys)

    def within(flags: Bools, start: np.ndarray, end: np.ndarray) -> np.ndarray:
        counts = bounds_of(flags)
        return counts[end] - counts[start]

    found, fluencies = [], []
    start = np.flatnonzero(usable)
    for length in range(1, LONGEST_NAME + 1):
        if length > 1:
            start = start[joint[start + length - 1] != APART]
            start = start[usable[start + length - 1]]
        end = start + length
        first, last = pos[start], pos[end - 1]
        loose = within(joint > TIGHT, start + 1, end)
        verbs = within((pos == VERB) & ~participle, start, end)
        odd = within((pos == ADVERB) | (pos == OTHER), start, end)
        noun_phrase = (last == NOUN) & (loose == 0) & (verbs == 0) & (odd == 0)
        action = (first == VERB) & (last == NOUN) & (within(pos == VERB, start, end) == 1)
        action &= (loose == (joint[start + 1] == OBJECT)) & (odd == 0)
        state = (first != VERB) & (last == VERB) & participle[end - 1] & (verbs + odd == 0)
        state &= (loose == 1) & (joint[end - 1] == PASSIVE)
        alone = np.where((first == ADJECTIVE) | participle[start], BARE_ADJECTIVE, BARE_VERB) * (
            length == 1
        )
        fluency = np.select([noun_phrase, action | state], [1, CLAUSE], alone)

        follows = np.minimum(end, len(pos) - 1)
        cut = (last == NOUN) & (joint[end] == TIGHT) & (pos[follows] == NOUN)
        cut |= (joint[start] == TIGHT) & capital[start] & capital[start - 1]
        fluency = fluency * np.where(cut, CUT_SHORT, 1)
        found.append(Occurrences(sums[end] - sums[start], start, end).where(fluency > 0))
        fluencies.append(fluency[fluency > 0])
    return Candidates(sum(found[1:], found[0]), np.concatenate(fluencies))


def _parts_of_speech(analysis: Analysis) -> np.ndarray:
    """The labeller's tag where it read the sentence, and elsewhere the word's usual one."""
    words = analysis.words
    usual = np.array([POS.index(pos or "n") for pos in wordnet.usual_pos(words.forms)], np.uint8)
    tagged = analysis.frames.pos[words.token]
    pos = np.where(tagged > 0, tagged, usual[words.form])
    # The tags are for English: any word of another script may stand in a name.
    return np.where(in_other_script(words.forms)[words.form], NOUN, pos)


def _joints(analysis: Analysis) -> np.ndarray:
    tokens, words = analysis.tokens, analysis.words
    kinds = [_BETWEEN.get(form.lower(), APART) for form in tokens.forms]
    kind = np.array(kinds, np.uint8)[tokens.form]
    after, before = words.token[:-1] + 1, np.maximum(words.token[1:], words.token[:-1] + 1)

    def only(joint: int) -> Bools:
        others = bounds_of(kind != joint)
        return others[before] == others[after]

    hyphen = only(TIGHT) & (tokens.end[after - 1] + 1 == tokens.start[words.token[1:]])
    joints = np.select(
        [
            words.sentence[:-1] != words.sentence[1:],
            (before == after) | hyphen,
            only(OBJECT),
            only(PASSIVE),
        ],
        [APART, TIGHT, OBJECT, PASSIVE],
        APART,
    )
    return np.append(APART, joints)[: len(words.form)]
