"""What the analysis needs to know of a language, as one object that it is given and carries."""

from purport.language.base import Language, Lexicon
from purport.language.codes import NAMES
from purport.language.detection import settled, text_codes
from purport.language.english import ENGLISH
from purport.language.multilingual import language_of

__all__ = ["ENGLISH", "NAMES", "Language", "Lexicon", "language_of", "settled", "text_codes"]
