"""Choose the words that the student knows, and take their meaning from the teacher."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from purport.roles.features import describe
from purport.text import Tokens
from training.roles.schedule import on_device
from training.roles.teacher import Teacher

WORDS = 60_000  # at a byte for each dimension, most of the shipped weights


@dataclass(frozen=True)
class Vocabulary:
    keys: Tensor  # the bits of each word's unsigned key, in order of that key
    counts: Tensor  # in the training text
    meanings: Tensor  # the mean of the teacher's vectors for the word's pieces


@torch.no_grad()
def choose(teacher: Teacher, tokens: Tokens) -> Vocabulary:
    """The commonest words of the text, and those that the teacher has a whole piece for."""
    pieces = teacher.tokenizer.convert_ids_to_tokens(list(range(len(teacher.tokenizer))))
    whole = [p[1:] for p in pieces if p[0] == "Ġ" and p[1:].isascii() and p[1:].isalpha()]
    forms = tokens.forms + whole
    counts = np.bincount(tokens.form, minlength=len(forms))
    order = np.argsort(-counts, kind="stable")
    keys, first, word = np.unique(describe(forms)[0][order], return_index=True, return_inverse=True)
    totals = np.bincount(word, counts[order])
    worth = totals * [1 if forms[form].isalpha() else 0.2 for form in order[first]]
    worth[word[order >= len(tokens.forms)]] += 10
    chosen = np.sort(np.argsort(-worth, kind="stable")[:WORDS])

    ids = on_device(teacher.pieces([forms[form] for form in order[first[chosen]]]))
    real = (ids >= 0)[..., None]
    meanings = (teacher.body.get_input_embeddings().weight[ids].float() * real).sum(1) / real.sum(1)
    meanings = torch.nn.functional.layer_norm(meanings - meanings.mean(0), meanings.shape[1:])
    return Vocabulary(on_device(keys[chosen].view(np.int64)), on_device(totals[chosen]), meanings)
