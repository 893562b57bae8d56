"""The semantic role labeller: who did what to whom, for each verb of a sentence."""

from purport.roles.frames import POS, ROLES, Frames
from purport.roles.labeller import LABELLER, label
from purport.roles.sentences import Argument, Frame, Sentence, label_roles

__all__ = [
    "LABELLER",
    "POS",
    "ROLES",
    "Argument",
    "Frame",
    "Frames",
    "Sentence",
    "label",
    "label_roles",
]
