"""An encoder's files as a value, for a machine that has no copy and downloads nothing."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from purport.encoder.model import SENT, Encoder, OnnxEncoder, load
from purport.encoder.sources import BUNDLED, POOLING_FILES, SETTINGS_FILES, ModelPaths, locate


@dataclass(frozen=True)
class EncoderFiles:
    name: str
    fingerprint: str
    small: tuple[tuple[str, bytes], ...]
    """The tokenizer and the settings, by their paths."""
    network: str
    weights: tuple[tuple[str, bytes], ...] = field(compare=False)

    @classmethod
    def of(cls, name: str) -> "EncoderFiles":
        model = load(name)
        source = locate(model.exact_name)
        small = [
            (f"{part}/{inside}", path.read_bytes())
            for part, folder, wanted in (
                ("model", source.folder, SETTINGS_FILES),
                ("pooling", source.pooling, POOLING_FILES),
            )
            for path in sorted([*folder.glob("*"), *folder.glob("*/*")])
            if wanted.fullmatch(inside := path.relative_to(folder).as_posix())
        ]
        files = (source.network, source.network.with_name(f"{source.network.name}_data"))
        weights = [(path.name, path.read_bytes()) for path in files if path.is_file()]
        return cls(name, model.fingerprint, tuple(small), source.network.name, tuple(weights))

    @contextmanager
    def standing_in(self) -> Iterator[None]:
        """Within the block, on this thread, `load` gives this encoder for its name."""
        token = SENT.set(_opened(self))
        try:
            yield
        finally:
            SENT.reset(token)


def worker_context(name: str | None) -> Callable[[], AbstractContextManager[None]]:
    """What a worker enters to have this encoder. The bundled one is installed there already."""
    return nullcontext if name in (None, BUNDLED) else EncoderFiles.of(name).standing_in


@lru_cache(maxsize=1)
def _opened(files: EncoderFiles) -> Encoder:
    with tempfile.TemporaryDirectory(prefix="purport-", ignore_cleanup_errors=True) as scratch:
        root = Path(scratch)
        for name, content in files.small + files.weights:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content)
        paths = root / "model", root / files.network, root / "pooling"
        return OnnxEncoder(ModelPaths(files.name, files.name, *paths))
