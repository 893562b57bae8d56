"""Statements as clauses with one predicate, one object and one polarity.

A long text says many things, and its vector tells none of them, so its clauses are counted.
"""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from purport._runtime.arrays import Bools, Ints, bounds_of
from purport.concepts.clauses import Clauses, Trait, root_keys
from purport.concepts.grammar import COPULAS, PRONOUNS
from purport.statements.material import Draft, Material
from purport.statements.wording import UNFIT, tidied

# Members whose words are tried as the wording.
SPEAKERS = 30
# A word stays in the wording if this share of the members' clauses use it.
USUAL_WORD = 0.5
_VAGUE_HEADS = [
    *(set(PRONOUNS.values()) - {"i", "we"}),
    *"thing lot way time number part kind sort bit people".split(),
]
# With these, only an object says anything.
_LIGHT_VERBS = """have do get make take give go come put use see find want need try keep include
    show base look work follow continue begin start end become remain call ask expect report
    note state announce feel hope like happen"""


def claim_keys(clauses: Clauses) -> Ints:
    """A row for each clause: its predicate, its object or else its subject, its polarity, its mood."""
    who, what, complement = clauses.heads.T
    described = np.isin(clauses.verb, [0, *root_keys(COPULAS)]) & (who == 0)
    denied = clauses.has(Trait.DENIED)
    mood = np.where(denied, 1, 2 * clauses.has(Trait.MODAL)) + 3 * clauses.has(Trait.QUESTION)
    predicate = np.where(described & (complement > 0), complement, clauses.verb)
    return np.stack([predicate, np.where(what > 0, what, who), mood], axis=1).astype(np.int64)


def telling(clauses: Clauses) -> Bools:
    """The clauses that assert something of something named."""
    predicate, head, _ = claim_keys(clauses).T
    who, what, complement = clauses.heads.T
    has_object = (what > 0) & (who != what) & (clauses.what[:, 0] > clauses.predicate[:, 0])
    personal = np.isin(head, root_keys(["i", "we"]))
    return (
        ~clauses.has(Trait.CARRIER | Trait.VERBLESS)
        & clauses.has(Trait.WHOLE)
        & (head > 0)
        & ~np.isin(head, root_keys(_VAGUE_HEADS))
        & ~np.isin(predicate, root_keys([*COPULAS, *_VAGUE_HEADS]))
        & (
            has_object
            | ~np.isin(predicate, root_keys(_LIGHT_VERBS.split()))
            | clauses.has(Trait.DENIED)
        )
        & ~(personal & (who == head) | personal & (what == 0))
    )


def propositions(
    material: Material, chosen: Ints, copies: Ints, fewest: int, most: int | None
) -> Iterator[Draft]:
    """The `most` commonest claims of the chosen clauses, of those in `fewest` documents or more."""
    clauses = material.clauses
    keys = claim_keys(clauses)[chosen]
    claim = np.unique(keys, axis=0, return_inverse=True)[1].ravel()
    first = np.unique(claim << 32 | clauses.text[chosen], return_index=True)[1]
    claim, chosen = claim[first], chosen[first]
    sizes = np.bincount(claim, copies[clauses.text[chosen]])
    bounds = bounds_of(np.bincount(claim))
    for each in np.argsort(-sizes, kind="stable")[:most].tolist():
        if sizes[each] >= fewest:
            yield _worded(material, chosen[bounds[each] : bounds[each + 1]])


def _worded(material: Material, members: Ints) -> Draft:
    """The commonest wording that holds only what most members say."""
    clauses = material.clauses
    members = members[np.argsort(np.diff(clauses.span[members]).ravel(), kind="stable")]
    holder, place = clauses.words_in(clauses.span, members)
    users = Counter((np.unique(holder << 32 | clauses.word[place]) & 0xFFFFFFFF).tolist())
    usual = {key for key, count in users.items() if count > USUAL_WORD * len(members)}
    wordings: dict[str, tuple[float, int]] = {}
    for clause in members[:: -(-len(members) // SPEAKERS)].tolist():
        text, merit = _reduced(material, clause, usual)
        total, source = wordings.get(text, (0, clause))
        wordings[text] = total + merit * (0.01 if UNFIT.search(text) else 1), source
    text = max(wordings, key=lambda each: wordings[each][0])
    source = wordings[text][1]
    return Draft(text, source, np.append(source, members[members != source]))


_WORD_AND_JOINERS = re.compile(r"\S+\s*")


def _reduced(material: Material, clause: int, usual: set[int]) -> tuple[str, float]:
    """A clause cut down to the usual words, and how well it survives that."""
    clauses = material.clauses
    source = material.texts[clauses.text[clause]]
    (start, end), (opens, core) = clauses.span[clause].tolist(), clauses.predicate[clause].tolist()
    place = clauses.words_in(clauses.span, np.array([clause]))[1]
    keys, starts = clauses.word[place].tolist(), clauses.word_start[place].tolist()
    rare = [at for key, at in zip(keys, starts, strict=True) if key not in usual]
    merit = 1.0
    if any(at >= core for at in rare) or not any(at >= core for at in starts):
        last = max(
            (at for at in starts if at < min((r for r in rare if r >= core), default=end)),
            default=0,
        )
        end = core if last < core else last + len(re.match(r"[\w'-]*", source[last:end])[0])
    heads = clauses.heads[clause].tolist()
    subject = [key for key, at in zip(keys, starts, strict=True) if at < opens and key in heads]
    if (
        start < opens
        and not (subject and subject[0] in usual and not clauses.traits[clause] & Trait.VAGUE)
        and core > opens
        and claim_head(heads) not in subject
    ):
        start, merit = opens, 0.5
    rare = [at for at in rare if start <= at < end]
    kept = [
        match[0]
        for match in _WORD_AND_JOINERS.finditer(source, start, end)
        if not any(match.start() <= at < match.end() for at in rare)
    ]
    text = tidied("".join(kept), bool(clauses.traits[clause] & Trait.QUESTION))
    return text, merit * 0.1 ** len(rare)


def claim_head(heads: list[int]) -> int:
    return heads[1] or heads[0]
