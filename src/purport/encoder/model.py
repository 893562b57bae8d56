"""Run an ONNX sentence model so that a text's vector depends on that text alone."""

import hashlib
import mmap
import os
import re
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from purport._runtime import onnx_session
from purport._runtime.arrays import Floats, Ints, unit
from purport._runtime.parallel import alongside, blocks, thread_map
from purport._runtime.progress import Progress, silent
from purport.encoder.failures import DownloadError, UnsuitableError
from purport.encoder.pieces import splitter_of
from purport.encoder.pooling import Pooling, read_pooling
from purport.encoder.sources import (
    BUNDLED,
    PINNED,
    ModelPaths,
    Traits,
    is_on_hub,
    locate,
    plain_name,
    settings,
    unusable,
    versions,
)
from purport.encoder.static_vectors import summed, word_vectors
from purport.errors import InputError, ModelError
from purport.settings import AUTO, MULTILINGUAL_ENCODER

DEFAULT = BUNDLED

# Pieces in one run of the network: enough to hide the cost of a call, few enough to stay in cache.
BATCH_PIECES = 512
# Texts cut into pieces at a time, which bounds the memory that the tokenizer's lists take.
BLOCK_TEXTS = 8192
# The length that BERT and its kin can read, for a model that states none.
USUAL_LIMIT = 512
# Models that stay in memory.
MOST_LOADED = 4
_E5 = re.compile(r"\be5-(small|base|large)(-v2)?$")

# How to fill each input that a network may ask for, given a batch of pieces with no padding.
INPUTS: dict[str, Callable[[Ints], Ints]] = {
    "input_ids": lambda ids: ids,
    "attention_mask": np.ones_like,
    "token_type_ids": np.zeros_like,
    "position_ids": lambda ids: np.zeros_like(ids) + np.arange(ids.shape[1]),
}


class Encoder(Protocol):
    """A sentence model. Get one from `load`."""

    name: str
    exact_name: str
    """A name for `load` that keeps to these weights, whatever the hub or the folder gains."""
    dimensions: int
    traits: Traits

    @property
    def fingerprint(self) -> str:
        """Identifies the weights and the pooling, wherever they were loaded from."""

    def encode(self, texts: Sequence[str], pieces: int = 128) -> Floats:
        """Give each text a vector, which does not depend on the other texts.

        Parameters
        ----------
        texts : sequence of str
            The texts.
        pieces : int
            The most word pieces that are read of each, from its start.

        Returns
        -------
        numpy.ndarray
            A float32 row of length 1 for each text.
        """

    def word_vectors(self, words: Sequence[str]) -> Floats:
        """A static vector for each word: the bundled ones, unless the model has better."""


class OnnxEncoder:
    """An `Encoder` that runs an ONNX network."""

    def __init__(self, source: ModelPaths) -> None:
        self.name, self.exact_name = source.name, source.exact_name
        self.traits = source.traits()
        self._network = source.network
        self._limit = _limit(source)
        self._lower = settings(source.pooling / "sentence_bert_config.json").get("do_lower_case")
        with alongside(lambda: onnx_session.session(source.network)) as session:
            self._splitter = splitter_of(source.folder)
        self._session = session.result()
        self._inputs = {
            each.name: np.int32 if "int32" in each.type else np.int64
            for each in self._session.get_inputs()
        }
        if strange := set(self._inputs) - set(INPUTS):
            raise UnsuitableError(f"its network asks for {min(strange)!r}, unlike a sentence model")
        self._output, pooled = _output(self._session)
        self._pooling = None if pooled else read_pooling(source.pooling)
        self._prompt = _prompt(source)
        self._prompted = len(self._splitter.words([self._prompt.strip()])[0])
        # Some models pool only what follows the prompt.
        whole = settings(source.pooling / "1_Pooling" / "config.json").get("include_prompt", True)
        self._unpooled = 0 if whole or not self._prompt else self._prompted + 1
        self._alone = not self.traits.batch_invariant and _quantises_by_batch(source.network)
        self.dimensions: int = self._run(np.array(self._split(["a"], 1))).shape[1]
        self._table = None
        if self.name == MULTILINGUAL_ENCODER:
            from purport.encoder.conversion import piece_table

            self._table = piece_table(source.network, self.dimensions)
            self.traits = Traits(batch_invariant=True, microseconds=10_000)

    def word_vectors(self, words: Sequence[str]) -> Floats:
        if self._table is None:
            return word_vectors(words)
        return unit(summed(self._splitter.words(words), *self._table))

    @cached_property
    def fingerprint(self) -> str:
        pooling = self._pooling or Pooling(modes=())
        digest = hashlib.sha256((" ".join(pooling.modes) + self._prompt).encode())
        beside = self._network.with_name(f"{self._network.name}_data")
        for path in (self._network, *filter(Path.is_file, [beside]), *pooling.weights):
            with _explained(self.name), path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()[:16]

    def encode(self, texts: Sequence[str], pieces: int = 128) -> Floats:
        if pieces < 1:
            raise InputError(f"An encoder reads at least 1 piece of a text, not {pieces}.")
        vectors = np.zeros((len(texts), self.dimensions), np.float32)
        memory = _MEMORY.get()
        if (ahead := AHEAD.get()) and (known := ahead()) and memory is None:
            memory = known.copy()
        for block in blocks(len(texts), BLOCK_TEXTS):
            split = self._split(texts[block], pieces)
            if memory is None:
                self._fill(vectors[block], split)
                continue
            keys = [(self.exact_name, np.array(ids, np.int32).tobytes()) for ids in split]
            new = [[] if key in memory else ids for key, ids in zip(keys, split, strict=True)]
            self._fill(vectors[block], new)
            for row, key in enumerate(keys, block.start):
                vectors[row] = memory.setdefault(key, vectors[row].copy())
        return vectors

    def _split(self, texts: Sequence[str], pieces: int) -> list[list[int]]:
        if self._prompt:
            texts = [self._prompt + text for text in texts]
        if self._lower:
            texts = [text.lower() for text in texts]
        return self._splitter.texts(texts, pieces + self._prompted, self._limit)

    def _fill(self, vectors: Floats, texts: list[list[int]]) -> None:
        batches = batches_of(texts, self._alone)
        results = thread_map(self._run, (ids for _, ids in batches))
        for (rows, _), result in zip(batches, results, strict=True):
            vectors[rows] = result

    def _run(self, ids: Ints) -> Floats:
        feed = {name: INPUTS[name](ids).astype(kind) for name, kind in self._inputs.items()}
        try:
            result = self._session.run([self._output], feed)[0].astype(np.float32, copy=False)
        except Exception as error:  # ONNX Runtime's errors share no narrower class.
            raise unusable(self.name, error) from error
        return unit(self._pooling(result[:, self._unpooled :]) if self._pooling else result)


def batches_of(texts: list[list[int]], alone: bool = False) -> list[tuple[list[int], Ints]]:
    """Rows and their pieces, in batches of one length: padding would change the rounding."""
    by_length = defaultdict(list)
    for row, ids in enumerate(texts):
        if ids:  # A row without pieces stays zero.
            by_length[len(ids)].append(row)
    return [
        (rows[block], np.array([texts[row] for row in rows[block]], np.int64))
        for length, rows in by_length.items()
        for block in blocks(len(rows), 1 if alone else max(1, BATCH_PIECES // length))
    ]


# On a worker, the encoder that came with the batch.
SENT: ContextVar[Encoder | None] = ContextVar("sent", default=None)
_LOADED: dict[str, Encoder] = {}
_LOADING = threading.Lock()
# Vectors, by the model's exact name and the pieces that it read.
Memory = dict[tuple[str, bytes], Floats]
_MEMORY: ContextVar[Memory | None] = ContextVar("memory", default=None)
# Ends `reading_ahead`, and gives what it has read.
AHEAD: ContextVar[Callable[[], Memory] | None] = ContextVar("ahead", default=None)


@contextmanager
def remembering(memory: Memory | None = None) -> Iterator[None]:
    """Within the block, on this thread, a passage that comes again is not read again."""
    token = _MEMORY.set(next(each for each in (memory, _MEMORY.get(), {}) if each is not None))
    try:
        yield
    finally:
        _MEMORY.reset(token)


def load(name: str | os.PathLike[str], progress: Progress = silent) -> Encoder:
    """Load a sentence model, or give the one that is loaded already.

    Parameters
    ----------
    name : str or path
        The bundled model's name (`DEFAULT`), "multilingual", a folder, or a name on the Hugging
        Face hub. A hub model is downloaded once, and read from the hub's cache after that.
    progress : callable, optional
        Called with `(stage, done, total)` before a download, whose size the stage gives.

    Returns
    -------
    Encoder

    Raises
    ------
    ModelError
        If it cannot be fetched, or is not a sentence model.
    """
    if (sent := SENT.get()) and plain_name(str(name)) == plain_name(sent.name):
        return sent
    name = _resolved(name)
    if known := _loaded(name):
        return known
    report = partial(_report, progress)
    with _explained(name):
        try:
            return _open(name, locate(name, report))
        except (DownloadError, UnsuitableError):
            raise
        except Exception:  # A cached file may be cut off.
            if not is_on_hub(name):
                raise
            return _open(name, locate(name, report, repair=True))


class _Stopped(BaseException):
    """Carries what the caller's `progress` raised past the handlers of a model's own errors."""


def _report(progress: Progress, stage: str, done: int, total: int) -> None:
    try:
        progress(stage, done, total)
    except Exception as error:
        raise _Stopped(error) from None


def _loaded(name: str) -> Encoder | None:
    return _LOADED.get(name) or next(
        (each for each in list(_LOADED.values()) if each.exact_name == name), None
    )


def _open(name: str, source: ModelPaths) -> Encoder:
    with _LOADING:  # Another thread may have begun.
        model = _LOADED[name] = _loaded(source.exact_name) or OnnxEncoder(source)
        for stale in list(_LOADED)[:-MOST_LOADED]:
            del _LOADED[stale]
    return model


def exact_name(name: str) -> str:
    """An exact name for what `load(name)` gives now. A relative path stays relative."""
    model = load(name)
    return plain_name(name) + model.exact_name.removeprefix(model.name)


def find(name: str, fingerprint: str) -> str | None:
    """The exact name of the weights with this fingerprint: `name`'s, or others of its model.

    Gives None if none has it. Raises ModelError if none loads, or if a download fails and none
    of the others has it.
    """
    errors: list[ModelError] = []

    @contextmanager
    def noting_errors() -> Iterator[None]:
        try:
            with _explained(name):
                yield
        except ModelError as error:
            errors.append(error)

    plain, changed = plain_name(name), False
    with noting_errors():
        for candidate in chain([name], (plain + version for version in versions(_resolved(plain)))):
            with noting_errors():
                if load(candidate).fingerprint == fingerprint:
                    return exact_name(candidate)
                changed = True
    if not changed or any(isinstance(error.__cause__, DownloadError) for error in errors):
        raise errors[0]
    return None


def traits_of(name: str) -> Traits:
    """`load(name).traits`, without loading the network."""
    if known := _loaded(name):
        return known.traits
    with _explained(name):
        return locate(_resolved(name)).traits()


def _resolved(name: str | os.PathLike[str]) -> str:
    if name == AUTO:  # With no texts to go by.
        return BUNDLED
    plain = plain_name(given := os.fspath(name))
    if name not in (BUNDLED, *PINNED, "") and (folder := Path(plain).expanduser()).is_dir():
        return f"{folder.resolve()}{given.removeprefix(plain)}"
    if not isinstance(name, str):
        raise unusable(os.fspath(name), UnsuitableError("there is no such folder"))
    return name


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except ModelError:
        raise
    except _Stopped as stopped:
        raise stopped.args[0] from None
    except Exception as error:  # The hub, the tokenizer and ONNX Runtime each raise their own.
        raise unusable(name, error) from error


def _prompt(source: ModelPaths) -> str:
    """What the model wants before a text: its prompt for clustering, its default, or E5's."""
    config = settings(source.pooling / "config_sentence_transformers.json")
    prompts = {use.lower(): text for use, text in (config.get("prompts") or {}).items()}
    uses = ("clustering", str(config.get("default_prompt_name")).lower(), "document", "passage")
    declared = next((prompts[use] for use in uses if prompts.get(use)), "")
    # The E5 models ask for theirs in their cards alone.
    return declared or ("query: " if _E5.search(source.name) else "")


def _limit(source: ModelPaths) -> int:
    """The most pieces that the model reads, markers included."""
    config = settings(source.folder / "config.json")
    positions = config.get("max_position_embeddings")
    if positions and any(kin in config.get("model_type", "") for kin in ("roberta", "mpnet")):
        positions -= 2  # These count their positions from 2.
    stated = (
        settings(source.pooling / "sentence_bert_config.json").get("max_seq_length"),
        settings(source.folder / "tokenizer_config.json").get("model_max_length"),
        positions,
    )
    # A tokenizer with no limit states an enormous one.
    return int(min((each for each in stated if each and each < 1e9), default=USUAL_LIMIT))


def _output(session: Any) -> tuple[str, bool]:
    """The output to read, and whether it is pooled already."""
    ranks = {each.name: len(each.shape) for each in session.get_outputs()}
    if "sentence_embedding" in ranks:
        return "sentence_embedding", True
    # Beside the pieces' vectors, a flat output is BERT's pooler, which sentence models ignore.
    by_piece = [name for name, rank in ranks.items() if rank != 2]
    return (by_piece[0], False) if by_piece else (next(iter(ranks)), True)


def _quantises_by_batch(network: Path) -> bool:
    """Whether the graph scales its activations by the range of a whole batch."""
    with network.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        return data.find(b"DynamicQuantize") >= 0
