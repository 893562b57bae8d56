"""Every word of a role filter is read or refused, and only what is said to be so is found."""

import numpy as np
import pytest

import purport
from purport import InputError, statements
from purport.statements import RoleFilter


def found(texts, **roles):
    clauses = statements.joined(list(statements.read(texts)))
    return [texts[at] for at in np.flatnonzero(RoleFilter(**roles).matches(clauses))]


@pytest.mark.parametrize(
    ("roles", "meant", "other"),
    [
        ({"did": "never received"}, "I did not receive my card.", "I received a letter."),
        ({"did": "didn't receive"}, "I never received it.", "I received a letter."),
        ({"did": "didn’t receive"}, "I received no letter.", "I received a letter."),
        ({"did": "hasnt arrived"}, "It has not arrived.", "It has arrived."),
        ({"did": "no longer works"}, "It stopped working.", "It works."),
        ({"did": "stopped working"}, "It no longer works.", "It works."),
        ({"did": "is not working"}, "It doesn't work.", "It is working."),
        ({"did": "can't log in"}, "I am unable to log in.", "I can't log out."),
        ({"did": "won't start"}, "The car did not start.", "The car started."),
        ({"did": "unable to pay"}, "I could not pay.", "I paid."),
        ({"did": "not able to pay"}, "I could not pay.", "I paid."),
        ({"did": "not clean"}, "The room was not clean.", "The room was clean."),
        ({"what": "no refund"}, "I got no refund.", "I got a refund."),
        ({"what": "no refund"}, "Still no refund.", "Quick refund."),
        ({"who": "nobody"}, "No one answered.", "The bank never answered."),
        ({"who": "no one", "did": "answer"}, "Nobody answered.", "Someone answered."),
        ({"what": "nothing"}, "They did not send anything.", "They did not send the card."),
        ({"did": "turn off"}, "It turned the lights off.", "It turned the lights on."),
        ({"did": "still waiting"}, "I am still waiting.", "I waited."),
        ({"did": "got a refund"}, "I got a refund.", "They refunded the fee."),
        ({"did": "got charged"}, "They charged me.", "I got a card."),
        ({"did": "charged me"}, "They charged me.", "They charged him."),
        ({"did": "is down"}, "The site is down.", "The site is up."),
        ({"did": "was slow"}, "The service is slow.", "The service was quick."),
        ({"did": "make"}, "They made a mistake.", "They fixed a mistake."),
        ({"did": "steal or lose"}, "I lost it.", "I found it."),
        ({"what": "my card"}, "They blocked my card.", "They blocked his card."),
        ({"what": "iPhone 7"}, "I bought an iPhone 7.", "I bought an iPhone 8."),
        ({"who": "someone"}, "Someone used my card.", "I used my card."),
    ],
)
def test_each_word_counts(roles, meant, other):
    assert found([meant, other], **roles) == [meant]


def test_a_denial_belongs_to_its_own_alternative():
    texts = ["It never arrived.", "It arrived.", "They lost it."]
    assert found(texts, did="never arrived, lost") == [texts[0], texts[2]]


@pytest.mark.parametrize(
    ("roles", "message"),
    [
        ({"did": "never received", "denied": False}, "is a denial"),
        ({"who": "nobody", "denied": False}, "is a denial"),
        ({"did": "will close"}, "'will' tells what may be"),
        ({"did": "should not close"}, "'should' tells what may be"),
        ({"did": "never"}, "needs a verb"),
        ({"did": "close, off"}, "needs a verb"),
        ({"did": "never fails to answer"}, "one denial"),
        ({"what": "card, the"}, "needs a word"),
        ({"what": "no"}, "needs a word"),
    ],
)
def test_what_cannot_be_read_is_refused(roles, message):
    with pytest.raises(InputError, match=message):
        RoleFilter(**roles)


def test_only_what_is_said_to_be_so_is_listed():
    texts = [
        "The bank closed the account.",
        "The bank did not close the account.",
        "We want the bank to close the account.",
        "If the bank closes it, we lose our wages.",
        "Did the bank close the account?",
    ]
    collection = purport.cluster(texts, k=1, ids=range(len(texts)))

    def listed(**roles):
        return {(each.denied, *each.ids) for each in collection.statements(**roles)}

    assert listed(who="bank", did="close") == {(False, 0), (True, 1)}
    assert listed(did="never closed") == {(True, 1)}
    assert listed(did="want") == listed(did="want to close") == {(False, 2)}
