"""Statements as clauses with one predicate, one object and one polarity.

A long text says many things, and its vector tells none of them, so its clauses are counted.
"""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from purport._runtime.arrays import Bools, Ints, bounds_of
from purport.clauses.claims import Claims, is_copular, is_light
from purport.clauses.grammar import COPULAS, PRONOUNS
from purport.clauses.records import Clauses, Trait, root_keys
from purport.statements.wording import UNFIT, Draft, spoken, tidied

# Members whose words are tried as the wording.
MOST_WORDINGS = 24
# A word stays in the wording if more than this share of the members' clauses use it.
USUAL_WORD = 0.7
# A noun that follows a number in this share of its uses is a unit: "owns pct" says nothing.
UNIT_SHARE = 0.7
_VAGUE_WORDS = [
    *(set(PRONOUNS.values()) - {"i", "we"}),
    *"thing lot way time number part kind sort bit people year day week month".split(),
    *"one january february april june july august september october november december".split(),
    *"inc corp co ltd plc".split(),
]
_DANGLING = re.compile(r"(?i)(?:\s+(?:to|by|from|at|of|for|with|about|[$£€]))+\s*$")
_CHUNK = re.compile(r"\S+\s*")
_PHRASE_END = re.compile(r"(?i)[\w'-]+(?=$|[,;]|\s+(?:to|for|in|on|at|with|from|by|and)\b)")


def _predicates(clauses: Clauses) -> Ints:
    complement = clauses.heads[:, 2]
    return np.where(is_copular(clauses) & (complement > 0), complement, clauses.verb)


def _matters(clauses: Clauses) -> Ints:
    """The head of each clause's object, or else of its subject."""
    return np.where(clauses.heads[:, 1] > 0, clauses.heads[:, 1], clauses.heads[:, 0])


def _moods(clauses: Clauses) -> Ints:
    """What must be equal in clauses that say the same, beside their words."""
    moods = np.where(clauses.has(Trait.DENIED), 1, 2 * clauses.has(Trait.UNREAL))
    return moods + 3 * clauses.has(Trait.QUESTION)


def telling(claims: Claims) -> Bools:
    """The clauses that assert something of something named."""
    clauses = claims.clauses
    predicate, matter = _predicates(clauses), _matters(clauses)
    uses = np.bincount(claims.word)
    counted = np.bincount(claims.word[1:], claims.numeric[claims.word[:-1]], len(uses))
    units = ((counted > UNIT_SHARE * uses) | claims.numeric)[claims.word]
    vague = np.concatenate([[0], root_keys(_VAGUE_WORDS), np.unique(clauses.word[units])])
    has_object = (clauses.heads[:, 1] > 0) & (clauses.what[:, 0] > clauses.predicate[:, 0])
    light = is_light(predicate) & ~clauses.has(Trait.DENIED)
    has_object &= predicate != root_keys(["have"])[0]
    speaker_acts = np.isin(matter, root_keys(["i", "we"])) & (clauses.heads[:, 0] == matter)
    return (
        clauses.has(Trait.WHOLE)
        & ~clauses.has(Trait.MATRIX | Trait.VERBLESS)
        & ~np.isin(matter, vague)
        & ~np.isin(predicate, np.append(vague, root_keys(COPULAS)))
        & (has_object | ~light)
        & ~(speaker_acts & ~clauses.has(Trait.DENIED))
    )


def propositions(
    claims: Claims, chosen: Ints, copies: Ints, fewest: int, most: int | None
) -> Iterator[Draft]:
    """The `most` commonest claims of the chosen clauses, of those in `fewest` documents or more."""
    clauses = claims.clauses
    keys = _predicates(clauses).astype(np.int64) << 32 ^ _matters(clauses) ^ _moods(clauses)
    claim = _with_synonyms(claims, chosen, np.unique(keys[chosen], return_inverse=True)[1])
    first = np.unique(claim << 32 | clauses.text[chosen], return_index=True)[1]
    claim, chosen = claim[first], chosen[first]
    sizes, bounds = np.bincount(claim, copies[clauses.text[chosen]]), bounds_of(np.bincount(claim))
    for each in np.argsort(-sizes, kind="stable")[:most].tolist():
        if sizes[each] >= fewest:
            yield _worded(claims, chosen[bounds[each] : bounds[each + 1]])


def _with_synonyms(claims: Claims, chosen: Ints, claim: Ints) -> Ints:
    """Join each claim to a commoner one of the same matter and mood, if its verb means the same."""
    clauses = claims.clauses
    example = chosen[np.unique(claim, return_index=True)[1]]
    matters = zip(
        _matters(clauses)[example].tolist(), _moods(clauses)[example].tolist(), strict=True
    )
    matter = list(matters)
    light = is_light(clauses.verb[example])
    predicates = claims.heads[example, 0].tolist()
    leaders: dict[tuple[int, int], list[int]] = {}
    joined = np.arange(len(example))
    for at in np.argsort(-np.bincount(claim), kind="stable").tolist():
        if light[at]:
            continue
        commoner = leaders.setdefault(matter[at], [])
        alike = (each for each in commoner if claims.relation(predicates[each], predicates[at]) > 0)
        joined[at] = next(alike, at)
        if joined[at] == at and len(commoner) < MOST_WORDINGS:
            commoner.append(at)
    return joined[claim]


def _worded(claims: Claims, members: Ints) -> Draft:
    """The commonest wording that holds only what most members say."""
    clauses = claims.clauses
    if len(members) == 1:
        return Draft(spoken(claims, members[0], clauses.span[members[0]]), members)
    members = members[np.argsort(np.diff(clauses.span[members]).ravel(), kind="stable")]
    holder, place = clauses.words_in(members, clauses.span[members])
    users = Counter((np.unique(holder << 32 | clauses.word[place]) & 0xFFFFFFFF).tolist())
    usual = {key for key, count in users.items() if count > USUAL_WORD * len(members)}
    bounds = np.searchsorted(holder, np.arange(len(members) + 1))
    merits: Counter[str] = Counter()
    sources: dict[str, int] = {}
    for at in range(0, len(members), -(-len(members) // MOST_WORDINGS)):
        text, merit = _reduced(claims, members[at], place[bounds[at] : bounds[at + 1]], usual)
        merits[text] += merit  # type: ignore[assignment]
        sources.setdefault(text, members[at])
    text = merits.most_common(1)[0][0]
    return Draft(text, np.append(sources[text], members[members != sources[text]]))


def _reduced(claims: Claims, clause: int, place: Ints, usual: set[int]) -> tuple[str, float]:
    """A clause cut down to the usual words, and how well it reads then."""
    clauses = claims.clauses
    source, traits = claims.texts[clauses.text[clause]], Trait(int(clauses.traits[clause]))
    (start, end), (opens, core) = clauses.span[clause].tolist(), clauses.predicate[clause].tolist()
    who, what, complement = clauses.heads[clause].tolist()
    needed = {int(clauses.verb[clause]), what or who, complement}
    words = dict(zip(clauses.word_start[place].tolist(), clauses.word[place].tolist(), strict=True))
    rare = [at for at, key in words.items() if key not in usual]

    # After the object, it goes on as far as the words are usual.
    figures = clauses.word_start[place[claims.numeric[claims.word[place]]]].tolist()
    if inside := [at for at in figures if opens < at < core and words[at] != what]:
        matter_first = 0 < clauses.what[clause, 1] <= opens
        core = inside[0] if matter_first else core  # "Loans fell 3 mln dlrs" ends at its verb.
    limit = min((at for at in (*rare, *figures) if at >= core), default=end)
    ends = (_PHRASE_END.match(source, at, end) for at in words if core <= at < limit)
    end = max((match.end() for match in ends if match), default=core)
    merit = 0.3 if source[start:end].isupper() else 1.0
    before = [span for span in (clauses.who[clause], clauses.what[clause]) if 0 < span[1] <= opens]
    subject_end = max((span[1] for span in before), default=start)
    if what and who != what and clauses.who[clause, 1] == subject_end:
        if who not in usual or traits & Trait.VAGUE or source[start:subject_end].isdigit():
            start = subject_end  # The members have different agents, so none is named.
            merit *= 0.2 if source[start:end].lstrip().startswith(("'", "’", ",")) else 0.6
    elif not before:
        merit *= 0.2
    # What stands between the subject and the verb, as in "plans to buy", is the mood.
    dropped = [
        at
        for at in rare
        if start <= at < end
        and words[at] not in needed
        and not (subject_end <= at < opens and traits & (Trait.UNREAL | Trait.DENIED))
    ]
    kept = [
        chunk[0]
        for chunk in _CHUNK.finditer(source, start, end)
        if not any(chunk.start() <= at < chunk.end() for at in dropped)
    ]
    cut = _DANGLING.sub("", "".join(kept)) if end < clauses.span[clause, 1] else "".join(kept)
    text = tidied(cut or source[start:end], bool(traits & Trait.QUESTION))
    unusual = sum(start <= at < end for at in (*rare, *figures))
    return text, merit * 0.1 ** len(dropped) * 0.5**unusual * (0.01 if UNFIT.search(text) else 1)
