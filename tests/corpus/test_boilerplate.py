import numpy as np

from purport.concepts.analysis import analyse
from purport.corpus.boilerplate import find_boilerplate


def kept(texts):
    """Each text's content words, less its boilerplate."""
    words = analyse(texts).words
    own = ~find_boilerplate(words).covers(words)
    forms = np.array(words.forms)[words.form]
    return [forms[own & (words.document == at)].tolist() for at in range(len(texts))]


def test_a_footer_goes_although_its_numbers_vary_and_it_is_glued_on(tickets):
    footer = "ref {} automatically generated dispatch, kindly retain correspondence thread"
    framed = [f"{text} {footer.format(at * 7)}" for at, text in enumerate(tickets[:40])]
    assert kept(framed) == kept(tickets[:40])


def test_a_short_signature_goes(tickets):
    signed = [f"{text}\n\nSent from my Fairphone" for text in tickets[:8]]
    assert kept(signed + tickets[8:90]) == kept(tickets[:90])


def test_a_form_letter_with_nothing_else_is_kept_whole(tickets):
    letters = [f"Invoice {at} is overdue, kindly settle the balance promptly." for at in range(9)]
    assert kept(letters + tickets[:9])[0] == kept(letters[:1])[0]


def test_tables_of_figures_are_no_boilerplate():
    rows = [f"Firm{at}: net {at} cents vs {at + 2} cents, 9 mths {at}" for at in range(20)]
    assert {"net", "cents"} <= set(kept(rows)[0])
