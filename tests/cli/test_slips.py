"""What people type by mistake, or expect to work."""

import json

import pytest

CLASSES = {
    "pets": ["Cats purr at night.", "The cats purr and sleep.", "Old cats purr loudly."],
    "banks": ["The bank lends money.", "A bank keeps money.", "My bank lost the money."],
}


@pytest.fixture
def corpus(tmp_path):
    for name, texts in CLASSES.items():
        (tmp_path / "corpus" / name).mkdir(parents=True)
        for at, text in enumerate(texts):
            (tmp_path / "corpus" / name / f"{at}.txt").write_text(text)
    return tmp_path / "corpus"


@pytest.mark.parametrize(
    ("typed", "fix"),
    [
        ("search a.purport money back", "Put quotes round"),
        ("edit a.purport rename 0 Top problem", "Put quotes round"),
        ("edit rename a.purport 0 Top", "purport edit X.purport"),
        ("cluster May tickets.csv", "put quotes round"),
        ("cluster a.csv --k 5", "-k N"),
        ("cluster a.csv --n-clusters 5", "-k N"),
        ("cluster a.csv --save themes.xlsx", "use -o"),
        ("tickets.csv", "purport cluster INPUT"),
    ],
)
def test_a_slip_is_answered_with_its_fix(run, tmp_path, typed, fix):
    assert fix in run(*typed.split(), code=2).stderr
    assert not list(tmp_path.iterdir())


def test_a_corpus_may_have_a_folder_for_each_class(run, corpus):
    options = ["--label", "folder", "--encoder", "none", "--json"]
    methods = ["--method", "tfidf,concepts-tf", "--repeats", 1]
    compared = json.loads(run("compare", corpus, *options, *methods).stdout)
    assert compared["classes"] == 2
    assert {each["method"] for each in compared["results"]} == {"tfidf", "concepts-tf"}
    found = json.loads(run("classify", "-", "--train", corpus, *options, stdin="Cats purr").stdout)
    assert found["documents"][0]["predicted"] == "pets"


def test_a_folder_has_no_columns_and_each_reason_to_skip_comes_once(run, corpus):
    for name in "a.png", "b.png":
        (corpus / name).touch()
    result = run("cluster", "corpus", "-k", 2, "--encoder", "none", "--save", "a.purport")
    assert result.stdout.startswith("6 documents in 2 clusters\n")
    assert result.stderr.count("does not read .png") == 1
    assert "corpus/a.png, corpus/b.png" in result.stderr
    (corpus / "new.txt").write_text("Young cats purr too.")
    assert "All 7 are placed" in run("add", "a.purport", "corpus").stdout
