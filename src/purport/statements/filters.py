"""Select clauses by who did what."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from purport._runtime.arrays import Bools, Ints
from purport.clauses.grammar import COPULAS, PRONOUNS, plain
from purport.clauses.records import Clauses, Trait, root_keys
from purport.clauses.related_words import matching_words
from purport.errors import InputError
from purport.language import ENGLISH
from purport.statements.filter_words import phrase_of
from purport.vocabulary import Vocabulary

# The parts of speech that each role's words are read as.
_READ_AS = {"who": "na", "did": "va", "what": "na"}
MOST_CHARACTERS = 200
# The kinds of one of the user's terms that are looked for, the nearest first.
MOST_KINDS = 10_000
# Beyond so many, it is quicker first to drop those with a word that no text holds.
FEW_ALTERNATIVES = 10

_OR = re.compile(r"[,;|]|(?<=\s)or(?=\s)", re.IGNORECASE)


@dataclass(frozen=True)
class _Alternative:
    words: list[Ints]
    """Words that must all be there, each as the keys that satisfy it."""
    denies: bool


@dataclass(frozen=True)
class RoleFilter:
    """Words for each role, with commas between alternatives. `None` asks nothing of a role.

    Only a clause that is said to be so passes, be it affirmed or denied.
    """

    who: str | None = None
    did: str | None = None
    what: str | None = None
    denied: bool | None = None
    vocabulary: Vocabulary | None = None
    """The user's. One of its terms asks for its synonyms and kinds too."""

    def __post_init__(self) -> None:
        if self.denied is not None and not isinstance(self.denied, bool | np.bool_):
            raise InputError(f"denied is True, False or None, not {self.denied!r}.")
        for role, alternatives in self._wanted.items():
            if self.denied is not None and not self.denied and any(a.denies for a in alternatives):
                raise InputError(
                    f"{role} {getattr(self, role)!r} is a denial, but only what is affirmed is "
                    "asked for. Leave out one or the other."
                )

    def __bool__(self) -> bool:
        return bool(self._wanted) or self.denied is not None

    @cached_property
    def _wanted(self) -> dict[str, list[_Alternative]]:
        given = {role: getattr(self, role) for role in _READ_AS}
        return {
            role: _alternatives(role, words, self.vocabulary)
            for role, words in given.items()
            if words is not None
        }

    def matches(self, clauses: Clauses) -> Bools:
        """Which texts have a clause that passes."""
        return np.bincount(clauses.text[self.select(clauses)], minlength=len(clauses)) > 0

    def select(self, clauses: Clauses) -> Ints:
        """The clauses that pass."""
        passing = ~clauses.has(Trait.UNREAL)
        if self.denied is not None:
            passing &= (clauses.has(Trait.DENIED) == self.denied) & ~clauses.has(Trait.FOREIGN)
        chosen = np.flatnonzero(passing)
        for role, alternatives in self._wanted.items():
            if len(alternatives) > FEW_ALTERNATIVES:
                said = set(np.union1d(clauses.word, clauses.function_word).tolist())
                alternatives = [
                    each
                    for each in alternatives
                    if all(said.intersection(keys.tolist()) for keys in each.words)
                ]
            passed = [_passing(clauses, chosen, role, each) for each in alternatives]
            chosen = np.unique(np.concatenate([chosen[:0], *passed]))
        return chosen


def _passing(clauses: Clauses, chosen: Ints, role: str, wanted: _Alternative) -> Ints:
    """Those of the chosen clauses that have one alternative in the role, some of them twice."""
    if wanted.denies:
        nil = Trait.NO_WHO if role == "who" else Trait.NO_WHAT
        chosen = chosen[clauses.has(Trait.DENIED if wanted.words else nil)[chosen]]
    if role == "did":
        keys, verb = np.concatenate(wanted.words), clauses.verb[chosen]
        described = np.isin(verb, [0, *root_keys(COPULAS)])
        chosen = chosen[np.isin(verb, keys) | described & np.isin(clauses.heads[chosen, 2], keys)]
    places = {"who": [clauses.who], "did": [clauses.span]}
    found = []
    for spans in places.get(role, [clauses.what, clauses.complement]):
        left = chosen
        for keys in wanted.words:
            left = left[clauses.hold(left, spans[left], keys)]
        found.append(left)
    return np.concatenate(found)


def _alternatives(role: str, given: object, vocabulary: Vocabulary | None) -> list[_Alternative]:
    if not isinstance(given, str):
        raise InputError(f"{role} is a string of words, not {type(given).__name__}.")
    if len(given) > MOST_CHARACTERS:
        raise InputError(f"{role} has {len(given):,} characters. Give at most {MOST_CHARACTERS}.")
    found = []
    for part in [part.strip() for part in _OR.split(given) if part.strip()] or [given]:
        phrase, terms = phrase_of(role, part), _own_terms(part, vocabulary)
        if terms and phrase.denies:  # The user's term "no show" denies nothing.
            found += [_Alternative(words, False) for words in terms]
            continue
        terms = terms or _own_terms(" ".join(phrase.words), vocabulary)
        own = [_keys(word, role) for word in phrase.words]
        found += [_Alternative(words, phrase.denies) for words in (own, *terms)]
    return found


def _keys(word: str, role: str) -> Ints:
    if word in PRONOUNS:
        return root_keys({PRONOUNS[word]})
    if word in ENGLISH.stop_words:
        return root_keys({word, *ENGLISH.lexicon.roots([word], ["v"])})
    return root_keys(matching_words(word, _READ_AS[role]))


def _own_terms(given: str, vocabulary: Vocabulary | None) -> list[list[Ints]]:
    """Each wording of the term that is given, and of its kinds."""
    if vocabulary is None or (term := int(vocabulary.terms_of([given])[0])) < 0:
        return []
    kinds = vocabulary.kinds(term)[:MOST_KINDS].tolist()
    tokens = ENGLISH.tokenize([each for kind in kinds for each in vocabulary.wordings(kind)])
    keys = [
        root_keys({plain(each)}) if ENGLISH.content_words(each) else None for each in tokens.forms
    ]
    wordings = np.split(tokens.form, tokens.sentences[tokens.documents][1:-1])
    wanted = ([key for at in own if (key := keys[at]) is not None] for own in wordings)
    return list(filter(None, wanted))
