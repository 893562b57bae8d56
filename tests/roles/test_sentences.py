import pytest
from hypothesis import given
from hypothesis import strategies as st

from purport import InputError, label_roles


def structures(text):
    return [
        (frame.root, [(arg.role, arg.text) for arg in frame.args])
        for sentence in label_roles(text)
        for frame in sentence.frames
    ]


def test_a_frame_has_positions_offsets_and_a_root():
    text = "Hello.  The  bank has raised\nits rates."
    sentence = label_roles(text)[1]
    (frame,) = sentence.frames
    assert sentence.words == ["The", "bank", "has", "raised", "its", "rates", "."]
    assert text[sentence.char_start : sentence.char_end] == text[8:]
    assert (frame.predicate, frame.root) == (3, "raise")
    assert text[frame.char_start : frame.char_end] == "raised"
    assert frame.args == [("ARG0", 0, 2), ("ARG1", 4, 6)]
    role, start, end = first = frame.args[0]
    assert (role, start, end) == (first.role, first.start, first.end)
    assert first.text == text[first.char_start : first.char_end] == "The  bank"


@pytest.mark.parametrize("case", [str, str.lower, str.upper, str.title])
@pytest.mark.parametrize("stop", [".", "", " 🙁"])
def test_case_and_stops_do_not_matter(case, stop):
    ((root, args),) = structures(case("The company sold its shares on Monday") + stop)
    assert root == "sell"
    assert [(role, text.lower().removesuffix(stop)) for role, text in args] == [
        ("ARG0", "the company"),
        ("ARG1", "its shares"),
        ("ARGM-TMP", "on monday"),
    ]


def test_passives_modals_and_short_forms():
    assert structures("The window was broken by a boy. They won’t pay us. It’s late.") == [
        ("break", [("ARG1", "The window"), ("ARG0", "by a boy")]),
        ("pay", [("ARG0", "They"), ("ARGM-MOD", "wo"), ("ARGM-NEG", "n’t"), ("ARG2", "us")]),
        ("be", [("ARG1", "It"), ("ARG2", "late")]),
    ]


def test_given_words_keep_their_sentences():
    words = ["She", "left", "New York"]
    found = label_roles([[], words, [], [""]])
    assert [sentence.words for sentence in found] == [[], words, [], [""]]
    assert found[1].frames[0].args == [("ARG0", 0, 1), ("ARG1", 2, 3)]
    assert label_roles(["She", "left"]) == label_roles([["She", "left"]])
    assert label_roles([]) == label_roles(" ") == []


def test_a_sentence_of_5000_words_is_labelled_to_its_end():
    (sentence,) = label_roles("and the farmer sold corn " * 1000)
    assert len(sentence.words) == 5000
    assert len(sentence.frames) > 950
    assert sentence.frames[-1].predicate == 4998


@pytest.mark.parametrize(
    "given", [None, 3, b"bytes", [1], [["a", None]], ["a", ["b"]], ["One text.", "And another."]]
)
def test_other_input_is_refused(given):
    with pytest.raises(InputError, match="list of words"):
        label_roles(given)


@given(st.lists(st.text(max_size=5) | st.sampled_from(["we", "sold", "it", "\ud800", "\n", "."])))
def test_any_text_gives_spans_in_order_and_at_their_offsets(pieces):
    text = " ".join(pieces)
    for sentence in label_roles(text):
        for frame in sentence.frames:
            edges = [edge for _, start, end in frame.args for edge in (start, end)]
            assert edges == sorted(edges)
            assert max([frame.predicate + 1, *edges]) <= len(sentence.words)
            assert all(arg.text == text[arg.char_start : arg.char_end] for arg in frame.args)
