"""Texts that say the same thing in nearly the same words.

MinHash proposes pairs, alignment decides, and the entailment model vetoes a contradiction.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

import numpy as np
import regex
from rapidfuzz.distance import OSA, Levenshtein

from purport._runtime.arrays import Ints, split_by_cost
from purport._runtime.parallel import blocks
from purport._runtime.progress import Progress, silent
from purport._runtime.unicode import normalized
from purport.clauses.negation import NEGATORS
from purport.clauses.reversal import propositions, reverses
from purport.corpus import minhash
from purport.encoder.entailment import contradicts
from purport.language import ENGLISH, text_codes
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
# The words on each side of a change that the entailment model reads.
CONTEXT = 5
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
# Function words that make another point when one takes another's place.
_TELLING = frozenset(
    """who what when where why how which to from in out up down on off before after over under more
    less most least""".split()
)
_SOURCE = re.compile(r"\bfrom ((?:\S+ ){1,3})to\b")
_COURTESIES = frozenset("hi hello hey please pls thanks thank help urgent asap".split())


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
    parent, refused = list(range(count)), set[tuple[int, int]]()

    def leader(at: int) -> int:
        while parent[at] != at:
            parent[at] = at = parent[parent[at]]
        return at

    order, checked = np.argsort(-agreement, kind="stable"), np.arange(count)
    while len(order):
        for done, pair in enumerate(zip(one[order].tolist(), other[order].tolist(), strict=True)):
            if done % BLOCK_TEXTS == 0:
                progress("Comparing", done, len(order))
            led, leading = sorted(map(leader, pair), key=lambda at: (centrality[at], at))
            if led != leading and (led, leading) not in refused:
                if nearly_the_same(words_at(leading), words_at(led)):
                    parent[led] = leading
                else:
                    refused.add((led, leading))
        # The model is asked in batches, so those that it vetoes leave, and try their other pairs.
        parent[:] = leaders = list(map(leader, range(count)))
        joined = np.flatnonzero(checked != leaders).tolist()
        left = _contrary(words_at, [(at, leaders[at]) for at in joined], progress)
        for at in left:
            refused.add((at, leaders[at]))
            parent[at] = at
        checked, order = (
            np.array(parent),
            order[np.isin(one, left)[order] | np.isin(other, left)[order]],
        )
    return checked


def _contrary(
    words_at: Callable[[int], list[str]], pairs: list[tuple[int, int]], progress: Progress
) -> list[int]:
    """The first text of each pair in which a change turns the meaning."""
    found = set()
    for block in blocks(len(pairs), BLOCK_TEXTS):
        progress("Checking", block.start, len(pairs))
        asked = []
        for at, other in pairs[block]:
            for ours, theirs, moved in _passages(words_at(at), words_at(other)):
                english = text_codes([ours]) == ["en"]
                if moved and (not english or _is_reversal(ours, theirs)):
                    found.add(at)
                elif english:
                    asked.append((at, (ours, theirs)))
        opposed = contradicts([pair for _, pair in asked]) if asked else ()
        found |= {at for (at, _), each in zip(asked, opposed, strict=True) if each}
    return sorted(found)


def _is_reversal(ours: str, theirs: str) -> bool:
    """Of a verb's roles, or of where something goes from and to."""
    turned = _SOURCE.findall(ours) != _SOURCE.findall(theirs)
    return turned or reverses(*propositions([ours, theirs]))


def _passages(ours: Sequence[str], theirs: Sequence[str]) -> Iterator[tuple[str, str, bool]]:
    """Both texts around each run of changes that replaces or moves a word, and whether it moves."""
    runs: list[tuple[slice, slice]] = []
    for own, other in _changes(ours, theirs):
        if runs and own.start - runs[-1][0].stop <= CONTEXT:
            before = runs.pop()
            own, other = slice(before[0].start, own.stop), slice(before[1].start, other.stop)
        runs.append((own, other))
    for own, other in runs:
        gone, come = ours[own], theirs[other]
        sides = (gone, come), (come, gone)
        replaced = all(any(map(str.isalpha, _unmatched(*each))) for each in sides)
        orders = ([word for word in dict.fromkeys(a) if word in b] for a, b in sides)
        moved = next(orders) != next(orders) or ("by" in gone) != ("by" in come)
        if abs(len(gone) - len(come)) <= DENIAL_REACH and (moved or replaced):
            one, two = (
                " ".join(text[max(at.start - CONTEXT, 0) : at.stop + CONTEXT])
                for text, at in ((ours, own), (theirs, other))
            )
            yield one, two, moved


def words(text: str) -> list[str]:
    """What the writer said, without case, punctuation or links, and with "n't" as "not"."""
    text = blank_addresses(unwrap(text))
    text = text.lower() if text.isascii() else normalized(text, "NFKC").casefold()
    if "nt" in text or "n't" in text or "n’t" in text or "cannot" in text:
        text = _NOT.sub(lambda found: f"{found[2] or _IN_FULL[found[1]]} not", text)
    return (_ASCII_WORD if text.isascii() else _WORD).findall(text)


def nearly_the_same(ours: Sequence[str], theirs: Sequence[str]) -> bool:
    """Whether two texts' words align nearly everywhere, and no change is a negator."""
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
    replaced = []
    for gone, come in ((ours[own], theirs[other]) for own, other in _changes(ours, theirs)):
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


def _has_other(words: Sequence[str], others: Sequence[str]) -> bool:
    """Whether a word that tells something is not among the others."""
    return any(word in _TELLING or word not in ENGLISH.stop_words for word in {*words} - {*others})


def _adds(words: Sequence[str], text: Sequence[str]) -> bool:
    """Whether any of these words tells something that the text does not."""
    return _has_other([word for word in words if word not in _COURTESIES], text)
