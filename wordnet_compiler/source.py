"""Read Princeton's text files. They have CRLF line ends here, so an offset is only a name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
# The digit after the % of a sense key; 5 is an adjective satellite.
SENSE_KEY_POS = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
# Where a gloss's definition ends and its quoted examples begin.
_EXAMPLES = re.compile(r'[;:,]\s*"')


@dataclass(slots=True)
class Entry:
    """A lemma in one part of speech, its synsets in order, and how often each was tagged."""

    lemma: str
    pos: str
    senses: list[int]
    counts: list[int]


@dataclass(slots=True)
class Synset:
    type: str
    members: list[int]
    pointers: list[tuple[str, int]]
    gloss: str


@dataclass(slots=True)
class Source:
    """WordNet with its entries and synsets numbered: nouns, verbs, adjectives, then adverbs."""

    entries: list[Entry]
    synsets: list[Synset]
    irregular: list[tuple[str, str, str]]  # part of speech, form, lemma
    counts: dict[str, list[int]]  # by corpus: occurrences of each synset and all below it


def read_source(data: Path) -> Source:
    folder = data / "wordnet-3.0"
    lines = {pos: list(_records(folder / f"data.{name}")) for pos, name in FILES.items()}
    offsets = (line[:8] + pos for pos in FILES for line in lines[pos])
    numbers = {offset: number for number, offset in enumerate(offsets)}
    entries = _entries(folder, numbers)
    by_lemma = {(entry.lemma, entry.pos): number for number, entry in enumerate(entries)}
    return Source(
        entries,
        [_synset(line, pos, numbers, by_lemma) for pos in FILES for line in lines[pos]],
        [
            (pos, _spaced(form), _spaced(lemma))
            for pos, name in FILES.items()
            for form, *lemmas in map(str.split, _records(folder / f"{name}.exc"))
            for lemma in lemmas
        ],
        {
            corpus: _counts(data / "wordnet_ic" / f"ic-{corpus}.dat", numbers)
            for corpus in ("brown", "semcor")
        },
    )


def _records(path: Path) -> Iterator[str]:
    """A file's lines, without the indented licence at its head."""
    return (line for line in path.read_text("ascii").splitlines() if not line.startswith(" "))


def _spaced(word: str) -> str:
    return word.replace("_", " ")


def _entries(folder: Path, numbers: dict[str, int]) -> list[Entry]:
    tagged = {}
    for line in _records(folder / "index.sense"):
        if not line.endswith(" 0"):
            key, offset, _, count = line.split()
            lemma, rest = key.split("%")
            tagged[lemma, SENSE_KEY_POS[rest[0]], offset] = int(count)
    entries = []
    for pos, name in FILES.items():
        for lemma, _, count, *rest in map(str.split, _records(folder / f"index.{name}")):
            offsets = rest[-int(count) :]
            senses = [numbers[offset + pos] for offset in offsets]
            counts = [tagged.get((lemma, pos, offset), 0) for offset in offsets]
            entries.append(Entry(_spaced(lemma), pos, senses, counts))
    return entries


def _synset(
    line: str, pos: str, numbers: dict[str, int], by_lemma: dict[tuple[str, str], int]
) -> Synset:
    head, _, gloss = line.partition("|")
    fields = head.split()
    end = 4 + 2 * int(fields[3], 16)
    # An adjective may carry a note on where it stands, as in "galore(ip)".
    words = dict.fromkeys(_spaced(word.partition("(")[0].lower()) for word in fields[4:end:2])
    pointers = [
        (fields[at], numbers[fields[at + 1] + fields[at + 2]])
        for at in range(end + 1, end + 1 + 4 * int(fields[end]), 4)
    ]
    definition = _EXAMPLES.split(gloss, maxsplit=1)[0].strip(" ;")
    return Synset(fields[2], [by_lemma[word, pos] for word in words], pointers, definition)


def _counts(path: Path, numbers: dict[str, int]) -> list[int]:
    counts = [0] * len(numbers)
    for offset, count, *_ in map(str.split, list(_records(path))[1:]):
        counts[numbers[offset.zfill(9)]] = int(count)
    return counts
