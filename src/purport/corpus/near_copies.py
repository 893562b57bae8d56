"""Texts that say the same thing in nearly the same words. MinHash proposes, alignment decides."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
import regex
from rapidfuzz.distance import OSA, Levenshtein

from purport._runtime.arrays import Ints, split_by_cost
from purport._runtime.parallel import blocks
from purport._runtime.progress import Progress, silent
from purport._runtime.unicode import normalized
from purport.clauses.grammar import PRONOUNS
from purport.clauses.negation import NEGATORS
from purport.clauses.related_words import relations
from purport.corpus import minhash
from purport.language import ENGLISH
from purport.text import UNSPACED, blank_addresses, unwrap

# The share of two texts' words that must align. A function word counts for less than another.
LEAST_ALIGNED = 0.8
FUNCTION_WORD = 0.5
# In a text of less weight than this, one other noun, verb or number makes another point.
SHORT = 15
# In one of less than this, so does one more: "where is my card", "where is my card accepted".
TINY = 5
# A negator denies the shared words if it comes with no more other new words than this.
DENIAL_REACH = 3
# The words on each side of a change that the role labeller reads.
CONTEXT = 12
# The words of a text up to this long are kept. A longer one is read again if it is compared.
KEPT_CHARACTERS = 300
BLOCK_TEXTS = 4096
BLOCK_CHARACTERS = 250_000

_ASCII_WORD = re.compile(r"[a-z0-9]+(?:\+\+|#)?")
_WORD = regex.compile(
    rf"(?V1)[{UNSPACED}\p{{So}}]|[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]+(?:\+\+|#)?"
)
_NOT = re.compile(
    r"\b(?:(ca|wo|sha|ai)|(do|does|did|is|are|was|were|has|have|had|could|would|should|must|need))"
    r"n['’]?t\b|\bcannot\b"
)
_IN_FULL = {None: "can", "ca": "can", "wo": "will", "sha": "shall", "ai": "is"}
_NEGATING_PREFIXES = ("un", "in", "im", "dis", "non")
# Function words that make another point when one takes another's place.
_TELLING = frozenset(
    """who what when where why how which to from in out up down on off before after over under more
    less most least""".split()
)
_COURTESIES = frozenset("hi hello hey please pls thanks thank help urgent asap".split())
_BE = frozenset("am is are was were be been being got".split())
_JOINERS = frozenset("and or vs versus".split())


def near_copies(read: Callable[[Ints], list[str]], count: int, progress: Progress = silent) -> Ints:
    """For each text, the one that leads its group, which may be itself.

    `read` gives the texts at some places, so that they need not all be held at once.
    """
    rows, worded = np.zeros((count, minhash.BINS), np.uint8), np.zeros(count, bool)
    short: list[str | None] = []
    for block in blocks(count, BLOCK_TEXTS):
        progress("Reading", block.start, count)
        places = np.arange(*block.indices(count))
        texts = [" ".join(words(text)) for text in read(places)]
        lengths = np.array([len(text) for text in texts])
        short += [text if len(text) <= KEPT_CHARACTERS else None for text in texts]
        worded[block] = lengths > 0
        for own in filter(len, split_by_cost(np.arange(len(texts)), lengths, BLOCK_CHARACTERS)):
            rows[places[own]] = minhash.signatures([texts[at] for at in own.tolist()])
    kept = np.flatnonzero(worded)
    one, other, agreement = minhash.candidates(rows if worded.all() else rows[kept])

    @lru_cache(256)
    def words_at(at: int) -> list[str]:
        return text.split() if (text := short[at]) else words(read(np.array([at]))[0])

    return _leaders(words_at, count, kept[one], kept[other], agreement, progress)


def _leaders(
    words_at: Callable[[int], list[str]],
    count: int,
    one: Ints,
    other: Ints,
    agreement: np.ndarray,
    progress: Progress,
) -> Ints:
    """Two groups join only if their leaders match, so that small changes do not chain far.

    The text that is most like its neighbours leads, since it is likeliest to be the original.
    """
    centrality = np.bincount(np.append(one, other), np.tile(agreement, 2), count)
    parent = list(range(count))

    def leader(at: int) -> int:
        while parent[at] != at:
            parent[at] = at = parent[parent[at]]
        return at

    refused = set()
    order = np.argsort(-agreement, kind="stable")
    for done, pair in enumerate(zip(one[order].tolist(), other[order].tolist(), strict=True)):
        if done % BLOCK_TEXTS == 0:
            progress("Comparing", done, len(order))
        led, leading = sorted(map(leader, pair), key=lambda at: (centrality[at], at))
        if led != leading and (led, leading) not in refused:
            if say_the_same(words_at(leading), words_at(led)):
                parent[led] = leading
            else:
                refused.add((led, leading))
    return np.array([leader(at) for at in range(count)], np.int64)


def words(text: str) -> list[str]:
    """What the writer said, without case, punctuation or links, and with "n't" as "not"."""
    text = blank_addresses(unwrap(text))
    text = text.lower() if text.isascii() else normalized(text, "NFKC").casefold()
    if "nt" in text or "n't" in text or "n’t" in text or "cannot" in text:
        text = _NOT.sub(lambda found: f"{found[2] or _IN_FULL[found[1]]} not", text)
    return (_ASCII_WORD if text.isascii() else _WORD).findall(text)


def say_the_same(ours: Sequence[str], theirs: Sequence[str]) -> bool:
    """Whether two texts' words align nearly everywhere, and no change denies or reverses."""
    if ours == theirs:
        return True
    # Most pairs end here, at far less cost. The words that slip count too, so it allows more.
    most = 1 + int(2 * (1 - LEAST_ALIGNED) * max(len(ours), len(theirs)))
    if Levenshtein.distance(ours, theirs, score_cutoff=most, score_hint=32) > most:
        return False
    weights = _weight(ours), _weight(theirs)
    short = min(weights) < SHORT
    if short and NEGATORS.isdisjoint(ours) != NEGATORS.isdisjoint(theirs):
        return False
    changes, replaced = _changes(ours, theirs), []
    for gone, come in ((ours[own], theirs[other]) for own, other in changes):
        if "".join(gone) == "".join(come):  # "top up" and "topup"
            continue
        if _denies(gone, come) or _denies(come, gone):
            return False
        replaced.append((_unmatched(gone, come), _unmatched(come, gone)))
    gone, come = ([word for pair in replaced for word in pair[side]] for side in (0, 1))
    return not (
        _weight(gone) + _weight(come) > (1 - LEAST_ALIGNED) * sum(weights)
        or (short and _has_other(gone, come) and _has_other(come, gone))
        or (min(weights) < TINY and (_adds(gone, theirs) or _adds(come, ours)))
        or any(_opposed(*pair) for pair in replaced)
        or _reversed(ours, theirs, changes)
    )


def _changes(ours: Sequence[str], theirs: Sequence[str]) -> list[tuple[slice, slice]]:
    """What lies between the runs of words that align."""
    runs = Levenshtein.opcodes(ours, theirs, score_hint=32).as_matching_blocks()
    starts = [(0, 0), *((run.a + run.size, run.b + run.size) for run in runs)]
    return [
        (slice(a, run.a), slice(b, run.b))
        for (a, b), run in zip(starts, runs, strict=False)
        if (a, b) != (run.a, run.b)
    ]


def _weight(words: Sequence[str]) -> float:
    return len(words) - (1 - FUNCTION_WORD) * sum(map(ENGLISH.stop_words.__contains__, words))


def _denies(gone: Sequence[str], come: Sequence[str]) -> bool:
    """A negator in a long new passage, such as a footer, belongs to that passage."""
    return (
        not NEGATORS.isdisjoint(come)
        and NEGATORS.isdisjoint(gone)
        and len(come) <= len(gone) + 1 + DENIAL_REACH
    )


def _unmatched(words: Sequence[str], others: Sequence[str]) -> list[str]:
    """Those that are not among the others even as a slip of one letter, if those are few."""
    near = others if len(others) <= 2 * DENIAL_REACH else ()
    return [word for word in words if not any(_is_slip(word, other) for other in near)]


def _is_slip(word: str, other: str) -> bool:
    if OSA.distance(word, other, score_cutoff=1) > 1:
        return False
    spelled = max(len(word), len(other)) > 3 and (word + other).isalpha()
    return word == other or (spelled and not {word, other} <= _TELLING)


@lru_cache(2**16)
def _relation(word: str, other: str) -> int:
    """1 for the same meaning, -1 for the opposite, and else 0."""
    if word == other or not (word.isalpha() and other.isalpha() and (word + other).isascii()):
        return int(word == other)
    if any(word == prefix + other or other == prefix + word for prefix in _NEGATING_PREFIXES):
        return -1
    return int(relations([word, other])[0, 1])


def _opposed(gone: Sequence[str], come: Sequence[str]) -> bool:
    few = len(gone) + len(come) <= 2 * DENIAL_REACH
    return few and any(_relation(word, other) < 0 for word in gone for other in come)


def _has_other(words: Sequence[str], others: Sequence[str]) -> bool:
    """Whether a word that tells something has neither itself nor a synonym among the others."""
    return any(word not in others for word in _TELLING.intersection(words)) or any(
        all(_relation(word, other) < 1 for other in others if other not in ENGLISH.stop_words)
        for word in words
        if word not in ENGLISH.stop_words
    )


def _adds(words: Sequence[str], text: Sequence[str]) -> bool:
    """Whether any of these words tells something that the text does not."""
    return _has_other([word for word in words if word not in _COURTESIES], text)


def _reversed(
    ours: Sequence[str], theirs: Sequence[str], changes: Sequence[tuple[slice, slice]]
) -> bool:
    """Whether two participants have changed places. Roles are labelled only where words moved."""
    for at, (first, first_too) in enumerate(changes):
        for last, last_too in changes[at : at + 4]:
            between = ours[first.stop : last.start]
            if len(between) > CONTEXT or (between and _JOINERS.issuperset(between)):
                continue
            one, other = ours[first.start : last.stop], theirs[first_too.start : last_too.stop]
            early, late = (
                (_participants(ours[own]), _participants(theirs[too]))
                for own, too in ((first, first_too), (last, last_too))
            )
            forward, back = early[0] & late[1], early[1] & late[0]
            voiced = _is_passive(one) != _is_passive(other)
            if between and forward and back and not voiced:
                return True
            if voiced and len(between) == 1 and not any([*early, *late]):
                return True
            # Two neighbours that change places are a slip.
            if (forward or back) and max(len(one), len(other)) > 2 and not voiced:
                windows = (
                    " ".join(text[max(a.start - CONTEXT, 0) : b.stop + CONTEXT])
                    for text, a, b in ((ours, first, last), (theirs, first_too, last_too))
                )
                if _conflict(*windows):
                    return True
    return False


def _is_passive(words: Sequence[str]) -> bool:
    return "by" in words and not _BE.isdisjoint(words)


def _participants(words: Sequence[str]) -> set[str]:
    return {PRONOUNS.get(w, w) for w in words if w in PRONOUNS or w not in ENGLISH.stop_words}


def _conflict(text: str, other: str) -> bool:
    from purport.clauses.conflicts import conflicts

    return bool(conflicts(text, [other])[0])
