"""An encoder's files as a value, for a machine that has no copy and downloads nothing."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from purport.encoder.model import SENT, Encoder, load
from purport.encoder.sources import POOLING_FILES, SETTINGS_FILES, Source, locate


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
        source = locate(model.name)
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


@lru_cache(maxsize=1)
def _opened(parcel: EncoderFiles) -> Encoder:
    with tempfile.TemporaryDirectory(prefix="purport-", ignore_cleanup_errors=True) as scratch:
        root = Path(scratch)
        for name, content in parcel.small + parcel.weights:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content)
        return Encoder(parcel.name, Source(root / "model", root / parcel.network, root / "pooling"))
