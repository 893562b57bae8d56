"""Select clauses by who did what."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from purport._runtime.arrays import Bools, Ints
from purport.clauses.grammar import COPULAS, PRONOUNS, plain
from purport.clauses.records import Clauses, Trait, root_keys
from purport.clauses.related_words import matching_words
from purport.errors import InputError
from purport.language import ENGLISH
from purport.vocabulary import Vocabulary

# The parts of speech that each role's words are read as.
_READ_AS = {"who": "na", "did": "va", "what": "na"}
MOST_CHARACTERS = 200
# The kinds of one of the user's terms that are looked for, the nearest first.
MOST_KINDS = 10_000

# Alternatives, each of them words that must all be there, each as the keys that satisfy it.
_Wanted = list[list[Ints]]


@dataclass(frozen=True)
class RoleFilter:
    """Words for each role, with commas between alternatives. `None` asks nothing of a role."""

    who: str | None = None
    did: str | None = None
    what: str | None = None
    denied: bool | None = None
    vocabulary: Vocabulary | None = None
    """The user's. One of its terms asks for its synonyms and kinds too."""

    def __post_init__(self) -> None:
        if self.denied is not None and not isinstance(self.denied, bool | np.bool_):
            raise InputError(f"denied is True, False or None, not {self.denied!r}.")
        self._wanted  # noqa: B018 (bad words are refused before any text is labelled)

    def __bool__(self) -> bool:
        return bool(self._wanted) or self.denied is not None

    @cached_property
    def _wanted(self) -> dict[str, _Wanted]:
        given = {role: getattr(self, role) for role in _READ_AS}
        return {
            role: _keys(role, words) + _own_terms(words, self.vocabulary)
            for role, words in given.items()
            if words is not None
        }

    def matches(self, clauses: Clauses) -> Bools:
        """Which texts have a clause that passes."""
        return np.bincount(clauses.text[self.select(clauses)], minlength=len(clauses)) > 0

    def select(self, clauses: Clauses) -> Ints:
        """The clauses that pass."""
        passing = np.ones(len(clauses.verb), bool)
        if self.denied is not None:
            passing = (clauses.has(Trait.DENIED) == self.denied) & ~clauses.has(Trait.FOREIGN)
        if "did" in self._wanted:
            verbs = np.concatenate([words[0] for words in self._wanted["did"]])
            described = np.isin(clauses.verb, [0, *root_keys(COPULAS)])
            passing &= np.isin(clauses.verb, verbs) | described & np.isin(
                clauses.heads[:, 2], verbs
            )
        chosen = np.flatnonzero(passing)
        for role, spans in (
            ("did", [clauses.span]),
            ("who", [clauses.who]),
            ("what", [clauses.what, clauses.complement]),
        ):
            if role in self._wanted:
                said = set(np.unique(clauses.word).tolist())
                first, *others = self._wanted[role]
                possible = [
                    own for own in others if all(said.intersection(w.tolist()) for w in own)
                ]
                held = [
                    _hold(clauses, chosen, each, words)
                    for words in (first, *possible)
                    for each in spans
                ]
                chosen = chosen[np.any(held, axis=0)]
        return chosen


def _hold(clauses: Clauses, chosen: Ints, spans: Ints, words: list[Ints]) -> Bools:
    """Which of the chosen clauses have all the words within their span."""
    holder, place = clauses.words_in(chosen, spans[chosen])
    found = (holder[np.isin(clauses.word[place], keys)] for keys in words)
    return np.all([np.bincount(each, minlength=len(chosen)) > 0 for each in found], axis=0)


def _keys(role: str, given: object) -> _Wanted:
    if not isinstance(given, str):
        raise InputError(f"{role} is a string of words, not {type(given).__name__}.")
    if len(given) > MOST_CHARACTERS:
        raise InputError(f"{role} has {len(given):,} characters. Give at most {MOST_CHARACTERS}.")
    wanted = [words for part in given.split(",") if (words := _words(role, part))]
    if not wanted:
        example = "close" if role == "did" else "bank"
        raise InputError(
            f"{role} needs a word that can be looked for, such as {example!r}, not {given!r}."
        )
    return [
        [
            root_keys({word} if word in PRONOUNS else matching_words(word, _READ_AS[role]))
            for word in words
        ]
        for words in wanted
    ]


def _own_terms(given: str, vocabulary: Vocabulary | None) -> _Wanted:
    """Each wording of the terms that are given, and of their kinds."""
    if vocabulary is None:
        return []
    terms = [term for term in vocabulary.terms_of(given.split(",")).tolist() if term >= 0]
    kinds = [kind for term in terms for kind in vocabulary.kinds(term)[:MOST_KINDS].tolist()]
    tokens = ENGLISH.tokenize([each for kind in kinds for each in vocabulary.wordings(kind)])
    keys = [
        root_keys({plain(each)}) if ENGLISH.content_words(each) else None for each in tokens.forms
    ]
    wordings = np.split(tokens.form, tokens.sentences[tokens.documents][1:-1])
    wanted = ([key for at in own if (key := keys[at]) is not None] for own in wordings)
    return list(filter(None, wanted))


def _words(role: str, phrase: str) -> list[str]:
    """The words that clauses keep: no article, particle or sign."""
    tokens = ENGLISH.tokenize([phrase])
    written = [tokens.forms[form] for form in tokens.form.tolist()]
    words = [plain(word) for word in written if ENGLISH.content_words(word)]
    if words:
        return words
    if role == "did":
        return [
            word
            for word in map(plain, written)
            if ENGLISH.lexicon.first_senses([word], "v")[0] >= 0
        ][-1:]
    return [PRONOUNS[word] for word in map(plain, written) if word in PRONOUNS]
