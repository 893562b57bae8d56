import hashlib
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from purport import ModelError
from purport._runtime.arrays import segment_ids
from purport._runtime.parallel import one_core
from purport.roles import LABELLER, POS, label
from purport.roles.network import WEIGHTS, Network, load
from purport.roles.spans import PREDICATE
from purport.text import from_words, tokenize

TEXT = (
    "The bank said on Monday that it had raised its rates because prices were rising . "
    "My card was declined when I tried to pay , and nobody has called me back . "
    "Patients who received the drug recovered faster than those given a placebo ."
)


@pytest.fixture(scope="module")
def batch():
    """Sentences of many lengths, most of them broken, so that the network is often in doubt."""
    rng, words = np.random.default_rng(0), TEXT.split() * 2
    starts, lengths = rng.integers(0, 45, 1500), rng.integers(1, 30, 1500)
    return [
        [word for word in words[start : start + length] if rng.random() < 0.8] or ["go"]
        for start, length in zip(starts, lengths, strict=True)
    ]


def by_sentence(tokens, frames):
    """Each sentence's parts of speech and arguments, by position in the sentence."""
    bounds = tokens.sentences
    found = [[part.tolist()] for part in np.split(frames.pos, bounds[1:-1])]
    verbs = frames.predicate[segment_ids(frames.spans)]
    for verb, role, start, end in zip(verbs, frames.role, frames.start, frames.end, strict=True):
        at = np.searchsorted(bounds, verb, "right") - 1
        assert bounds[at] <= start < end <= bounds[at + 1]
        assert not start <= verb < end
        found[at].append((verb - bounds[at], role, start - bounds[at], end - bounds[at]))
    return found


def test_frames_do_not_depend_on_the_batch_or_the_cores(batch):
    tokens = from_words(batch)
    together = by_sentence(tokens, label(tokens))
    with one_core():
        turned = from_words(batch[::-1])
        assert by_sentence(turned, label(turned)) == together[::-1]
    for words, expected in zip(batch[:200], together, strict=False):
        alone = from_words([words])
        assert by_sentence(alone, label(alone)) == [expected]


def test_a_sentence_has_the_same_scores_to_the_bit_in_any_batch(batch):
    network, size = load(), 12
    alike = [words for words in batch if len(words) == size]

    def last_steps(sentences):
        """The states of the first sentence's words, and the scores one step from its verbs."""
        vectors = np.stack([network.vectors(words) for words in sentences], axis=1)
        kind, states, starts = network.encode(vectors)
        count, at = len(sentences), np.flatnonzero(kind == PREDICATE)
        room = np.minimum(size - 1 - at // count, 4)
        scores, rows = network.walk(1, states, starts, at, np.full_like(at, count), room)
        rows = rows[:, at % count == 0]
        return states[::count].tolist(), scores[rows[rows >= 0]].tolist()

    for shift in range(20):
        assert last_steps(alike[shift:]) == last_steps(alike[shift : shift + 1])


def test_only_the_chosen_sentences_are_labelled():
    tokens = tokenize([TEXT])
    whole = by_sentence(tokens, label(tokens))
    chosen = by_sentence(tokens, label(tokens, np.array([0, 2])))
    assert (chosen[0], chosen[2]) == (whole[0], whole[2])
    assert chosen[1] == [[POS.index("")] * len(whole[1][0])]


@pytest.mark.parametrize("texts", [[], [""], ["Blue skies"]])
def test_text_without_a_verb_has_no_frames(texts):
    frames = label(tokenize(texts))
    assert (len(frames.predicate), frames.spans.tolist(), len(frames.role)) == (0, [0], 0)


def test_parts_of_speech():
    frames = label(tokenize(["The old man has slowly opened the door."]))
    assert "".join(POS[pos] for pos in frames.pos) == "xanvrvxnx"


def test_the_id_is_that_of_the_weights():
    files = sorted(path for path in WEIGHTS.iterdir() if path.suffix in (".npy", ".onnx"))
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in files))
    assert digest.hexdigest()[:12] == LABELLER


def test_missing_weights_are_a_clear_error(tmp_path):
    with pytest.raises(ModelError, match="Reinstall"):
        Network(tmp_path)


def test_f1_on_the_development_set(public_data):
    command = [sys.executable, "-m", "benchmarks.roles", "accuracy", public_data]
    done = subprocess.run(
        command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=True
    )
    (row,) = (line for line in done.stdout.splitlines() if line.startswith("| all "))
    assert float(row.split("|")[-2]) > 80.5
