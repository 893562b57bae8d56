"""What a user is told of the languages of their texts."""

from collections import Counter
from collections.abc import Iterable, Sequence

from purport.errors import counted
from purport.language.codes import NAMES
from purport.language.detection import codes_of, text_codes
from purport.settings import MULTILINGUAL_ENCODER, Settings


def language_note(settings: Settings) -> str | None:
    """How a collection that is not in English was read."""
    if settings.language == "en":
        return None
    return (
        f"Read as {_listed(codes_of(settings.language))}. "
        "Roles and WordNet are for English, and were not applied."
    )


def added_note(settings: Settings, texts: Sequence[str]) -> str | None:
    """Which of these new texts are in none of the collection's languages, if any are."""
    own = codes_of(settings.language)
    others = Counter(code for code in text_codes(texts, own) if code not in own)
    if not others:
        return None
    by = "meaning" if settings.encoder == MULTILINGUAL_ENCODER else "the words that they share"
    return (
        f"{counted(others.total(), 'text')} in {_listed(c for c, _ in others.most_common(3))} went "
        f"into a collection in {_listed(own)}, which places such texts by {by} alone. If more "
        "will come, cluster all the documents anew."
    )


def _listed(codes: Iterable[str]) -> str:
    *first, last = (NAMES[code] for code in codes)
    return f"{', '.join(first)} and {last}" if first else last
