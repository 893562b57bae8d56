"""The closed classes of English words that tell a clause's shape and whether it is denied."""

import numpy as np

from purport._runtime.arrays import Bools, Ints, segment_ids
from purport.clauses.negation import FAILURE, NONE, NOT
from purport.concepts.analysis import Analysis
from purport.roles import POS

# Each personal pronoun as its subject form, so that "charged me" meets "I was charged".
PRONOUNS = {
    form: forms.split()[0]
    for forms in (
        "i me myself im ive",
        "we us ourselves",
        "you yourself youre",
        "he him himself",
        "she her herself",
        "they them themselves theyre",
        "it itself",
    )
    for form in forms.split()
}
# Short forms of verbs, which WordNet lacks.
_IN_FULL = {"'s": "is", "s": "is", "'m": "am", "m": "am", "'re": "are", "'ve": "have", "'d": "had"}

_BE = "be am is are was were been being 'm 're 's isnt arent wasnt werent"
_MODALS = "can ca could may might must shall should will wo would 'll 'd cannot cant wont"
_AUXILIARIES = f"{_BE} {_MODALS} {NOT} have has had 've do does did get gets got getting"
_CLASSES = {
    "not": NOT,
    "none": f"{NONE} zero",
    "only": "only just",
    "longer": "longer",
    "relative": "that which who whom whose where",
    "without": "without",
    "to": "to",
    "by": "by",
    "there": "there",
    "be": f"{_BE} get gets got getting gotten",
    "modal": _MODALS,
    "auxiliary": _AUXILIARIES,
    "question": "why how where when what which who whom",
    "condition": "if unless whether when whenever until once before after while",
    "complementiser": "that to if whether how why what",
    "conjunction": "and but or so yet because as since although though then , ; : - -- – — ( )",
    "preposition": """about above across after against among as at before behind below between by
        despite during for from in inside into like near of on onto over per since than through to
        toward towards under until upon via with within without""",
    "particle": "up down out off back away",
    # Inside a noun phrase, beside nouns and adjectives.
    "joiner": "'s ' - / &",
    "failure": f"{FAILURE} failure impossible neglected inability yet forgot",
    "ceasing": "stop stops stopped quit ceased",
    # What stands for something said elsewhere.
    "anaphor": """it they them this that these those he she him its their his such which neither
        both other one""",
}
_BITS = {name: 1 << bit for bit, name in enumerate([*_CLASSES, "pronoun", "word", "content"])}
_OF_WORD: dict[str, int] = {}
for _name, _words in (*_CLASSES.items(), ("pronoun", " ".join(PRONOUNS))):
    for _word in _words.split():
        _OF_WORD[_word] = _OF_WORD.get(_word, 0) | _BITS[_name]

# Verbs by their roots. These report a clause, which is then what is said.
REPORTING = frozenset(
    """say tell add note report state announce think believe feel guess suppose know notice see
    find hear mean claim insist explain warn admit argue suggest show realize realise seem appear
    look""".split()
)
# A denial of one of these passes to its clause: "I don't think it works", "won't let me pay".
TRANSPARENT = frozenset(
    "be seem appear think believe let allow manage get go want expect plan intend".split()
)
# These say nothing by themselves, whatever follows them.
SAYING = frozenset("say tell add think believe know mean".split())
# These say nothing without an object.
LIGHT_VERBS = frozenset(
    """have do get make take give go come put use see find want need try keep include show base look
    follow continue begin start end become remain call ask expect report note state announce feel
    hope like happen""".split()
)
NUMBERS = frozenset(
    """two three four five six seven eight nine ten eleven twelve twenty hundred thousand million
    billion trillion mln bn m""".split()
)
COPULAS = frozenset("be seem look feel taste sound remain become".split())


def plain(word: str) -> str:
    """A token as the classes spell it. In capitals, "US" is no pronoun."""
    return "u.s." if word == "US" else word.lower().replace("’", "'")


class Grammar:
    """The classes, parts of speech and roots of a batch's tokens, by their places.

    A place in no class stands before and after each sentence, so a word's neighbour is never in
    another sentence. Place 0 and place -1 are such gaps, and stand for anything absent.
    """

    def __init__(self, analysis: Analysis) -> None:
        tokens, self._language = analysis.tokens, analysis.language
        self.place = np.arange(len(tokens.form)) + segment_ids(tokens.sentences) + 1
        """Each token's place."""
        self.gaps = tokens.sentences + np.arange(len(tokens.sentences))
        self._forms = [*map(plain, tokens.forms), ""]
        self._form = self.spread(tokens.form, len(tokens.forms))
        self._pos = self.spread(analysis.frames.pos)
        classes = [
            _OF_WORD.get(word, 0)
            | any(map(str.isalnum, word))
            * (_BITS["word"] | _BITS["content"] * (word not in self._language.stop_words))
            for word in self._forms
        ]
        self._classes = np.array(classes, np.int32)[self._form]

    def spread(self, values: Ints, gap: int = 0) -> Ints:
        """From a value for each token to one for each place."""
        spread = np.full(self.gaps[-1] + 1, gap, values.dtype)
        spread[self.place] = values
        return spread

    def has(self, *classes: str) -> Bools:
        """Which places are in any of these classes."""
        return self._classes & sum(_BITS[name] for name in classes) > 0

    def tagged(self, letter: str) -> Bools:
        """Which places have this part of speech."""
        return self._pos == POS.index(letter)

    def ending(self, suffix: str) -> Bools:
        """Which places' words end so."""
        return np.array([word.endswith(suffix) for word in self._forms], bool)[self._form]

    def roots(self, places: Ints) -> tuple[list[str], Ints]:
        """The distinct root forms at these places, and which of them each place has."""
        pairs, which = np.unique(
            self._form[places].astype(np.int64) * len(POS) + self._pos[places], return_inverse=True
        )
        form, pos = np.divmod(pairs, len(POS))
        letters = [POS[each].strip("x") for each in pos.tolist()]
        words = [self._forms[each] for each in form.tolist()]
        words = [
            _IN_FULL.get(word, word) if letter == "v" else word
            for word, letter in zip(words, letters, strict=True)
        ]
        roots = self._language.lexicon.roots(words, letters)
        return [PRONOUNS.get(word, root) for word, root in zip(words, roots, strict=True)], which
