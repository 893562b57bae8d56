"""Judge cluster names with an encoder that Purport does not use. Runs in the peers' environment."""

import json
import sys
from functools import cache
from pathlib import Path

import numpy as np
from sentence_transformers import SentenceTransformer

JUDGE = "intfloat/e5-small-v2"
# The first documents of each shuffled set, and the word pieces read of each.
DOCUMENTS = 400
PIECES = 128


def main(request, answer):
    model = SentenceTransformer(JUDGE)
    model.max_seq_length = PIECES

    @cache
    def encode(kind, texts):
        return model.encode([f"{kind}: {text}" for text in texts], normalize_embeddings=True)

    def share(result):
        """Among the documents that have a cluster: outliers count neither way."""
        documents = encode("passage", tuple(result["texts"][:DOCUMENTS]))
        similarity = documents @ encode("query", tuple(result["names"].values())).T
        nearest = np.array(list(map(int, result["names"])))[similarity.argmax(axis=1)]
        labels = np.array(result["labels"][:DOCUMENTS])
        return float(np.mean((nearest == labels)[labels >= 0]))

    found = json.loads(Path(request).read_text())
    Path(answer).write_text(json.dumps({key: list(map(share, found[key])) for key in found}))


if __name__ == "__main__":
    main(*sys.argv[1:])
