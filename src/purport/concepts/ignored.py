"""Take a user's stop words out of running text, so that an encoder does not go by them."""

from collections.abc import Collection

import regex

from purport.language import Language
from purport.language.words import WORD

_POSSESSIVE = regex.compile(r"'s$")


def without_ignored(texts: list[str], ignored: Collection[str], language: Language) -> list[str]:
    """The texts less these words in any inflection, as `words_of` leaves them out."""
    if not ignored:
        return texts
    # A function word goes only if it is listed alone: "Bank of America" leaves every "of".
    listed = [word for each in ignored for word in language.content_words(each) or [each.lower()]]
    stopped = set(language.stems(listed))

    def kept(match: regex.Match[str]) -> str:
        if unspaced := match[1]:
            # Its words are overlapping pairs of letters, and a letter goes with either of its own.
            gone = [unspaced[at : at + 2] in stopped for at in range(len(unspaced) - 1)]
            pairs = zip(unspaced, [False, *gone], [*gone, unspaced in stopped], strict=True)
            return "".join(letter for letter, before, after in pairs if not (before or after))
        word = _POSSESSIVE.sub("", match[0].lower())
        return "" if language.stems([word])[0] in stopped else match[0]

    return [" ".join(WORD.sub(kept, text.replace("’", "'")).split()) for text in texts]
