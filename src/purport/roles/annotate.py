"""The labeller for a user's own text: sentences, frames and arguments as Python objects."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from purport import wordnet
from purport._runtime.arrays import Ints, segment_ids
from purport.errors import InputError
from purport.roles.frames import ROLES
from purport.roles.labeller import label
from purport.text import Tokens, from_words, tokenize

Item = TypeVar("Item")

# Short forms of verbs, which WordNet lacks.
_IN_FULL = {"'s": "is", "s": "is", "'m": "am", "m": "am", "'re": "are", "'ve": "have", "'d": "had"}


# These are not frozen, since a frozen dataclass takes three times as long to make.
@dataclass(slots=True, eq=False)
class Argument:
    """A span of words with its role. It unpacks, indexes and compares as `(role, start, end)`.

    Attributes
    ----------
    role : str
        One of `ROLES`, such as "ARG0" or "ARGM-TMP".
    start, end : int
        Positions in the sentence's words; `end` is exclusive.
    text : str
        The span as written.
    char_start, char_end : int
        Its offsets in the whole text.
    """

    role: str
    start: int
    end: int
    text: str
    char_start: int
    char_end: int

    def __iter__(self) -> Iterator[Any]:
        return iter((self.role, self.start, self.end))

    def __len__(self) -> int:
        return 3

    def __getitem__(self, index: int | slice) -> Any:
        return (self.role, self.start, self.end)[index]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, tuple | Argument) and self[:] == other[:]

    def __hash__(self) -> int:
        return hash(self[:])


@dataclass(slots=True)
class Frame:
    """A verb with its arguments.

    Attributes
    ----------
    predicate : int
        The verb's position in the sentence's words.
    root : str
        The verb's root form.
    args : list of Argument
        In the order of the text.
    char_start, char_end : int
        The verb's offsets in the whole text.
    """

    predicate: int
    root: str
    args: list[Argument]
    char_start: int
    char_end: int


@dataclass(slots=True)
class Sentence:
    """A sentence with its verb-argument structures.

    Attributes
    ----------
    words : list of str
        Its words and marks.
    frames : list of Frame
        One for each verb but the auxiliaries.
    char_start, char_end : int
        Its offsets in the whole text.
    """

    words: list[str]
    frames: list[Frame]
    char_start: int
    char_end: int


def label_roles(text: str | Sequence[str] | Sequence[Sequence[str]]) -> list[Sentence]:
    """The verb-argument structures of each English sentence, in PropBank's notation.

    Parameters
    ----------
    text : str, list of str, or list of lists of str
        A text, one sentence as a list of words, or a list of such lists. Given words are kept as
        they are, and their character offsets are in the words joined by spaces.

    Returns
    -------
    list of Sentence
        In the order of the text.
    """
    if isinstance(text, str):
        tokens = tokenize([text])
        words = np.array(tokens.forms, object)[tokens.form].tolist()
        return _sentences(text, words, tokens)
    given = _lists_of_words(text)
    words = [word for sentence in given for word in sentence]
    found = iter(_sentences(" ".join(words), words, from_words(given)))
    sentences: list[Sentence] = []
    for sentence in given:
        end = sentences[-1].char_end if sentences else 0
        sentences.append(next(found) if sentence else Sentence([], [], end, end))
    return sentences


def _lists_of_words(given: object) -> list[list[str]]:
    def refuse(found: str) -> InputError:
        return InputError(
            f"label_roles takes a string, a list of words or a list of such lists, not {found}."
        )

    def listed(items: object) -> list[Any]:
        if isinstance(items, str | bytes) or not isinstance(items, Iterable):
            raise refuse(f"{type(items).__name__} in place of a list")
        return list(items)

    items = listed(given)
    if items and all(isinstance(item, str) for item in items):
        if any(len(item.split(maxsplit=1)) > 1 for item in items):
            raise refuse("a list of texts. Call it once for each text")
        return [items]
    sentences = [listed(item) for item in items]
    for sentence in sentences:
        for word in sentence:
            if not isinstance(word, str):
                raise refuse(f"{type(word).__name__} in place of a word")
    return sentences


def _cut(items: list[Item], bounds: Ints) -> list[list[Item]]:
    return [items[start:end] for start, end in pairwise(bounds.tolist())]


def _roots(tokens: Tokens, verbs: Ints) -> list[str]:
    forms, which = np.unique(tokens.form[verbs], return_inverse=True)
    plain = (tokens.forms[form].lower().replace("’", "'") for form in forms.tolist())
    roots = wordnet.roots([_IN_FULL.get(word, word) for word in plain], "v")
    return np.array(roots, object)[which].tolist()


def _sentences(text: str, words: list[str], tokens: Tokens) -> list[Sentence]:
    found, bounds = label(tokens), tokens.sentences
    verbs = found.predicate
    origin = bounds[np.searchsorted(bounds, verbs, "right") - 1]
    shift = origin[segment_ids(found.spans)]
    starts, ends = tokens.start[found.start].tolist(), tokens.end[found.end - 1].tolist()
    arguments = map(
        Argument,
        np.array(ROLES, object)[found.role].tolist(),
        (found.start - shift).tolist(),
        (found.end - shift).tolist(),
        [text[start:end] for start, end in zip(starts, ends, strict=True)],
        starts,
        ends,
    )
    frames = map(
        Frame,
        (verbs - origin).tolist(),
        _roots(tokens, verbs),
        _cut(list(arguments), found.spans),
        tokens.start[verbs].tolist(),
        tokens.end[verbs].tolist(),
    )
    sentences = map(
        Sentence,
        _cut(words, bounds),
        _cut(list(frames), np.searchsorted(verbs, bounds)),
        tokens.start[bounds[:-1]].tolist(),
        tokens.end[bounds[1:] - 1].tolist(),
    )
    return list(sentences)
