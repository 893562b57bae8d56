"""What the compiler and the reader of the arrays must agree on. It imports only NumPy."""

import numpy as np
from numpy.typing import NDArray

# Each kind of link that is kept, with Princeton's symbol. A kind's number is its position here.
POINTERS = {
    "hypernym": "@",
    "instance hypernym": "@i",
    "hyponym": "~",
    "instance hyponym": "~i",
    "member meronym": "%m",
    "substance meronym": "%s",
    "part meronym": "%p",
    "member holonym": "#m",
    "substance holonym": "#s",
    "part holonym": "#p",
    "entailment": "*",
    "cause": ">",
    "antonym": "!",
    "attribute": "=",
    "similar": "&",
    "also-see": "^",
    "pertainym": "\\",
}

# The words that `lesk` does not count by themselves. They take the lowest word numbers.
GLOSS_STOP_WORDS = """
    a about above after again against all also am among an and another any are as at be because
    been before being below between both but by can could did do does doing down during e each
    either especially etc for from g get gets had has have having he her hers him his how i if in
    into is it its itself made make makes may me might more most much must my neither no nor not of
    off often on one only onto or other others our out over own s same shall she should so some
    somebody someone something such t than that the their them themselves then there these they
    this those through to too under until up upon us usually very was we were what when where
    whether which while who whom whose why will with within without would you your
""".split()

# Past WordNet's longest lemma (71 characters), so cutting a text here changes no answer.
_LONGEST = 100


def keys_of(forms: list[str]) -> NDArray[np.uint64]:
    """A 64-bit hash of each form: the sum of its characters, each mixed with its position.

    An underscore counts as a space.
    """
    lengths = np.fromiter(map(len, forms), np.int64, len(forms))
    if lengths.max(initial=0) > _LONGEST:
        return keys_of([form[:_LONGEST] for form in forms])
    text = "".join(forms).replace("_", " ").encode("utf-32-le", "surrogatepass")
    ends = np.cumsum(lengths)
    mixed = (np.arange(len(text) // 4) - np.repeat(ends - lengths - 1, lengths)).view(np.uint64)
    mixed <<= np.uint64(32)
    mixed |= np.frombuffer(text, "<u4")
    for multiplier in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        mixed *= np.uint64(multiplier)
        mixed ^= mixed >> np.uint64(29)
    sums = np.zeros(len(mixed) + 1, np.uint64)
    np.cumsum(mixed, out=sums[1:])
    return sums[ends] - sums[ends - lengths]
