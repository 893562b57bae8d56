"""Every written form of every lemma, and which lemma each form most likely stands for."""

import re
from collections import defaultdict
from collections.abc import Iterator

from wordnet_compiler.source import Entry, Source

# Added to each sense's tagged count, since most senses were never tagged.
SMOOTHING = 0.5

# Roughly the share of a lemma's uses that each of its forms takes. Times the lemma's tagged
# count, it says which reading of "saw" or "building" is the commoner.
BASE_SHARE = {"n": 0.75, "v": 0.4, "a": 1.0, "r": 1.0}
PLURAL, THIRD_PERSON, PAST, PARTICIPLE, DEGREE = 0.25, 0.08, 0.35, 0.15, 0.05
# The regular past of a verb that has an irregular one: "singed" is seldom from "sing".
SPARE_PAST = 0.001

# Words that only look like inflections, and that WordNet's own exception lists miss.
NOT_INFLECTED = {"its", "ours", "hers", "yes", "whiles", "besides", "overs", "during", "ones"}

_SHORT_SYLLABLE = re.compile(r"(?:^|[^aeiou]|qu)[aeiou][^aeiouwxy]$")
_CONSONANT_Y = re.compile(r"[^aeiou]y$")
_VOWELS = re.compile(r"(?<!q)[aeiou]+|(?<=qu)[aeio]+|(?<=[^aeiou])y")


def readings_by_form(source: Source) -> dict[str, list[int]]:
    """For each form, the entries that it can stand for, the likeliest first."""
    entries = source.entries
    numbers = {(entry.lemma, entry.pos): number for number, entry in enumerate(entries)}
    shares: dict[str, dict[int, float]] = defaultdict(dict)
    listed = {(pos, form) for pos, form, _ in source.irregular}
    strong = set()
    verb_forms = defaultdict(list)
    for pos, form, lemma in source.irregular:
        if (number := numbers.get((lemma, pos))) is not None and form != lemma:
            shares[form][number] = _irregular_share(form, pos)
            if pos == "v":
                verb_forms[lemma].append(form)
                if not form.endswith(("ed", "ing", "s")):
                    strong.add(number)
    for number, entry in enumerate(entries):
        shares[entry.lemma][number] = BASE_SHARE[entry.pos]
        if entry.pos == "v" and " " in entry.lemma:  # "gave up"
            verb, rest = entry.lemma.split(" ", 1)
            for form in verb_forms[verb]:
                shares[f"{form} {rest}"].setdefault(number, _irregular_share(form, "v"))
        for form, share in _regular_forms(entry, number in strong):
            if (entry.pos, form) not in listed and form not in NOT_INFLECTED:
                shares[form].setdefault(number, share)
    return {
        form: list(found) if len(found) == 1 else _ranked(found, entries)
        for form, found in shares.items()
    }


def first_sense_share(entries: list[Entry], readings: list[int]) -> float:
    """The first reading's first sense, as a share of the smoothed counts of all the senses."""
    first = entries[readings[0]]
    if len(readings) == 1 and len(first.senses) == 1:
        return 1.0
    counts: dict[int, float] = {}
    for number in readings:
        for sense, count in zip(entries[number].senses, entries[number].counts, strict=True):
            counts[sense] = counts.get(sense, SMOOTHING) + count
    return counts[first.senses[0]] / sum(counts.values())


def _ranked(shares: dict[int, float], entries: list[Entry]) -> list[int]:
    """Order by part of speech, the commonest first, and then by lemma."""
    by_pos: dict[str, float] = defaultdict(float)
    within = {}
    for number, share in shares.items():
        entry = entries[number]
        uses = sum(entry.counts) + SMOOTHING
        by_pos[entry.pos] += uses * share
        # "Cleaner" is seldom an adjective, but when it is one its root is "clean".
        within[number] = uses * (1 if share == DEGREE else share)

    def rank(number: int) -> tuple[float, str, float]:
        pos = entries[number].pos
        return -by_pos[pos], pos, -within[number]

    return sorted(shares, key=rank)


def _irregular_share(form: str, pos: str) -> float:
    if pos != "v":
        return PLURAL if pos == "n" else DEGREE
    verb = form.partition(" ")[0]
    if verb.endswith("ing"):
        return PARTICIPLE
    return THIRD_PERSON if verb.endswith("s") else PAST


def _regular_forms(entry: Entry, strong: bool) -> Iterator[tuple[str, float]]:
    lemma = entry.lemma
    if len(lemma) < 2 or not lemma[-1].isalpha():
        return
    if entry.pos == "n":
        yield from ((form, PLURAL) for form in _with_s(lemma))
        if lemma.endswith("man"):
            yield lemma[:-3] + "men", PLURAL
    elif entry.pos == "v":
        verb, space, rest = lemma.partition(" ")
        for forms, share in (
            (_with_s(verb), THIRD_PERSON),
            (_with_ending(verb, "ed"), SPARE_PAST if strong else PAST),
            (_with_ending(verb, "ing"), PARTICIPLE),
        ):
            yield from ((form + space + rest, share) for form in forms)
    elif entry.pos == "a" and _takes_degrees(lemma):
        for ending in ("er", "est"):
            yield from ((form, DEGREE) for form in _with_ending(lemma, ending))


def _syllables(word: str) -> int:
    return len(_VOWELS.findall(word.removesuffix("e"))) or 1


def _takes_degrees(adjective: str) -> bool:
    return adjective.isalpha() and _syllables(adjective) <= 2


def _with_s(word: str) -> list[str]:
    if word.endswith(("s", "x", "z", "sh")):
        return [word + "es"]
    if word.endswith(("ch", "o")):  # churches and epochs, heroes and pianos
        return [word + "es", word + "s"]
    if word[-1] == "y" and _CONSONANT_Y.search(word):
        return [word[:-1] + "ies"]
    return [word + "s"]


def _with_ending(word: str, ending: str) -> list[str]:
    """The spellings of a word with -ed, -ing, -er or -est."""
    if ending == "ing" and word.endswith("ie"):
        return [word[:-2] + "ying"]
    if ending == "ing" and word.endswith(("ee", "ye", "oe")):
        return [word + ending]
    if ending == "ing" and word.endswith(("ge", "ue")):  # aging and ageing
        return [word[:-1] + ending, word + ending]
    if word.endswith("e"):
        return [word[:-1] + ending]
    if ending != "ing" and _CONSONANT_Y.search(word):
        return [word[:-1] + "i" + ending]
    if _SHORT_SYLLABLE.search(word):
        # Stress decides in longer words (visited, admitted), and spelling does not show it.
        doubled = word + word[-1] + ending
        plain = _syllables(word) > 1 or word.endswith("s")
        return [doubled, word + ending] if plain else [doubled]
    return [word + ending]
