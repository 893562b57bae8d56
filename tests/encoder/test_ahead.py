"""Reading ahead saves the encoder work, and changes no vector."""

import threading

from purport import encoder
from purport._runtime.parallel import one_core
from purport.encoder import ahead
from purport.encoder.model import OnnxEncoder


def test_texts_read_ahead_are_not_read_again_and_get_the_same_vectors(monkeypatch):
    texts = [f"Parcel {number} is {'very ' * number}late" for number in range(8)]
    model, run, read = encoder.load(encoder.DEFAULT), OnnxEncoder._run, []
    expected = model.encode([*texts, "A new text"], ahead.PIECES)
    second_block = threading.Event()

    def counted(self, ids):
        read.append((threading.current_thread() is threading.main_thread(), len(ids)))
        if len(read) > 4:
            second_block.set()
        return run(self, ids)

    monkeypatch.setattr(OnnxEncoder, "_run", counted)
    monkeypatch.setattr(ahead, "cores", lambda: 2)
    monkeypatch.setattr(ahead, "BLOCK_TEXTS", 4)
    with ahead.reading_ahead([None, *texts]), one_core():
        assert second_block.wait(60)
        assert (model.encode([*texts, "A new text"], ahead.PIECES) == expected).all()
    assert 1 <= sum(count for here, count in read if here) <= 5
