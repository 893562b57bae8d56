"""Find a model's files: in the package, in a folder, or on the Hugging Face hub."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from purport.errors import ModelError
from purport.settings import DEFAULT_ENCODER

BUNDLED = DEFAULT_ENCODER
BUNDLED_FOLDER = Path(__file__).parents[1] / "data" / "encoder"

# Float files first: the quantised ones must read one text at a time.
NETWORKS = ("onnx/model.onnx", "model.onnx", "onnx/model_quantized.onnx", "model_quantized.onnx")

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
SETTINGS_FILES = re.compile(r"(tokenizer_)?config\.json|tokenizer\.json")
POOLING_FILES = re.compile(
    r"modules\.json|sentence_bert_config\.json|[1-9]_\w+/(config\.json|model\.safetensors)"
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

    folder: Path
    network: Path
    # The folder that says how pieces are pooled. A mirror leaves that with the model it copies.
    pooling: Path

    def traits(self) -> Traits:
        return Traits(**settings(self.folder / "config.json").get("purport", {}))


def unusable(name: str, cause: object) -> ModelError:
    """The error for an encoder that cannot be had."""
    reason = " ".join(str(cause).split()).rstrip(".")
    return ModelError(
        f"Cannot use the encoder {name!r}: {reason}. Give --encoder the hub name or folder of an "
        f"ONNX sentence model, or {BUNDLED}, which needs no download; or run with --encoder none "
        "(in Python, encoder=None)."
    )


def settings(path: Path) -> Any:
    """What a model's JSON file holds: nothing, if there is no such file."""
    return json.loads(path.read_bytes()) if path.is_file() else {}


def locate(name: str) -> ModelPaths:
    """The files of the bundled model, a folder or a hub model, fetched if they are not cached."""
    if name == BUNDLED or Path(name).is_absolute():
        folder = BUNDLED_FOLDER if name == BUNDLED else Path(name)
        if folder.is_dir():
            return ModelPaths(folder, folder / _network(_networks_in(folder)), folder)
    elif _HUB_NAME.fullmatch(name):
        return _from_hub(name)
    raise FileNotFoundError("it is neither a folder nor a hub name such as owner/model")


def _networks_in(folder: Path) -> list[str]:
    return [file for file in NETWORKS if (folder / file).is_file()]


def _network(files: list[str]) -> str:
    for file in NETWORKS:
        if file in files:
            return file
    raise FileNotFoundError(f"it holds none of {', '.join(NETWORKS)}")


def _declares_pooling(folder: Path) -> bool:
    return (folder / "1_Pooling" / "config.json").is_file()


def _original(folder: Path) -> str | None:
    """The hub model that a mirror was exported from, if the mirror declares no pooling itself."""
    name = str(settings(folder / "config.json").get("_name_or_path"))
    return name if _HUB_NAME.fullmatch(name) and not _declares_pooling(folder) else None


def _no_pooling_note(name: str) -> Path:
    """An empty file that records that the hub was asked, and has no pooling for this model."""
    from huggingface_hub import constants

    return Path(constants.HF_ASSETS_CACHE, "purport", "no-pooling", name)


def _from_hub(name: str) -> ModelPaths:
    """Another program may have cached the network without its pooling, so the hub is asked once."""
    cached = _cached(name)
    if cached and (_declares_pooling(cached.pooling) or _no_pooling_note(name).exists()):
        return cached
    try:
        return _fetch(name)
    except Exception:  # Being offline is an error of the hub's client, or of its HTTP library.
        if cached is None:
            raise
        return cached


def _cached(name: str) -> ModelPaths | None:
    """The model as the hub's cache holds it. Makes no request."""
    from huggingface_hub import try_to_load_from_cache

    def snapshot(model: str | None, file: str) -> Path | None:
        path = model and try_to_load_from_cache(model, file)
        return Path(path).parent if isinstance(path, str) else None

    folder = snapshot(name, "tokenizer.json")
    if not folder or not _networks_in(folder):
        return None
    pooling = snapshot(_original(folder), "modules.json") or folder
    return ModelPaths(folder, folder / _network(_networks_in(folder)), pooling)


def _fetch(name: str) -> ModelPaths:
    """Download a model. The network comes last, so that a broken download is never `_cached`."""
    from huggingface_hub import list_repo_files
    from huggingface_hub.errors import HfHubHTTPError

    files = list_repo_files(name)
    network = _network(files)
    small = [
        file for file in files if SETTINGS_FILES.fullmatch(file) or POOLING_FILES.fullmatch(file)
    ]
    if "tokenizer.json" not in small:
        raise FileNotFoundError("it has no tokenizer.json")
    folder = pooling = _download(name, small)
    if original := _original(folder):
        try:
            if described := list(filter(POOLING_FILES.fullmatch, list_repo_files(original))):
                pooling = _download(original, described)
        except HfHubHTTPError as error:
            # The name may be that of a folder on the exporter's machine, or of a private model.
            if error.response.status_code not in (401, 403, 404):
                raise
    # Weights past 2 GB lie beside the graph.
    for file in (f"{network}_data", network):
        if file in files:
            _download(name, [file])
    if not _declares_pooling(pooling):
        _no_pooling_note(name).parent.mkdir(parents=True, exist_ok=True)
        _no_pooling_note(name).touch()
    return ModelPaths(folder, folder / network, pooling)


def _download(name: str, files: list[str]) -> Path:
    """Fetch these files, with no progress bar, and give the folder that holds them."""
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils import tqdm

    class Silent(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"disable": True})

    return Path(snapshot_download(name, allow_patterns=files, tqdm_class=Silent))
