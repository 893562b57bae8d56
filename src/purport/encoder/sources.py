"""Find a model's files: in the package, in a folder, or on the Hugging Face hub."""

import json
import re
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from purport._runtime.progress import DOWNLOADING, Progress, silent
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

    folder: Path
    network: Path
    # The folder that says how pieces are pooled. A mirror leaves that with the model it copies.
    pooling: Path

    def traits(self) -> Traits:
        return Traits(**settings(self.folder / "config.json").get("purport", {}))


def unusable(name: str, cause: object) -> ModelError:
    """The error for an encoder that cannot be had."""
    reason = " ".join(str(cause).split()).rstrip(".")
    which = f" ({PINNED[name][0]}), for text that is not English" if name in PINNED else ""
    return ModelError(
        f"Cannot use the encoder {name!r}{which}: {reason}. Give --encoder the hub name or folder "
        f"of a sentence model, or {BUNDLED}, which needs no download; or run with --encoder none "
        "(in Python, encoder=None)."
    )


def settings(path: Path) -> Any:
    """What a model's JSON file holds: nothing, if there is no such file."""
    return json.loads(path.read_bytes()) if path.is_file() else {}


def locate(name: str, progress: Progress = silent) -> ModelPaths:
    """The files of the bundled model, a folder or a hub model, fetched if they are not cached."""
    if name == BUNDLED or Path(name).is_absolute():
        folder = BUNDLED_FOLDER if name == BUNDLED else Path(name)
        if folder.is_dir():
            found = ModelPaths(folder, folder / _network(_networks_in(folder)), folder)
            return _runnable(found, progress)
    elif name in PINNED or _HUB_NAME.fullmatch(name):
        model, revision = PINNED.get(name) or (name, None)
        return _runnable(_from_hub(model, revision, progress), progress)
    raise FileNotFoundError("it is neither a folder nor a hub name such as owner/model")


def _runnable(found: ModelPaths, progress: Progress) -> ModelPaths:
    """With an ONNX network in place of bare weights."""
    if found.network.name != WEIGHTS:
        return found
    from purport.encoder.conversion import converted

    config = settings(found.folder / "config.json")
    begin = partial(progress, "Preparing the encoder, once", 0, 1)
    return replace(found, network=converted(found.network, config, _assets("networks"), begin))


def _networks_in(folder: Path) -> list[str]:
    return [file for file in (*NETWORKS, WEIGHTS) if (folder / file).is_file()]


def _network(files: list[str]) -> str:
    for file in (*NETWORKS, WEIGHTS):
        if file in files:
            return file
    raise FileNotFoundError(f"it holds none of {', '.join(NETWORKS)} and {WEIGHTS}")


def _declares_pooling(folder: Path) -> bool:
    return (folder / "1_Pooling" / "config.json").is_file()


def _original(folder: Path) -> str | None:
    """The hub model that a mirror was exported from, if the mirror declares no pooling itself."""
    name = str(settings(folder / "config.json").get("_name_or_path"))
    return name if _HUB_NAME.fullmatch(name) and not _declares_pooling(folder) else None


def _assets(kind: str) -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_ASSETS_CACHE, "purport", kind)


def _no_pooling_note(name: str) -> Path:
    """An empty file that records that the hub was asked, and has no pooling for this model."""
    return _assets("no-pooling") / name


def _from_hub(name: str, revision: str | None, progress: Progress) -> ModelPaths:
    """Another program may have cached the network without its pooling, so the hub is asked once."""
    cached = _cached(name, revision)
    if cached and (_declares_pooling(cached.pooling) or _no_pooling_note(name).exists()):
        return cached
    try:
        return _fetch(name, revision, progress)
    except Exception:  # Being offline is an error of the hub's client, or of its HTTP library.
        if cached is None:
            raise
        return cached


def _cached(name: str, revision: str | None) -> ModelPaths | None:
    """The model as the hub's cache holds it. Makes no request."""
    from huggingface_hub import try_to_load_from_cache

    def snapshot(model: str | None, file: str, revision: str | None = None) -> Path | None:
        path = model and try_to_load_from_cache(model, file, revision=revision)
        return Path(path).parent if isinstance(path, str) else None

    folder = snapshot(name, "tokenizer.json", revision)
    if not folder or not (networks := _offered(_networks_in(folder), revision)):
        return None
    pooling = snapshot(_original(folder), "modules.json") or folder
    return ModelPaths(folder, folder / _network(networks), pooling)


def _offered(files: list[str], revision: str | None) -> list[str]:
    return [file for file in files if not (revision and file in NETWORKS)]


def _fetch(name: str, revision: str | None, progress: Progress) -> ModelPaths:
    """Download a model. The network comes last, so that a broken download is never `_cached`."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url, list_repo_files
    from huggingface_hub.errors import HfHubHTTPError

    files = _offered(list_repo_files(name, revision=revision), revision)
    network = _network(files)
    small = [
        file for file in files if SETTINGS_FILES.fullmatch(file) or POOLING_FILES.fullmatch(file)
    ]
    if "tokenizer.json" not in small:
        raise FileNotFoundError("it has no tokenizer.json")
    folder = pooling = _download(name, small, revision)
    if network == WEIGHTS:
        from purport.encoder.conversion import check

        check(settings(folder / "config.json"))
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
            size = get_hf_file_metadata(hf_hub_url(name, file, revision=revision)).size or 0
            progress(f"{DOWNLOADING} {name} ({size / 1e6:,.0f} MB), once", 0, 1)
            _download(name, [file], revision)
    if not _declares_pooling(pooling):
        _no_pooling_note(name).parent.mkdir(parents=True, exist_ok=True)
        _no_pooling_note(name).touch()
    return ModelPaths(folder, folder / network, pooling)


def _download(name: str, files: list[str], revision: str | None = None) -> Path:
    """Fetch these files, with no progress bar, and give the folder that holds them."""
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils import tqdm

    class Silent(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"disable": True})

    return Path(snapshot_download(name, revision=revision, allow_patterns=files, tqdm_class=Silent))
