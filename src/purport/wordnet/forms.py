"""From words as written to their root forms, parts of speech and first senses, in bulk."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from purport._runtime.arrays import Ints
from purport.errors import InputError, unknown
from purport.wordnet.compiled import column, rows, texts
from purport.wordnet.encoding import keys_of

PARTS_OF_SPEECH = ("n", "v", "a", "r")

Pos = str | Sequence[str] | None


def root(word: str, pos: str | None = None) -> str:
    """The root form (lemma) of a word.

    Parameters
    ----------
    word : str
        A word as written, in any case.
    pos : {"n", "v", "a", "r"}, optional
        Noun, verb, adjective or adverb. By default, the word's commonest reading decides.

    Returns
    -------
    str
        The root form, or the word in lower case if WordNet lacks it.
    """
    return roots([word], pos)[0]


def roots(words: Iterable[str], pos: Pos = None) -> list[str]:
    """The root forms of many words, far quicker than `root` of each.

    Parameters
    ----------
    words : iterable of str
        Words as written, in any case.
    pos : str or sequence of str, optional
        "n", "v", "a" or "r" for all the words, or one of those or "" for each. By default, each
        word's commonest reading decides.

    Returns
    -------
    list of str
        Each root form, or the word in lower case if WordNet lacks it.
    """
    found = lowered(words)
    entries = _first_entries(found, pos)
    known = np.flatnonzero(entries >= 0)
    for at, lemma in zip(known.tolist(), texts("lemmas", entries[known]), strict=True):
        found[at] = lemma
    return found


def first_senses(words: Iterable[str], pos: Pos = None) -> NDArray[np.int32]:
    """The first sense of each word's root form.

    Parameters
    ----------
    words : iterable of str
        Words as written, in any case.
    pos : str or sequence of str, optional
        "n", "v", "a" or "r" for all the words, or one of those or "" for each. By default, each
        word's commonest reading decides.

    Returns
    -------
    ndarray of int32
        A number for each synset, equal for synonyms, or -1 if WordNet lacks the word.
    """
    entries, senses = _first_entries(lowered(words), pos), rows("senses")
    return np.where(entries >= 0, senses.items[senses.bounds[entries.clip(0)]], -1).astype(np.int32)


def sense_shares(words: Iterable[str]) -> NDArray[np.float32]:
    """The share of each word's uses that its first sense takes, by smoothed tagged counts.

    Parameters
    ----------
    words : iterable of str
        Words as written, in any case.

    Returns
    -------
    ndarray of float32
        1 for a word with one sense, and 0 for a word that WordNet lacks.
    """
    forms = _forms(lowered(words))
    return np.where(forms >= 0, column("form_shares")[forms], 0).astype(np.float32)


def usual_pos(words: Iterable[str]) -> list[str]:
    """The commonest part of speech of each word.

    Parameters
    ----------
    words : iterable of str
        Words as written, in any case.

    Returns
    -------
    list of str
        "n", "v", "a" or "r", or "" if WordNet lacks the word.
    """
    entries = _first_entries(lowered(words), None)
    letters = np.where(entries >= 0, column("entry_pos")[entries], 0)
    return letters.astype(np.uint32).view("U1").tolist()


def lowered(words: Iterable[str]) -> list[str]:
    """The words in lower case, checked to be a list of strings."""
    if isinstance(words, str):
        raise InputError(f"Expected a list of words, not one string. Write [{words[:40]!r}].")
    try:
        return list(map(str.lower, words))
    except TypeError as error:
        raise InputError("Words must be strings, and several must come as a list.") from error


def readings(words: list[str], pos: Pos) -> tuple[Ints, Ints]:
    """Each entry that these lower-case words can stand for, as (word, entry), likeliest first."""
    forms, table = _forms(words), rows("readings")
    known = np.flatnonzero(forms >= 0)
    owner, places = table.places(forms[known])
    word, entry = known[owner], table.items[places]
    if pos is None:
        return word, entry
    wanted = _letters(pos, len(words))[word]
    keep = (wanted == 0) | (wanted == column("entry_pos")[entry])
    return word[keep], entry[keep]


def _forms(words: list[str]) -> Ints:
    keys, table = keys_of(words), column("form_keys")
    # Searching in order reads the table once through, which is about twice as quick.
    order = np.argsort(keys)
    places = np.empty(len(keys), np.int64)
    places[order] = np.searchsorted(table, keys[order]).clip(max=len(table) - 1)
    return np.where(table[places] == keys, places, -1)


def _first_entries(words: list[str], pos: Pos) -> Ints:
    word, entry = readings(words, pos)
    first = np.diff(word, prepend=-1) > 0
    entries = np.full(len(words), -1, np.int64)
    entries[word[first]] = entry[first]
    return entries


def _letters(pos: str | Sequence[str], count: int) -> Ints:
    """The code of the letter that each word asks for, or 0 for any."""
    each = list(pos) if isinstance(pos, Iterable) and not isinstance(pos, str) else None
    for letter in [pos] if each is None else set(map(str, each)):
        if letter != "" and letter not in PARTS_OF_SPEECH:
            raise unknown("part of speech", letter, PARTS_OF_SPEECH)
    if each is not None and len(each) != count:
        raise InputError(f"There are {count} words but {len(each)} parts of speech. Give one each.")
    return np.broadcast_to(np.array(pos if each is None else each, "U1").view(np.uint32), count)
