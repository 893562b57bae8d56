import shutil

import pytest

import purport
from purport import files

# Model-written: a subject that the example tickets never touch.
GARDEN = [
    "My tomato plants in the greenhouse have yellow leaves.",
    "How often should I water tomato seedlings in the garden?",
    "Slugs are eating the lettuce plants in my vegetable garden.",
    "Which compost is best for growing tomato plants in pots?",
    "The leaves of my rose bushes have black spots after the rain.",
    "When should I prune the rose bushes in my garden?",
    "Aphids are all over the leaves of my bean plants.",
    "My seedlings wilt although the soil in the garden is moist.",
    "Is it too late to plant tulip bulbs in this soil?",
    "What fertiliser helps vegetable plants grow in clay soil?",
    "Frost killed the seedlings in my greenhouse.",
    "Weeds keep growing between the plants in the flower garden.",
    "Should I mulch the soil around young tomato plants?",
    "The compost in my garden is too wet for the seedlings.",
]


@pytest.fixture(scope="session")
def garden():
    return GARDEN


@pytest.fixture(scope="session")
def source(tickets_file):
    return files.read([tickets_file], id="id")


@pytest.fixture(scope="session")
def master(source, tmp_path_factory):
    """The example tickets in enough clusters to have themes. Tests work on copies."""
    path = tmp_path_factory.mktemp("master") / "tickets.purport"
    collection = purport.cluster(source, k=13, encoder=None)
    collection.statements()  # Once, for every test that reads them.
    collection.save(path)
    return path


@pytest.fixture
def path(master, tmp_path):
    return shutil.copyfile(master, tmp_path / "tickets.purport")


@pytest.fixture
def collection(path):
    with purport.open(path) as opened:
        yield opened


@pytest.fixture(scope="session")
def state():
    """All that a user can see of a collection's documents and clusters."""

    def state(collection):
        return collection.ids, collection.clusters, collection.themes, collection.to_table()

    return state
