import pytest

from purport.concepts.ignored import without_ignored
from purport.language import ENGLISH


@pytest.mark.parametrize(
    ("text", "ignored", "left"),
    [
        ("Refunds are not refunded", ["refund"], "are not"),
        ("ACME’s card is Acme-branded", ["Acme"], "card is -branded"),
        ("One of Bank of America", ["Bank of America"], "One of of"),
        ("Please pay us in the US", ["please"], "pay us in the US"),
        ("今天足球比赛开始", ["足球"], "今天比赛开始"),
        ("Nothing  to take", [], "Nothing  to take"),
    ],
)
def test_ignored_words_leave_running_text(text, ignored, left):
    assert without_ignored([text], ignored, ENGLISH) == [left]
