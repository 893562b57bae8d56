import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import purport
from purport.encoder.sources import BUNDLED_FOLDER

# Model-written.
CARS = [
    "Jaguar cars: new sedan and coupe models at your dealer.",
    "Used Jaguar cars for sale, with dealer prices and engine specs.",
    "Jaguar XK coupe review: a quick car with a V8 engine.",
    "Parts and engine repair for classic Jaguar cars.",
    "Jaguar dealer offers on the luxury sedan.",
    "Test drive: the Jaguar F-Type sports car and its engine.",
    "Lease a luxury Jaguar car from a dealer near you.",
]
CATS = [
    "The jaguar is the largest wild cat of the American rainforest.",
    "Jaguars hunt prey such as deer in their rainforest habitat.",
    "Saving the jaguar, an endangered big cat, and its habitat.",
    "Jaguar facts: habitat, prey and cubs of this wild animal.",
    "How a jaguar differs from a leopard, another spotted wild cat.",
]
GAMES = [
    "Atari Jaguar, the 64-bit video game console.",
    "A list of games for the Atari Jaguar console.",
    "Atari Jaguar emulator: play the video games of the console.",
    "Cartridges and controllers for Atari Jaguar games.",
]
PAGE = CARS + CATS + GAMES


@pytest.mark.parametrize("options", [{}, {"encoder": None}, {"encoder": BUNDLED_FOLDER}])
def test_results_are_grouped_by_sense_with_the_most_useful_first(options):
    groups = purport.group_results(PAGE, "Jaguar", **options)
    assert [[PAGE[at] for at in group.members] for group in groups] == [CARS, CATS, GAMES]
    assert 1 >= groups[0].score > groups[1].score > groups[2].score > 0
    assert not any("jaguar" in " ".join([g.name, *g.concepts]).lower() for g in groups)
    assert len({group.name for group in groups}) == 3


@pytest.mark.parametrize("hint", [None, "panthera"])
def test_words_that_nearly_every_result_holds_are_the_query(hint):
    page = [*PAGE, "A quick luxury sedan from a car dealer."]
    assert purport.group_results(page, hint) == purport.group_results(page, "jaguar")


@pytest.mark.parametrize("query", [None, "jaguar"])
def test_the_word_of_a_dominant_sense_is_not_the_query(query):
    page = [f"{text} Car offer {at}." for at, text in enumerate(CARS)] + CATS[:2]
    first = purport.group_results(page, query, k=2)[0]
    assert first.members == tuple(range(len(CARS)))
    assert "car" in " ".join(first.concepts).lower()


def test_a_footer_that_lists_the_subjects_does_not_make_them_the_query():
    page = [f"{text}\n\nAll about cars, cats, games and consoles on one portal." for text in PAGE]
    groups = purport.group_results(page)
    assert [[PAGE[at] for at in group.members] for group in groups] == [CARS, CATS, GAMES]
    assert "car" in groups[0].name.lower()


@pytest.mark.parametrize("count", [1, 2, 9])
def test_results_that_all_say_the_same_keep_their_words(count):
    groups = purport.group_results([f"Parcel lost {at}" for at in range(count)])
    assert "parcel" in groups[0].name.lower()


ONLY_QUERY = ["Love it!", "love it", "LOVE, love, love", "We love this.", "Loved them", "Love it!"]
DENIALS = ["I do not love it", "Don't love it."]
SOUND = ["Love the sound quality", "I love its sound and its bass", "Love the clear sound"]
ALARM = ["Love the alarm clock", "I love the morning alarm", "Love waking to its alarm"]


@pytest.mark.parametrize("options", [{}, {"k": 4}, {"query": None}, {"encoder": BUNDLED_FOLDER}])
def test_results_that_say_only_the_query_are_one_group_with_its_name(options):
    page = ONLY_QUERY + DENIALS + SOUND + ALARM
    groups = purport.group_results(page, **{"query": "love"} | options)
    found = {tuple(page[at] for at in group.members): group.name.lower() for group in groups}
    assert set(found) == set(map(tuple, [ONLY_QUERY, DENIALS, SOUND, ALARM]))
    assert found[tuple(ONLY_QUERY)] == groups[0].name.lower() == "love"
    assert found[tuple(DENIALS)].endswith(("not love", "n't love"))


@pytest.mark.parametrize("k", range(1, 7))
def test_results_without_words_of_their_own_count_toward_k(k):
    bare = [*ONLY_QUERY, *DENIALS, "?", "It is."]
    assert len(purport.group_results(bare + SOUND + ALARM, "love", k=k)) == k
    assert len(purport.group_results(bare, "love", k=k)) == min(k, 3)


def test_the_bundled_encoder_is_the_same_by_name_and_by_folder(tickets):
    page = tickets[:60]
    assert purport.group_results(page, encoder=BUNDLED_FOLDER) == purport.group_results(page)


@pytest.mark.parametrize("most", [1000, 0], ids=["word vectors", "encoder"])
@pytest.mark.parametrize("k", [None, 4])
def test_ignored_words_decide_nothing(tickets, monkeypatch, most, k):
    def grouped(page):
        groups = purport.group_results(page, k=k, stop_words=["zebra", "violin"])
        return [(group.members, pytest.approx(group.score)) for group in groups]

    monkeypatch.setattr("purport.search.groups.MOST_RESULTS", most)
    page = [*tickets[:40], *tickets[:6]]
    words = random.Random(0).choices([" zebras ", " violin ", " "], k=len(page))
    marked = [text.replace(" ", word, 1) for text, word in zip(page, words, strict=True)]
    assert grouped(marked) == grouped(page)


def test_the_order_of_the_results_changes_no_group():
    def grouped(page):
        groups = purport.group_results(page, "jaguar", encoder=None)
        return {(group.name, frozenset(page[at] for at in group.members)) for group in groups}

    assert grouped(PAGE) == grouped(PAGE[::-1])


def test_results_that_share_no_word_are_grouped_by_meaning():
    food = ["Roasted chicken recipe", "Baking bread at home", "Cooking pasta with tomato sauce"]
    sport = ["Goalkeeper saves a penalty", "Football league results", "Soccer striker scores"]
    groups = purport.group_results(food + sport)
    assert sorted(group.members for group in groups) == [(0, 1, 2), (3, 4, 5)]


def test_results_in_another_script_are_grouped_by_their_words():
    cars = ["Ягуар: новый автомобиль", "Купить автомобиль ягуар", "Ягуар, быстрый автомобиль"]
    cats = ["Ягуар: дикая кошка", "Большая кошка ягуар", "Ягуар, пятнистая кошка"]
    groups = purport.group_results(cars + cats, "ягуар")
    assert sorted(group.members for group in groups) == [(0, 1, 2), (3, 4, 5)]


def test_an_encoder_that_is_named_is_used(tmp_path):
    with pytest.raises(purport.ModelError):
        purport.group_results(PAGE, encoder=tmp_path)


def test_stop_words_name_no_group():
    groups = purport.group_results(PAGE, "jaguar", encoder=None, stop_words=["Atari", "car"])
    words = {word for group in groups for word in group.name.lower().split()}
    assert not words & {"atari", "car", "cars"}


@pytest.mark.parametrize(("k", "expected"), [(1, 1), (5, 5), (99, len(PAGE))])
def test_k_sets_the_number_of_groups(k, expected):
    assert len(purport.group_results(PAGE, k=k, encoder=None)) == expected
    assert len(purport.group_results(PAGE[:2], k=k, encoder=None)) == min(k, 2)


@given(
    st.lists(st.none() | st.sampled_from([*PAGE, "jaguar", "", "?"]) | st.text(max_size=12)),
    st.none() | st.just("jaguar") | st.text(max_size=8),
)
def test_each_result_with_text_is_in_one_group(texts, query):
    groups = purport.group_results(texts, query, encoder=None)
    group_of = {at: group.name for group in groups for at in group.members}
    members = sorted(at for group in groups for at in group.members)
    assert members == [at for at, text in enumerate(texts) if text and text.strip()]
    assert all(group_of[at] == group_of[texts.index(texts[at])] for at in members)


@pytest.mark.parametrize("count", [1000, 1001])
def test_a_thousand_results_or_more(tickets, count):
    texts = [f"{text} Ticket {at}." for at, text in enumerate((tickets * 4)[:count])]
    groups = purport.group_results(texts, "ticket", encoder=None)
    assert sum(len(group.members) for group in groups) == count
    assert len({group.name for group in groups}) == len(groups) >= 5


@pytest.mark.parametrize(
    "options", [{"texts": "one"}, {"texts": [3]}, {"query": 3}, {"k": 0}, {"k": "2"}]
)
def test_bad_arguments_are_refused(options):
    with pytest.raises(purport.InputError):
        purport.group_results(**{"texts": PAGE, "encoder": None} | options)
