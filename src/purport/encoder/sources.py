"""Find a model's files: in the package, in a folder, or on the Hugging Face hub.

A name can come to mean other weights: a branch moves, or a folder gains a file. An exact name,
`owner/model@COMMIT/FILE` or `FOLDER@FILE`, says which are meant.
"""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from purport._runtime.progress import DOWNLOADING, Progress, silent
from purport.encoder.failures import DownloadError, UnsuitableError, model_error
from purport.errors import ModelError
from purport.settings import BUNDLED_ENCODER, MULTILINGUAL_ENCODER

BUNDLED = BUNDLED_ENCODER
BUNDLED_FOLDER = Path(__file__).parents[1] / "data" / "encoder"

# Float files first: the quantised ones must read one text at a time.
NETWORKS = ("onnx/model.onnx", "model.onnx", "onnx/model_quantized.onnx", "model_quantized.onnx")
# A model with none of those has its network built from this.
WEIGHTS = "model.safetensors"

# A name for one revision of a hub model. It is always built from its weights.
PINNED = {
    MULTILINGUAL_ENCODER: (
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    )
}

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_EXACT_NAME = re.compile(rf"(.+)@(?:([0-9a-f]{{40}})/)?({'|'.join((*NETWORKS, WEIGHTS))})")
SETTINGS_FILES = re.compile(r"(tokenizer_)?config\.json|tokenizer\.json")
POOLING_FILES = re.compile(
    r"modules\.json|sentence_bert_config\.json|config_sentence_transformers\.json"
    r"|[1-9]_\w+/(config\.json|model\.safetensors)"
)


@dataclass(frozen=True)
class Traits:
    """What a model can do. One declares these in its config.json, under "purport"."""

    matches_word_vectors: bool = False
    """Whether the bundled word vectors add up to its vectors, and know the same scripts."""
    batch_invariant: bool = False
    """Whether its network is known to give a text the same vector in any batch."""
    microseconds: float = 2000
    """The rough time that a passage takes on one core, for the estimate of the time left."""


@dataclass(frozen=True)
class ModelPaths:
    """Where a model's parts are."""

    name: str
    exact_name: str
    folder: Path
    network: Path
    # The folder that says how pieces are pooled. A mirror leaves that with the model it copies.
    pooling: Path

    def traits(self) -> Traits:
        return Traits(**settings(self.folder / "config.json").get("purport", {}))


def unusable(name: str, cause: Exception) -> ModelError:
    """The error for an encoder that cannot be had."""
    which = f" ({PINNED[name][0]}), for text that is not English" if name in PINNED else ""
    return model_error(f"{plain_name(name)!r}{which}", cause)


def settings(path: Path) -> Any:
    """What a model's JSON file holds: nothing, if there is no such file."""
    return json.loads(path.read_bytes()) if path.is_file() else {}


def locate(name: str, progress: Progress = silent, repair: bool = False) -> ModelPaths:
    """The files of the bundled model, a folder or a hub model, fetched if they are not cached.

    With `repair`, cached files are checked against the hub's, and fetched again if they differ.
    """
    if name == BUNDLED:
        return ModelPaths(name, name, BUNDLED_FOLDER, BUNDLED_FOLDER / "model.onnx", BUNDLED_FOLDER)
    model, commit, file = (*PINNED[name], WEIGHTS) if name in PINNED else _parts(name)
    if _HUB_NAME.fullmatch(model):
        found = _from_hub(model, commit, file, progress, repair)
        revision = found.exact_name
    elif (folder := Path(model)).is_absolute() and folder.is_dir():
        file, revision = _network(_networks_in(folder), file), None
        found = ModelPaths(model, f"{model}@{file}", folder, folder / file, folder)
    else:
        raise UnsuitableError("it is neither a folder nor a hub name such as owner/model")
    if found.network.name == WEIGHTS:
        from purport.encoder.network_cache import converted

        config = settings(found.folder / "config.json")
        begin = partial(progress, "Preparing the encoder, once", 0, 1)
        found = replace(found, network=converted(found.network, config, revision, begin))
    return replace(found, name=name, exact_name=name) if name in PINNED else found


def versions(name: str) -> Iterator[str]:
    """The end of each exact name that a model has. The hub is asked last."""
    if Path(name).is_absolute():
        yield from (f"@{file}" for file in _networks_in(Path(name)))
    elif _HUB_NAME.fullmatch(name):
        from purport.encoder import hub

        yield from (each.exact_name.removeprefix(name) for each in _cached(name))
        sizes = hub.file_sizes(name, None)
        folder, _ = _fetch_settings(name, None, sizes)
        yield from (f"@{folder.name}/{file}" for file in (*NETWORKS, WEIGHTS) if file in sizes)


def plain_name(name: str) -> str:
    """Without what makes it exact."""
    return _parts(name)[0]


def is_on_hub(name: str) -> bool:
    return name in PINNED or bool(_HUB_NAME.fullmatch(plain_name(name)))


def _parts(name: str) -> tuple[str, str | None, str | None]:
    """The model, and the commit and the file if the name is exact."""
    exact = _EXACT_NAME.fullmatch(name)
    return (exact[1], exact[2], exact[3]) if exact else (name, None, None)


def _networks_in(folder: Path) -> list[str]:
    return [file for file in (*NETWORKS, WEIGHTS) if (folder / file).is_file()]


def _network(files: Collection[str], wanted: str | None) -> str:
    for file in [wanted] if wanted else (*NETWORKS, WEIGHTS):
        if file in files:
            return file
    if wanted:
        raise UnsuitableError(f"it no longer holds {wanted}")
    raise UnsuitableError(f"it holds none of {', '.join(NETWORKS)} and {WEIGHTS}")


def _declares_pooling(folder: Path) -> bool:
    return (folder / "1_Pooling" / "config.json").is_file()


def _original(folder: Path) -> str | None:
    """The hub model that a mirror was exported from, if the mirror declares no pooling itself."""
    name = str(settings(folder / "config.json").get("_name_or_path"))
    return name if _HUB_NAME.fullmatch(name) and not _declares_pooling(folder) else None


def _snapshot(repo: str, folder: Path, file: str, pooling: Path) -> ModelPaths:
    return ModelPaths(repo, f"{repo}@{folder.name}/{file}", folder, folder / file, pooling)


def _cached(repo: str) -> Iterator[ModelPaths]:
    """Each of the model's weights in the hub's cache, the preferred first. Makes no request."""
    from purport.encoder import hub

    for folder in hub.snapshots(repo):
        if (folder / "tokenizer.json").is_file():
            pooling = _cached_pooling(folder)
            yield from (_snapshot(repo, folder, file, pooling) for file in _networks_in(folder))


def _cached_pooling(folder: Path) -> Path:
    from purport.encoder import hub

    with suppress(ValueError):  # A config.json that is cut off fails later, and is repaired.
        if original := _original(folder):
            return next(filter(_declares_pooling, hub.snapshots(original)), folder)
    return folder


def _from_hub(
    repo: str, commit: str | None, file: str | None, progress: Progress, repair: bool
) -> ModelPaths:
    """Another program may have cached the network without its pooling, so the hub is asked once."""
    from purport.encoder import hub

    exact = f"{repo}@{commit}/{file}"
    cached = next((each for each in _cached(repo) if not file or each.exact_name == exact), None)
    # An empty file that records that the hub was asked, and has no pooling for this model.
    no_pooling = hub.assets() / "no-pooling" / repo
    if cached and cached.folder.name == (commit or hub.main_commit(repo)):
        if not repair and (_declares_pooling(cached.pooling) or no_pooling.exists()):
            return cached
        _, commit, file = _parts(cached.exact_name)
    try:
        found = _fetch(repo, commit, file, progress)
    except DownloadError:
        if cached is None:
            raise
        return cached
    if not _declares_pooling(found.pooling):
        with suppress(OSError):  # The cache may be read-only.
            no_pooling.parent.mkdir(parents=True, exist_ok=True)
            no_pooling.touch()
    return found


def _fetch(repo: str, commit: str | None, file: str | None, progress: Progress) -> ModelPaths:
    """Download a model. The network comes last, so that a broken download is never `_cached`."""
    from purport.encoder import conversion, hub

    sizes = hub.file_sizes(repo, commit)
    file = _network(sizes, file)
    folder, pooling = _fetch_settings(repo, commit, sizes)
    if file == WEIGHTS:
        conversion.check(settings(folder / "config.json"))
    for part in (f"{file}_data", file):  # Weights past 2 GB lie beside the graph.
        if part in sizes and not hub.is_whole(folder / part, size := sizes[part]):
            progress(f"{DOWNLOADING} {repo} ({size / 1e6:,.0f} MB), once", 0, 1)
            hub.download(repo, folder.name, {part: size})
    return _snapshot(repo, folder, file, pooling)


def _fetch_settings(repo: str, commit: str | None, sizes: dict[str, int]) -> tuple[Path, Path]:
    """Download all but the network. Gives the model's folder, and that of its pooling."""
    from purport.encoder import hub

    if "tokenizer.json" not in sizes:
        raise UnsuitableError("it has no tokenizer.json")
    small = _matching(sizes, SETTINGS_FILES) | _matching(sizes, POOLING_FILES)
    folder = pooling = hub.download(repo, commit, small)
    if original := _original(folder):
        # The name may be that of a folder on the exporter's machine, or of a private model.
        with suppress(hub.NotFoundError):
            if described := _matching(hub.file_sizes(original, None), POOLING_FILES):
                pooling = hub.download(original, None, described)
    return folder, pooling


def _matching(sizes: dict[str, int], pattern: re.Pattern[str]) -> dict[str, int]:
    """1_Pooling comes last, since a folder that has it is taken to have the rest."""
    return {file: sizes[file] for file in sorted(sizes, reverse=True) if pattern.fullmatch(file)}
