"""Why a model cannot be had, in words that every interface can show."""

from purport.errors import ModelError
from purport.settings import BUNDLED_ENCODER


class UnsuitableError(Exception):
    """A model that Purport cannot run. The message is a plain clause that says why."""


class DownloadError(Exception):
    """A request to the hub that failed. The message is a plain clause that says why."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(reason)
        self.detail = detail


def model_error(model: str, cause: Exception) -> ModelError:
    """The error for `model`, as a message names it. A library's own words go in the advice."""
    if isinstance(cause, DownloadError):
        problem, detail = f"Cannot download the encoder {model}: {cause}.", cause.detail
    elif isinstance(cause, UnsuitableError):
        problem, detail = f"Cannot use the encoder {model}: {cause}.", ""
    else:
        problem = f"Cannot use the encoder {model}: its files are damaged or cannot be run."
        detail = str(cause)
    advice = (
        f"Give `encoder=` the hub name or folder of a sentence model, or {BUNDLED_ENCODER}, which "
        "needs no download; or run with `encoder=None`."
    )
    detail = " ".join(detail.split()).rstrip(".")
    return ModelError(problem, f"({detail}.) {advice}" if detail else advice, "encoder")
