"""Read the words that a user gives for a role. Each is looked for, denies, or is refused."""

from dataclasses import dataclass
from itertools import pairwise

from purport.clauses.grammar import LIGHT_VERBS, is_a, plain
from purport.errors import InputError
from purport.language import ENGLISH

# Articles, and the "'s" of a possessive or of "is".
_IGNORED = frozenset("a an the any 's".split())
# These only strengthen a denial: "no longer", "not yet".
_AFTER_DENIAL = frozenset("longer more anymore yet ever".split())
_NOBODY = frozenset("nobody noone nothing none".split())


@dataclass(frozen=True)
class Phrase:
    """One alternative of a role. One that denies with no words is "nobody" or "nothing"."""

    words: list[str]
    denies: bool


def phrase_of(role: str, written: str) -> Phrase:
    tokens = ENGLISH.tokenize([written])
    words = [plain(tokens.forms[form]) for form in tokens.form.tolist()]
    words = [word for word in words if any(map(str.isalnum, word)) and word not in _IGNORED]
    if role == "did":
        return _predicate(words, written)
    if words == ["no", "one"] or (len(words) == 1 and words[0] in _NOBODY):
        return Phrase([], True)
    if len(words) > 1 and is_a(words[0], "not", "none"):
        return Phrase(words[1:], True)
    if not words or all(is_a(word, "not", "none") for word in words):
        raise InputError(f"{role} needs a word to look for, such as 'bank', not {written!r}.")
    return Phrase(words, False)


def _predicate(words: list[str], written: str) -> Phrase:
    kept: list[str] = []
    denials = 0
    for word, after in pairwise([*words, ""]):
        negator = is_a(word, "not", "none", "without")
        failure = is_a(word, "failure") and after == "to"
        if negator or failure or (is_a(word, "ceasing") and after.endswith("ing")):
            denials += 1
        elif is_a(word, "able", "willing") and is_a(after, "not"):
            continue
        elif is_a(word, "modal", "supposing"):
            raise InputError(
                f"did finds only what is said to be so, and {word!r} tells what may be. "
                "Leave it out, or search for the words."
            )
        elif not (denials and not kept and (word in _AFTER_DENIAL or word in ("to", "able"))):
            kept.append(word)
    if denials > 1:
        raise InputError(f"did can read one denial, and {written!r} has {denials}.")
    while len(kept) > 1 and _helps(kept[0], kept[1]):
        del kept[0]
    if not any(word not in ENGLISH.stop_words or _verb(word) for word in kept):
        hint = " For all that is denied, use `denied=True`." if denials else ""
        raise InputError(f"did needs a verb, such as 'close', not {written!r}.{hint}")
    return Phrase(kept, bool(denials))


def _helps(word: str, after: str) -> bool:
    """Whether a word is only an auxiliary: "got charged", but not "got a refund"."""
    if not (is_a(word, "auxiliary") and _verb(word)):
        return False
    if _verb(word) in ("be", "do"):
        return after not in ENGLISH.stop_words or bool(_verb(after))
    return _verb(after) not in ("", after) and not after.endswith("s")


def _verb(word: str) -> str:
    """The word's root as a verb, if it can be one. "Down" and "still" are taken for none."""
    lexicon = ENGLISH.lexicon
    if word in ENGLISH.stop_words:
        root = lexicon.roots([word], ["v"])[0]
        return root if root == "be" or root in LIGHT_VERBS else ""
    return lexicon.roots([word], ["v"])[0] if lexicon.first_senses([word], "v")[0] >= 0 else ""
