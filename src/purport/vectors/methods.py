"""The table of methods, which the command line, `compare`, the web app and the tests read."""

from collections.abc import Callable

from purport.concepts.analysis import Analysis
from purport.settings import Settings
from purport.vectors import meaning
from purport.vectors.embedding import Embedding, Space
from purport.work import Work

Method = Callable[[Analysis, Settings, Work], tuple[Space, Embedding]]
"""Fits a space to the analysis of a corpus's distinct texts, and places them in it."""

METHODS: dict[str, Method] = {
    "meaning": meaning.fit,
}
