"""The semantic role labeller: who did what to whom, for each verb of a sentence."""

from purport.roles.annotate import Argument, Frame, Sentence, label_roles
from purport.roles.frames import POS, ROLES, Frames
from purport.roles.labeller import LABELLER, label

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
