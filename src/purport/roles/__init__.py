"""The semantic role labeller: who did what to whom, for each verb of a sentence."""

from purport.roles.frames import POS, ROLES, Frames
from purport.roles.labeller import LABELLER, label

__all__ = ["LABELLER", "POS", "ROLES", "Frames", "label"]
