"""All that naming knows of English: classes of tokens, verb forms, and words that name nothing."""

import re
from itertools import repeat

import numpy as np

from purport._runtime.arrays import Bools, Ints
from purport.clauses.negation import FAILURE, MODAL_NOT, PLAIN_NOT
from purport.language import Language

# Each token is of one of these classes, as bits,
OTHER, WORD, STOP, HYPHEN, PARTICLE, ARTICLE, BE, NOT, NO, MODAL, FILLER = (
    1 << bit for bit in range(11)
)
# and may be of these too.
CAPITAL, NON, FOREIGN, AMBIGUOUS, FAIL, TO, LONGER = (1 << bit for bit in range(11, 18))
# What may stand between a negator and its predicate: "not yet been able to".
AUXILIARY = BE | MODAL | FILLER | TO | LONGER

NEGATOR = "not"
NOUN_NEGATORS = ("no", "without")
# For a cluster whose documents share no word.
NAMELESS = "miscellaneous"

_CLASSES = {
    HYPHEN: "-",
    PARTICLE: "up out off",
    ARTICLE: "a an the my our your his her its their this that any",
    BE: "is are was were been being has have had got gets get getting 's ’s 've ’ve still",
    # "Can my card be delivered?" asserts nothing.
    BE | MODAL: "be",
    MODAL: "do does did will wo would can ca could should",
    FILLER: "yet even ever just able",
    FILLER | TO: "to",
    FILLER | LONGER: "longer",
    NOT: PLAIN_NOT,
    NOT | MODAL: MODAL_NOT,
    NO: " ".join(NOUN_NEGATORS),
    WORD | FAIL: FAILURE,
    WORD | NON: "non anti",
    # The commonest function words of Spanish, Portuguese, French, Italian, German and Dutch,
    WORD | FOREIGN: """el la los las un una unos unas de del al en por para que se su sus es está lo
        como um uma da das nas nos ao não le les une des du au aux et est dans sur avec qui ne pas
        ce cette je il elle nous vous mon di della delle dei degli nel nella che gli alla sono der
        ein eine einen einem einer und oder von vom zu zum zur für auf aus bei nach über ist sind
        wird nicht ich sie wir ihnen ihre sich auch het een voor naar niet zijn ook""",
    # and those of them that English texts use too, as words or initials.
    WORD
    | AMBIGUOUS: "con sin son hay dos os em na ma mes pour par die den dem mit hat war van met",
}
_CLASS = {word: bits for bits, words in _CLASSES.items() for word in words.split()}
# Words that name nothing.
NO_SUBJECT = re.compile(
    r"""\d.* | [a-z] | .*\.(?:com|org)       # numbers, stray letters and sites
    | x{2}[\dx.,]* | redacted               # redaction marks
    | amp | quot | nbsp | lt | gt           # what is left of HTML
    | mrs? | ms | dr | inc | corp | co | ltd | plc | llc    # parts of names
    | able | unable | longer                # parts of a negation""",
    re.VERBOSE,
)
# Three or four consonants. Those that end in "s" are mostly initials: "dns" is not "domains".
_ABBREVIATION = re.compile(r"[b-df-hj-np-tv-z]{2,3}[b-df-hj-np-rtv-z]s?")
# Adverbs that say what happened, as in "charged twice". Most only add stress.
OUTCOMES = frozenset("twice late early incorrectly wrongly slowly".split())


def classes_of(tokens: list[str], language: Language) -> Ints:
    known = dict.fromkeys(language.stop_words, STOP) | _CLASS
    classes = np.fromiter(map(known.get, map(str.lower, tokens), repeat(0)), np.int32, len(tokens))
    first = np.array(tokens, "U1")
    classes[classes == 0] = np.where(np.strings.isalpha(first), WORD, OTHER)[classes == 0]
    # In capitals, "UN" and "LA" are no articles.
    foreign = np.flatnonzero(classes & FOREIGN).tolist()
    classes[[at for at in foreign if tokens[at].isupper()]] = WORD
    classes[(classes & WORD > 0) & np.strings.isupper(first)] |= CAPITAL
    return classes


def verb_forms(words: list[str], language: Language) -> tuple[Bools, Bools, Bools]:
    """Which words, read as verbs, are a base form, a past participle, and a gerund."""
    roots = language.lexicon.roots(words, "v")
    base = np.fromiter(map(str.__eq__, words, roots), bool, len(words))
    participle, gerund = (
        np.fromiter(map(str.endswith, words, repeat(ending)), bool, len(words))
        for ending in (("ed", "en"), "ing")
    )
    return base, participle, gerund


def is_abbreviation(word: str) -> bool:
    return bool(_ABBREVIATION.fullmatch(word))


def spells_out(word: str, abbreviation: str) -> bool:
    """Whether the word has these letters in order, from its first to its last consonant."""
    letters, rest = abbreviation.removesuffix("s"), iter(word)
    return (
        (word[0], word.rstrip("es")[-1:]) == (letters[0], letters[-1])
        and letters not in word
        and all(letter in rest for letter in letters)
    )


def from_negator(tokens: list[str]) -> list[str]:
    """The tokens of a negation, less those before the negator and its own auxiliary."""
    classes = [_CLASS.get(token.lower(), 0) for token in tokens]
    at = next((at for at, bits in enumerate(classes) if bits & (NOT | NO | FAIL)), 0)
    attached = at > 0 and (classes[at - 1] == MODAL or tokens[at][1:2] in "'’")
    return tokens[at - attached :]


def negation(tokens: list[str], finite: bool) -> str:
    """The wording of a negation, from the tokens that lead up to its predicate.

    A base form keeps its auxiliary, since "card not work" is no English: it is `finite`. So does
    "should not be banned", which is no report that a thing is "not banned".
    """
    words = [token.lower().replace("’", "'") for token in tokens]
    if finite or "should" in words:
        kept = [word for word in words if _CLASS.get(word) not in (BE, FILLER) or word == "able"]
        joined = " ".join(kept).replace(" n't", "n't").replace("can not", "cannot")
        return re.sub("^n't", NEGATOR, joined)
    if "longer" in words:
        return "no longer"
    return next((word for word in words if word in ("never", *NOUN_NEGATORS)), NEGATOR)
