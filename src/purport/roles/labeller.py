"""Find the frames of tokenised sentences."""

from purport.arrays import Ints
from purport.errors import ModelError
from purport.roles.frames import Frames
from purport.text import Tokens

LABELLER = "untrained"


def label(tokens: Tokens, sentences: Ints | None = None) -> Frames:
    """The frames of these sentences (sorted indices), or of all."""
    raise ModelError("The role labeller's weights are not trained yet.")
