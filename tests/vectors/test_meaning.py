import numpy as np
import pytest
from scipy import sparse

from purport._runtime.arrays import unit
from purport._runtime.work import QUIET
from purport.concepts.analysis import analyse
from purport.language import ENGLISH
from purport.settings import Settings
from purport.vectors.default import meaning, views
from purport.vectors.default.passages import passages, spare_tokens
from purport.vectors.default.weighting import word_keys
from purport.vectors.projection import concept_embeddings


@pytest.fixture(scope="module")
def fitted(tickets):
    return meaning.fit(analyse(tickets[:100]), Settings(), QUIET)


def test_inflections_and_sure_synonyms_are_one_concept():
    for same in (["mouse", "mice"], ["bought", "buying"], ["automobile", "auto"]):
        assert len(set(word_keys(same, ENGLISH))) == 1
    assert len(set(word_keys(["bank", "depository", "slope"], ENGLISH))) == 3


def test_the_space_places_its_own_corpus_where_the_fit_did(fitted, tickets):
    space, embedding = fitted
    again = space.embed(analyse(tickets[40:60])).vectors
    assert np.einsum("ij,ij->i", again, embedding.vectors[40:60]).min() > 0.99


def test_a_vector_does_not_depend_on_its_batch(fitted, tickets):
    space, new = fitted[0], [*tickets[-5:], "Who are you?", "привет мир"]
    alone = [space.embed(analyse([text])).vectors[0] for text in new]
    assert (space.embed(analyse(new)).vectors == alone).all()


def test_credit_adds_up_to_the_similarity(fitted):
    space, embedding = fitted
    credit = space.credit(embedding, 3, embedding.vectors[5])
    assert sum(credit.views.values()) == pytest.approx(embedding.vectors[3] @ embedding.vectors[5])
    in_words = credit.views["concepts"] + credit.views["word vectors"]
    assert credit.concepts.sum() == pytest.approx(in_words, abs=1e-5)


def test_texts_of_stop_words_alone_are_told_apart_by_the_encoder(fitted):
    texts = ["Who are you?", "And who might you be?", "How much is it?"]
    who, alike, other = fitted[0].embed(analyse(texts)).vectors
    assert who @ alike > who @ other


def test_a_rare_concept_points_to_the_documents_that_hold_it():
    documents = np.repeat(np.eye(3, dtype=np.float32), 20, axis=0) - 1 / 3
    weights = np.hstack([np.repeat(np.eye(3), 20, axis=0), np.zeros((60, 1))])
    weights[[21, 22], 3] = 0.5
    *themes, rare = unit(concept_embeddings(sparse.csr_array(weights), documents))
    assert (themes @ rare).round(2).tolist() == [-0.5, 1, -0.5]


@pytest.mark.parametrize(
    ("text", "budget", "passage"),
    [
        ("The bank raised its rates by 2% last week.", 6, "bank raised its rates by"),
        ("The bank raised its rates by 2% last week.", 20, None),
        ("Totals: 10, 20, 30, 40, 50, 60.", 6, None),
    ],
)
def test_only_a_passage_over_its_budget_loses_its_asides(text, budget, passage):
    analysis = analyse([text])
    analysis, sentences = analysis.with_roles(~analysis.labelled, QUIET), np.arange(1)
    spare = spare_tokens(analysis, sentences, budget)
    none = np.zeros(len(analysis.words.form), bool)
    assert passages(analysis, sentences, none, spare) == [passage or text]


def test_the_encoder_passes_over_long_texts_only_where_subjects_lie_far_apart(tickets, monkeypatch):
    monkeypatch.setattr(views, "PROBED_PASSAGES", 20)
    monkeypatch.setattr(views, "FEWEST_LONG_TEXTS", 20)
    monkeypatch.setattr(views, "CLOSENESS", (0.25, 0.35))  # Made-up texts are all rather alike.
    read, encode = [], views.encode
    monkeypatch.setattr(
        views, "encode", lambda texts, *rest: read.append(len(texts)) or encode(texts, *rest)
    )
    subjects = """volcano violin mortgage cricket asthma senate algebra bakery glacier poetry
    router wedding tractor museum oxygen lawsuit penguin chess subway denim""".split()
    far = [" ".join([f"{each.title()} {each}s."] * 50) for each in subjects]
    space, embedding = meaning.fit(analyse([*far, "volcanoes erupt"]), Settings(), QUIET)
    assert read == [1]
    assert (space.embed(analyse(far[:1])).vectors == embedding.vectors[:1]).all()
    query = space.embed(analyse(["a flightless bird of Antarctica"])).vectors[0]
    assert subjects[(embedding.vectors[:, -256:] @ query[-256:]).argmax()] == "penguin"

    close = [" ".join([f"The parcel with my {each} book is late."] * 15) for each in subjects]
    meaning.fit(analyse(close), Settings(), QUIET)
    assert read[-1] == len(close)
