import zlib

import numpy as np
import pytest

# Model-written. The made-up products are related only in the glossary.
GLOSSARY = """term,synonyms,parent
Zorblax,ZB-9; the big zed,router
Quillon,,router
Vexmar,VXM,router
Plimsy,,printer
Drovani,,printer
Kestrix,,printer
router,,hardware
printer,,hardware
"""
PRODUCTS = {"router": ["Zorblax", "Quillon", "Vexmar"], "printer": ["Plimsy", "Drovani", "Kestrix"]}
FRAMES = [
    "My {} stopped yesterday",
    "Is the {} sold abroad?",
    "The shop replaced my {}",
    "A friend recommended the {}",
    "I dropped the {} on the stairs",
    "Our office bought a {}",
]


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PURPORT_CHECKPOINTS", str(tmp_path / "cache"))


@pytest.fixture
def glossary(tmp_path):
    (tmp_path / "glossary.csv").write_text(GLOSSARY)
    return tmp_path / "glossary.csv"


@pytest.fixture(scope="session")
def products():
    """Texts, and the parent of the product in each."""
    pairs = [(f.format(p), kind) for kind, own in PRODUCTS.items() for p in own for f in FRAMES]
    return [text for text, _ in pairs], [kind for _, kind in pairs]


class Hashing:
    """An encoder of the user's own: the sum of a random vector for each word."""

    def __init__(self, dimensions=24):
        self.dimensions = dimensions

    def encode(self, texts):
        def vector(word):
            return np.random.default_rng(zlib.crc32(word.encode())).normal(size=self.dimensions)

        return np.array([sum(map(vector, ["", *text.lower().split()])) for text in texts])


@pytest.fixture(scope="session")
def hashing():
    return Hashing
