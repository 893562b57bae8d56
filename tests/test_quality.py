"""Floors on the default method's scores, a little under what it reaches."""

import gzip
import json
from itertools import islice

import numpy as np
import pytest
from sklearn.metrics import adjusted_mutual_info_score

import purport

# Model-labelled: the subject of each of the example's first 90 tickets, as an index in SUBJECTS.
LABELLED = (
    "430235540011557461121855751427143002966735815387242403321051021540335487320172427860233685"
)
SUBJECTS = [
    "delivery",
    "payment",
    "login",
    "refund",
    "app crash",
    "damaged item",
    "discount code",
    "subscription",
    "wrong size",
    "marketing email",
]


def test_the_example_is_clustered_by_subject(tickets):
    collection = purport.cluster(tickets)
    assert 9 <= len(collection.clusters) <= 12
    assert adjusted_mutual_info_score(list(LABELLED), collection.labels[: len(LABELLED)]) > 0.92


def test_the_example_is_classified_by_names(tickets):
    found = purport.classify(tickets, SUBJECTS)[: len(LABELLED)]
    assert np.mean(np.equal(found, [SUBJECTS[int(at)] for at in LABELLED])) > 0.9


@pytest.mark.parametrize(
    ("name", "count", "floor"),
    [("agnews", 600, 0.54), ("banking77", 1000, 0.68), ("stackoverflow", 1000, 0.73)],
)
def test_samples_of_the_suite_with_k_chosen(public_data, name, count, floor):
    with gzip.open(public_data / "suite" / f"{name}.jsonl.gz") as file:
        rows = list(map(json.loads, islice(file, count)))
    labels = purport.cluster([row["text"] for row in rows]).labels
    assert adjusted_mutual_info_score([row["label"] for row in rows], labels) > floor
