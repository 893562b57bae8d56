import random
import time

import pytest

from purport.text import blank_addresses, source_spans, unwrap

SAID = "My card hasn't arrived, so where is it?"
OLD = "Your refund was paid."

WRAPPED = [
    '<div dir="ltr"><p>X</p><br></div>',
    "<p>My card hasn&#x27;t <b>arri</b>ved,&nbsp;so where is it?&nbsp;<o:p></o:p></p>",
    "My card hasn&amp;#39;t arrived, so where is it?",
    "&lt;p&gt;X&lt;/p&gt;",
    "<p>X",
    "<html><head><title>Mail</title><style>p {color: red}</style></head><body>X</body></html>",
    '<span style="display:none">Sale</span><p>X</p><!-- end --><script>a = "<b>"</script>',
    "<div>X</div><div>On 3 Mar 2025 at 10:54, A &lt;a@example.com&gt; wrote:</div>"
    "<blockquote>OLD<br>OLD</blockquote>",
    "Hello team,\n\nX\n\nBest,\nDental surgeon | Example Clinic",
    "hi john,\nX\nthx\nbob",
    "Hi there! X Cheers, Jo",
    "Dear Sir or Madam,\n\nI hope you are well.\nX\n\nYours faithfully,\nJane Doe",
    "X\n\n-- \nJane Doe\nLife is what you make it.",
    "X\n\nJane Doe\nNurse, Example Hospital",
    "X\n- Jane",
    "X Sent from my iPhone",
    "X\n\nThis email is confidential and meant for its addressee.",
    "Sehr geehrte Damen und Herren,\n\nX\n\nMit freundlichen Grüßen\nErika Mustermann\n\n"
    "Von: A\nGesendet: Montag\nBetreff: Karte\n\nOLD",
    "Bonjour,\nX\nCordialement,\nJean\n\nLe 3 mars 2025 à 10:54, A a écrit :\n> OLD",
    "Hola, buenos días:\nX\nUn saludo,\nAna\nEnviado desde mi iPhone",
    "X\n\nOn Tue, Mar 4, 2025 at 9:12 AM Support <\nhelp@example.com> wrote:\n\n> OLD\n>> OLD",
    "X On Mon, 3 Mar 2025 at 10:54, Support wrote: > OLD",
    "Support wrote:\n> OLD\n\nX",
    "X\n\n> OLD\n\nThanks,\nJo",
    "X\n\n> 5 days ago\n> OLD",
    "X\n\n-----Original Message-----\nFrom: Support\nSent: Monday\nSubject: Refund\n\nOLD",
    "X\n______________\nFrom: Support\nDate: Monday\nSubject: Refund\n\nOLD",
    "@ExampleHelp @115712 X https://t.co/a1B2c3",
    "X cc @example bit.ly/a1B2c3",
    # A message that is only a forward or a quote is still read.
    "> X",
    "-----Original Message-----\nFrom: Jo\nSent: Monday\nSubject: Hi\n\nX",
    "FYI\n\n----- Forwarded message -----\nFrom: Jo <jo@example.com>\nSubject: Help\n\nHi,\nX\n"
    "Thanks,\nJo\n\nOn 3 Mar 2025 at 10:54, Support wrote:\n> OLD",
    "Any update on this?\n\nOn 3 Mar 2025 at 10:54, Jo wrote:\n> X\n> > OLD",
]
PLAIN = [
    "Is List<String> the same as <div> when a > b && c < d?",
    "Why does <br> break my <div></div>?",
    "What does &nbsp; mean?",
    "ALLWASTE <ALWS> TO ACQUIRE <B> SHARES",
    "Hello World in Haskell",
    "Best way to sort a list",
    "Using @Autowired with the @Transactional annotation",
    "I get this error:\n> no such table",
    "It fails.\n>>> import purport",
    "I paid. On 3 May the bank wrote: we will refund you. It never did.",
    "It works now.\n\nThanks!\nBut my PIN is still blocked.",
    "The money was sent from my iPhone but never came.",
    "Bad app. Thanks. Refund needed urgently.",
    "Price,\nQuality,\nSpeed",
    "Morning Briefing: shares fall",
    "Madame Bovary\n\nA novel of 1857.",
    "Thanks!",
    "Sent from my iPhone",
    "https://example.com/a",
    "<p></p>",
    "",
]


def filled(style):
    return style.replace("OLD", OLD).replace("X", SAID)


@pytest.mark.parametrize("style", WRAPPED)
def test_only_the_message_is_left(style):
    assert blank_addresses(unwrap(filled(style))).strip() == SAID


@pytest.mark.parametrize("text", PLAIN)
def test_code_and_prose_keep_their_words(text):
    assert blank_addresses(unwrap(text)) == text


def test_a_postscript_and_a_forwarded_message_are_read():
    assert unwrap(filled("X\nThanks\nJo\nP.S. OLD")) == filled("X\n\nP.S. OLD")
    assert unwrap(filled("X\n\n--- Forwarded message ---\nOLD")) == filled("X\n\nOLD")


def test_a_quote_that_is_answered_point_by_point_is_read():
    text = "Re: cards\n\nJo writes:\n> Has the card\n> arrived?\n\nIt arrived today."
    assert unwrap(text) == "Re: cards\n\nHas the card\narrived?\n\nIt arrived today."


def test_a_line_under_a_thread_does_not_bring_it_back():
    text = "X\n\nJo wrote:\n> OLD\n\nWe are open all week."
    assert unwrap(filled(text)) == filled("X\n\nWe are open all week.")


def test_every_character_leads_back_to_its_source():
    draw = random.Random(0)
    pieces = [piece for each in WRAPPED + PLAIN for piece in filled(each).splitlines(True)]
    for _ in range(1500):
        text = draw.choice(["", " ", "\n"]).join(draw.choices(pieces, k=draw.randint(1, 8)))
        message, spans = unwrap(text), source_spans(text).tolist()
        assert bool(message.strip()) == bool(text.strip())
        assert spans == sorted(spans)
        for character, (start, end) in zip(message, spans, strict=True):
            assert not character.isalnum() or text[start:end] == character or text[start] == "&"


@pytest.mark.parametrize(
    "piece",
    ["<", "<p ", "<!--", "<style>", "<b>a</b>", "&amp", "> ", ">\n", "@a ", "@ab ", "-", "On 1 ",
     "From: ", "From: a@b\nTo: c\n", "Hi ", "Thanks, ", "A\n", " ", "a.co/", "(www.",
     "a wrote:\n>\n"],
)  # fmt: skip
def test_time_is_linear(piece):
    def seconds(count):
        text, start = f"<i>a</i> a: {piece * count}a", time.process_time()
        blank_addresses(unwrap(text))
        return time.process_time() - start

    # Quadratic time fails every try, and a pause of the garbage collector only one.
    assert any(seconds(16_000) < 24 * seconds(2_000) + 0.05 for _ in range(4))
