"""From texts to vectors. The run, the estimators, classification and collections all go by this."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from purport import encoder, roles
from purport._runtime.arrays import Floats, bounds_of
from purport._runtime.parallel import one_blas_thread
from purport._runtime.work import QUIET, Work
from purport.concepts.analysis import Analysis, analyse
from purport.language import language_of, settled
from purport.settings import Settings
from purport.vectors.embedding import Embedding, Space
from purport.vectors.methods import METHODS, Fit, Method, encoder_of

# A few seconds' work: little to lose, and enough to outweigh looking up the batch's words.
BATCH_DOCUMENTS = 4000
BATCH_CHARACTERS = 2_000_000

READING = "Reading documents"


@dataclass(frozen=True)
class Embedder:
    """The settings, and the space that their method fitted. Texts are given in canonical form."""

    settings: Settings
    space: Space

    @classmethod
    def fit(
        cls,
        texts: Sequence[str],
        settings: Settings,
        work: Work = QUIET,
        preset: Fit | None = None,
        supplied: Floats | None = None,
    ) -> tuple["Embedder", Embedding]:
        """An embedder fitted to these texts, which are held at once, and their embedding.

        `preset` is a quicker variant of the settings' method, to fit in its place. `supplied` is
        the user's own embedding of each text, here and below.
        """
        work.progress("Reading sentences", 0, 1)
        settings = settled(settings, texts)
        fit = preset or METHODS[settings.method].fit
        with one_blas_thread():
            space, embedding = fit(_analyse(texts, settings, supplied), settings, work)
        if name := _encoder_in(space):
            space = _with_encoder(space, encoder.exact_name(name))
        return cls(settings, space), embedding

    def models(self) -> dict[str, str | None]:
        """The fingerprint of each model that its vectors depend on."""
        return models(replace(self.settings, encoder=_encoder_in(self.space)))

    def with_models(self, recorded: dict[str, str | None]) -> "Embedder | None":
        """This embedder with the models that `models` gave earlier, or None if they are gone."""
        found = self
        if name := _encoder_in(self.space):
            if not (name := encoder.find(name, str(recorded.get("encoder")))):
                return None
            found = replace(self, space=_with_encoder(self.space, name))
        return found if found.models() == recorded else None

    @property
    def method(self) -> Method:
        return METHODS[self.settings.method]

    def transform(
        self, texts: Sequence[str], work: Work = QUIET, supplied: Floats | None = None
    ) -> Iterator[Embedding]:
        """An embedding for each of `batches_of(texts)`. No vector depends on the other texts."""
        batches = [
            (texts[at], None if supplied is None else supplied[at]) for at in batches_of(texts)
        ]
        found = work.map(READING, partial(_compact, self), batches)
        return (each.restored(batch[0]) for each, batch in zip(found, batches, strict=True))

    def embed(
        self, texts: Sequence[str], work: Work = QUIET, supplied: Floats | None = None
    ) -> Embedding:
        """The texts as one batch, however many they are."""
        with one_blas_thread():
            return self.space.embed(_analyse(texts, self.settings, supplied), work)

    def analyse(self, texts: Sequence[str]) -> Analysis:
        """The texts' tokens and words, as the space was fitted to them."""
        return _analyse(texts, self.settings)


def _encoder_in(space: Any) -> str | None:
    """The encoder that a space runs. One that wraps another holds it as `space`."""
    return _encoder_in(space.space) if hasattr(space, "space") else getattr(space, "encoder", None)


def _with_encoder(space: Any, name: str) -> Space:
    if hasattr(space, "space"):
        return replace(space, space=_with_encoder(space.space, name))
    return replace(space, encoder=name)


def _analyse(texts: Sequence[str], settings: Settings, supplied: Floats | None = None) -> Analysis:
    analysis = analyse(texts, settings.stop_words, language_of(settings), settings.masked)
    return replace(analysis, supplied=supplied)


def _compact(embedder: Embedder, batch: tuple[Sequence[str], Floats | None]) -> Embedding:
    return embedder.embed(batch[0], supplied=batch[1]).compact(batch[0])


def models(settings: Settings) -> dict[str, str | None]:
    """The fingerprint of each model that the vectors depend on."""
    name = encoder_of(settings)
    return {
        "encoder": None if name is None else encoder.load(name).fingerprint,
        "word vectors": encoder.WORD_VECTORS,
        "labeller": roles.LABELLER,
    }


def batches_of(texts: Sequence[str]) -> list[slice]:
    """The batches that `transform` cuts the texts into."""
    return list(bounded(texts, BATCH_DOCUMENTS, BATCH_CHARACTERS))


def bounded(texts: Sequence[str], documents: int, characters: int) -> Iterator[slice]:
    """Consecutive runs of at most so many texts and characters, but of one text at least."""
    bounds, start = bounds_of(np.fromiter(map(len, texts), np.int64, len(texts))), 0
    while start < len(texts):
        fitting = int(np.searchsorted(bounds, bounds[start] + characters, "right")) - 1
        stop = max(start + 1, min(start + documents, fitting))
        yield slice(start, stop)
        start = stop
