"""What the analysis needs to know of a language, as one object that it is given and carries."""

from purport.language.base import Language, Lexicon
from purport.language.english import ENGLISH

__all__ = ["ENGLISH", "Language", "Lexicon"]
