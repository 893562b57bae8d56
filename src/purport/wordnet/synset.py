"""Synsets: their names, words, definitions and hypernyms."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

import numpy as np

from purport._runtime.arrays import Ints, bounds_of
from purport.errors import InputError
from purport.wordnet.compiled import Ragged, column, rows, texts
from purport.wordnet.forms import first_senses, lowered, readings, root, usual_pos

# Loose about the letter, so that "car.x.01" is a mistaken synset and not an unknown word.
_NAME = re.compile(r"(.+)\.([a-z])\.([0-9]{1,4})")


def synsets(word: str, pos: str | None = None) -> list[str]:
    """The synsets of a word.

    Parameters
    ----------
    word : str
        A word as written, in any case.
    pos : {"n", "v", "a", "r"}, optional
        Keep only the senses in this part of speech.

    Returns
    -------
    list of str
        Names such as "car.n.01", the commonest reading first. Empty if WordNet lacks the word.
    """
    return [name_of(synset) for synset in senses_of([word], pos).row(0)]


def synonyms(word_or_synset: str, pos: str | None = None) -> list[str]:
    """The other words of a word's first sense, or all the words of a synset.

    Parameters
    ----------
    word_or_synset : str
        A word, or a synset's name such as "car.n.01".
    pos : {"n", "v", "a", "r"}, optional
        Noun, verb, adjective or adverb. By default, the word's commonest reading decides.

    Returns
    -------
    list of str
        Words in lower case. Empty if WordNet lacks the word.
    """
    synset = _first_sense(word_or_synset, pos)
    if synset is None:
        return []
    itself = root(word_or_synset, pos)
    return [word for word in words_of(synset) if word != itself]


def hypernyms(word_or_synset: str, pos: str | None = None) -> list[str]:
    """The words of the synsets directly above a synset, or above a word's first sense.

    Parameters
    ----------
    word_or_synset : str
        A word, or a synset's name such as "car.n.01".
    pos : {"n", "v", "a", "r"}, optional
        Noun, verb, adjective or adverb. By default, the word's commonest reading decides.

    Returns
    -------
    list of str
        Words in lower case. Empty if there is nothing above, or WordNet lacks the word.
    """
    synset = _first_sense(word_or_synset, pos)
    parents = [] if synset is None else rows("parents").row(synset)
    return list(dict.fromkeys(word for parent in parents for word in words_of(parent)))


def definition(synset: str) -> str:
    """A synset's gloss.

    Parameters
    ----------
    synset : str
        A name such as "car.n.01". An unknown one raises `InputError`.

    Returns
    -------
    str
        The definition, without its examples.
    """
    name = lowered([synset])[0]
    if not _NAME.fullmatch(name):
        raise _no_synset(name, name)
    return texts("glosses", _numbers_of([name]))[0]


def words_of(synset: int) -> list[str]:
    return texts("lemmas", rows("members").row(synset))


def name_of(synset: int) -> str:
    """Its first word, its type, and its place among that word's senses.

    As in NLTK, an adjective satellite ("s") is counted among the satellites alone.
    """
    entry = rows("members").row(synset)[0]
    lemma = texts("lemmas", [entry])[0].replace(" ", "_")
    types, senses = column("synset_types"), rows("senses").row(entry)
    letter = chr(types[synset])
    if letter == "s":
        senses = [sense for sense in senses if types[sense] == types[synset]]
    return f"{lemma}.{letter}.{senses.index(synset) + 1:02d}"


def senses_of(words_or_synsets: Iterable[str], pos: str | None = None) -> Ragged:
    """A row of synsets for each item: all of a word's, or the one that a name names."""
    items = lowered(words_or_synsets)
    named = [at for at, item in enumerate(items) if _NAME.fullmatch(item)]
    if pos is None and 0 < len(named) == len(items):
        return Ragged(_numbers_of(items), np.arange(len(items) + 1))
    word, entry = readings(items, pos)
    owner, places = rows("senses").places(entry)
    word, synset = word[owner], rows("senses").items[places]
    if named:
        word = np.append(word, named)
        synset = np.append(synset, _numbers_of([items[at] for at in named]))
    # Two readings may share a synset ("dice" and "die"); keep its first place.
    keep = np.unique(word << 32 | synset, return_index=True)[1]
    keep = keep[np.lexsort((keep, word[keep]))]
    return Ragged(synset[keep], bounds_of(np.bincount(word[keep], minlength=len(items))))


def _first_sense(word_or_synset: str, pos: str | None) -> int | None:
    item = lowered([word_or_synset])[0]
    synset = _numbers_of([item]) if _NAME.fullmatch(item) else first_senses([item], pos)
    return int(synset[0]) if synset[0] >= 0 else None


def _numbers_of(names: list[str]) -> Ints:
    """The synsets with these names."""
    lemmas, letters, places = zip(*(name.rsplit(".", 2) for name in names), strict=True)
    spaced = [lemma.replace("_", " ") for lemma in lemmas]
    name, entry = readings(spaced, None)
    as_written = zip(name.tolist(), texts("lemmas", entry), strict=True)
    match = np.array([spaced[at] == lemma for at, lemma in as_written], np.bool_)
    name, entry = name[match], entry[match]
    owner, at = rows("senses").places(entry)
    name, synset = name[owner], rows("senses").items[at]
    wanted = np.frombuffer("".join(letters).encode(), np.uint8)[name]
    match = (column("entry_pos")[entry[owner]] == wanted) | (
        column("synset_types")[synset] == wanted
    )
    name, synset = name[match], synset[match]
    place = np.arange(len(name)) - np.searchsorted(name, name) + 1
    match = place == np.array(list(map(int, places)))[name]
    numbers = np.full(len(names), -1, np.int32)
    numbers[name[match]] = synset[match]
    if numbers.min() < 0:
        raise _no_synset(names[numbers.argmin()], lemmas[numbers.argmin()])
    return numbers


def _no_synset(name: str, word: str) -> InputError:
    word = word.replace("_", " ")
    if first_senses([word])[0] < 0:
        lemmas = column("lemmas").tobytes().decode("ascii").splitlines()
        alike = {text for text in lemmas if text[0] == word[:1] and abs(len(text) - len(word)) < 3}
        close = get_close_matches(word, sorted(alike))
        pos = name.rsplit(".", 2)[1] if _NAME.fullmatch(name) else None
        close.sort(key=lambda text: usual_pos([text]) != [pos])
        if not close:
            return InputError(
                f"There is no synset {name!r}, and WordNet has no word {word!r}. "
                "A synset's name looks like 'car.n.01'; synsets(word) lists a word's."
            )
        word = close[0]
    return InputError(
        f"There is no synset {name!r}. Those of {word!r} are: {', '.join(synsets(word))}."
    )
