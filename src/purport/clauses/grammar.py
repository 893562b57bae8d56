"""The closed classes of English words that tell a clause's shape and whether it is denied."""

import numpy as np

from purport._runtime.arrays import Bools, Ints, segment_ids
from purport.clauses.negation import FAILURE, NONE, NOT
from purport.clauses.records import root_keys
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
_ABLE = "can ca could cannot cant couldnt"
_WILLING = "will wo would 'll wont wouldnt"
_MODALS = f"{_ABLE} {_WILLING} may might must shall should shouldnt 'd"
_DO = "do does did dont doesnt didnt"
_AUXILIARIES = f"{_BE} {_MODALS} {NOT} {_DO} have has had 've get gets got getting"
_SUPPOSING = "if unless whether"
_SUBORDINATORS = f"{_SUPPOSING} when whenever until till once before after while whilst"
_CLASSES = {
    "not": NOT,
    "none": f"{NONE} zero",
    "any": "anybody anyone anything",
    "only": "only just",
    "longer": "longer",
    "relative": "that which who whom whose where",
    "without": "without",
    "to": "to",
    "by": "by",
    "there": "there",
    "be": f"{_BE} get gets got getting gotten",
    "modal": _MODALS,
    "able": _ABLE,
    "willing": _WILLING,
    "do": _DO,
    "auxiliary": _AUXILIARIES,
    # The auxiliaries that may stand before their subject.
    "finite": f"""{_MODALS} {_DO} am is are was were 's 're isnt arent wasnt werent have has had
        hasnt havent""",
    "supposing": _SUPPOSING,
    "perhaps": "maybe perhaps hopefully possibly supposedly",
    "fearing": "afraid worried scared concerned",
    # These open a condition without "if": "should it break, ...".
    "inverting": "should had were",
    # Before "to", these act as auxiliaries.
    "semi-modal": "have has had having 've got going used",
    # Before a preposition and a gerund: "instead of fixing it".
    "unrealised": "instead rather think thinking thought risk chance fear hope plan planning",
    "please": "please pls plz kindly",
    "speaker": "i we im",
    "why": "why",
    "question": "why how where when what which who whom",
    "condition": _SUBORDINATORS,
    "complementiser": "that to if whether how why what",
    "conjunction": "and but or so yet because as since although though then , ; : - -- – — ( )",
    "preposition": """about above across after against among as at before behind below between by
        despite during for from in inside into like near of on onto over per since than through to
        toward towards under until upon via with within without""",
    "coordinator": "and or & nor",
    "determiner": "a an the my your our their its every",
    # Marks that are read as part of a phrase.
    "sign": "$ £ € % # @ + ' ‘ \" “ ” ` `` '' * { }",
    "contrast": "but because although",
    "greeting": "hi hey hello dear hiya yo",
    "addressee": "guys folks team all everyone there sir madam",
    "particle": "up down out off back away",
    # Inside a noun phrase, beside nouns and adjectives.
    "joiner": "'s ' - / &",
    "failure": f"{FAILURE} failure impossible neglected inability yet forgot",
    # An infinitive after one of these is said to be so: "managed to pay", "had to wait".
    "implying": """able manage manages managed have has had having 've forced used got get gets
        began begun begin begins start starts started starting continue continues continued seem
        seems seemed appear appears appeared happen happens happened tend tends proceeded turned out
        only decided chose bother bothered love loves easy easier simple hard difficult fun nice
        great good happy glad pleased sorry sad surprised shocked disappointed""",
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
# What these govern is only wished, demanded, supposed, feared or planned.
NONFACTIVE = frozenset(
    """want wish hope pray need prefer ask beg demand request require insist urge suggest recommend
    advise propose suppose assume imagine pretend doubt wonder suspect expect predict fear worry
    risk plan intend consider promise threaten avoid prevent ensure""".split()
)
# With no subject these tell of the writer, and command nothing: "love it", "don't know why".
STATIVE = frozenset(
    """love like hate dislike enjoy want need wish hope thank appreciate recommend know understand
    think guess feel seem mind care prefer regret miss have agree own recognise recognize""".split()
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


def is_a(word: str, *classes: str) -> bool:
    """Whether a plain word is in any of these classes."""
    return any(_OF_WORD.get(word, 0) & _BITS[name] for name in classes)


def following(marked: Bools, start: Ints) -> Ints:
    """The first marked token at or after each, or the place past the last token."""
    places = np.append(np.flatnonzero(marked[:-1]), len(marked) - 1)
    return places[np.searchsorted(places, start).clip(max=len(places) - 1)]


def preceding(marked: Bools, end: Ints) -> Ints:
    """The last marked token before each, or -1."""
    places = np.append(np.flatnonzero(marked[:-1]), -1)
    return places[np.searchsorted(places[:-1], end) - 1]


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
        self.glued: Bools = self.spread(tokens.start == np.roll(tokens.end, 1)) > 0
        """Which places follow the last with no space between."""
        classes = [
            _OF_WORD.get(word, 0)
            | any(map(str.isalnum, word))
            * (_BITS["word"] | _BITS["content"] * (word not in self._language.stop_words))
            for word in self._forms
        ]
        self._classes = np.array(classes, np.int64)[self._form]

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

    def spelt(self, *words: str) -> Bools:
        """Which places have one of these words."""
        return np.array([word in words for word in self._forms], bool)[self._form]

    def sentence_of(self, places: Ints) -> Ints:
        """The span of the sentence that holds each place."""
        after = np.searchsorted(self.gaps, places)
        return np.column_stack([self.gaps[after - 1] + 1, self.gaps[after]])

    def past_address(self, start: Ints) -> Ints:
        """The first word of the sentences that start here, after any "hey guys"."""
        address = self.has("greeting") | ~self.has("word", "sign")
        called = self.has("addressee") | self.tagged("n") & ~np.roll(self.has("word"), -1)
        address |= np.roll(self.has("greeting"), 1) & called
        address[self.gaps] = False
        return following(~address, start)

    def before_tags(self, end: Ints) -> Ints:
        """The last word of the sentences that end here, before any hashtags that it can spare."""
        last = preceding(self.has("word") & ~np.roll(self.spelt("#"), 1), end)
        needy = self.has("determiner", "auxiliary", "preposition")[last]
        return np.where(needy, preceding(self.has("word"), end), last)

    def spellings(self, places: Ints) -> Ints:
        """The keys of the words at these places, as the classes spell them."""
        forms, which = np.unique(self._form[places], return_inverse=True)
        return root_keys([self._forms[each] for each in forms.tolist()])[which]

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
