"""Which languages a collection is taken to be in, and how their words are read."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import purport
from purport.concepts.analysis import analyse
from purport.language import NAMES, language_of, settled, text_codes
from purport.settings import Settings


def read_as(texts, **options):
    found = settled(Settings.of(**options), texts)
    return found.language, found.encoder


def words(text, code):
    analysis = analyse([text], (), language_of(Settings(language=code)))
    return [analysis.words.forms[form] for form in analysis.words.form]


@pytest.mark.parametrize("code", ["de", "es", "ru", "zh"])
def test_a_language_is_told_and_gets_the_multilingual_encoder(said, code):
    assert read_as(said[code]) == (code, "multilingual")
    assert read_as([text.upper() for text in said[code]]) == (code, "multilingual")
    assert read_as(said[code], encoder="purport-small") == (code, "purport-small")
    assert read_as(said[code], encoder=None) == (code, None)
    assert read_as(said[code], language="en") == ("en", "purport-small")


def test_a_tenth_of_foreign_rows_is_enough_and_a_few_are_not(said, tickets):
    assert read_as(tickets[:60] + said["de"])[0] == "en,de"
    assert read_as(tickets[:200] + said["de"])[0] == "en"
    assert read_as(said["en"] + said["ru"][:2])[0] == "en"


@pytest.mark.parametrize(
    "listed",
    [
        "Juan de la Cruz|José García Márquez|Ludwig van Beethoven|François Müller|Ana dos Santos",
        "red hat|used car|pet door|men top|Nike Air Max 90|Café Crème|die cast toy|pour over kit",
        "Mac OS X on ARM|mod_rewrite in .NET|ORA-00942|git rebase -i|os.path vs pathlib|LINQ join",
        "numpy pandas|jquery ajax|nginx ssl|kubectl helm|webpack eslint|sqlite orm|django celery",
        "metformin 500 mg|lisinopril hctz|atorvastatin calcium|omeprazole dr|amlodipine besylate",
        "pasword resett|cant logn|recieve pakage|refnd plz|acount lockd|thx bro|delivry lat",
        "n/a|ok|no|-|12|asdf|idk|lol|👍|meh",
        "Homo sapiens|Escherichia coli|in vitro assay|de novo synthesis|Canis lupus familiaris",
        "I love the crème brûlée|the café was nice|sent my résumé|naïve Bayes|jalapeño is hot",
    ],
)
def test_names_products_and_codes_are_english(listed):
    assert read_as(listed.split("|")) == ("en", "purport-small")


def test_english_loads_no_identifier_and_asks_no_hub(tickets_file):
    code = f"""import sys, purport, purport.files
purport.cluster(purport.files.read({str(tickets_file)!r}))
print(*(name for name in ("py3langid", "rjieba", "huggingface_hub") if name in sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_each_text_gets_its_own_code(said):
    texts = [said[code][2] for code in said] + [
        "12",
        "Je ne trouve pas où changer mon mot de passe",
    ]
    assert text_codes(texts, list(said)) == [*said, "en", "fr"]


def test_a_language_is_named_as_people_write_it():
    for written in ("de", "DE", "German", "de-AT", "de_DE"):
        assert read_as([], language=written)[0] == "de"
    for wrong in ("xx", "", 3):
        with pytest.raises(purport.InputError, match="language"):
            purport.cluster(["a text"], language=wrong)


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("de", "Er sagte allerdings, dass die Häuser teuer sind", "häuser teuer"),
        ("es", "Quiero cerrar la cuenta de mi trabajo", "quiero cerrar cuenta trabajo"),
        ("ru", "Если у вас есть деньги и машина", "деньги машина"),
        ("fr", "L'économie d’un pays", "économie pays"),
        ("tr", "İstanbul'da bir otel", "istanbul otel"),
        ("zh", "我的信用卡在北京丢了", "信用卡 北京 丢"),
        ("ja", "東京でインターネットの料金", "東京 インターネット 料金"),
        ("th", "บัตรเครดิตของฉัน", "บัตร เครดิต"),
        ("de,en", "The war was long and bitter", "war long bitter"),
        ("de,en", "Der Krieg war schrecklich und bitter", "krieg schrecklich bitter"),
    ],
)
def test_content_words(code, text, expected):
    assert words(text, code) == expected.split()


def test_every_language_reads_every_script(said):
    for code in NAMES:
        language = language_of(Settings(language=code))
        forms = analyse([each[0] for each in said.values()], (), language).words.forms
        assert all(language.stems(forms))


@given(st.lists(st.text("我的信用卡東京でカードーบัตรl'é a1。\n", max_size=30), max_size=4))
def test_segmented_tokens_stand_where_they_are_written(texts):
    tokens = language_of(Settings(language="zh,fr")).tokenize(texts)
    bounds = tokens.sentences[tokens.documents]
    for text, first, last in zip(texts, bounds, bounds[1:], strict=False):
        for at in range(first, last):
            assert text[tokens.start[at] : tokens.end[at]] == tokens.forms[tokens.form[at]]


def test_forms_of_a_word_meet_in_a_language_with_no_stemmer():
    verbs = "nimelipa tumelipa amelipa wamelipa ninasafiri tunasafiri anasafiri wanasafiri".split()
    texts = [f"{verb} {'jana' if at & 2 else 'leo'}" for at, verb in enumerate(verbs)]
    vectors = purport.ConceptVectorizer("meaning", language="sw", encoder=None).fit_transform(texts)
    concepts = vectors[:, :-256]  # Without the word vectors.
    assert concepts[0] @ concepts[2] > concepts[0] @ concepts[6] + 0.05


@pytest.mark.parametrize(
    ("code", "forms"),
    [("ko", "카드 카드를 카드가"), ("uk", "посилка посилку"), ("hr", "računa računi")],
)
def test_inflections_share_a_stem(code, forms):
    assert len(set(language_of(Settings(language=code)).stems(forms.split()))) == 1


@pytest.mark.parametrize(
    ("code", "listed"),
    [
        ("es", "olvidé clave|factura incorrecta|cancelar pedido|tarjeta bloqueada|pago rechazado"),
        ("nl", "Wachtwoord vergeten|Pakket kwijt|Bestelling weg|Adres wijzigen|Factuur klopt"),
    ],
)
def test_terse_requests_show_their_language_together(code, listed):
    assert read_as(listed.split("|")) == (code, "multilingual")
