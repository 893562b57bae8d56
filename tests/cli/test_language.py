import json

SENTENCE = "The bank declined my card."


def test_roles_are_shown_under_their_verb(run):
    lines = [
        line.split(None, 1) for line in run("roles", f"{SENTENCE} Tuesday").stdout.splitlines()
    ]
    assert lines[1:4] == [["declined"], ["ARG0", "The bank"], ["ARG1", "my card"]]
    assert lines[-1] == ["(no", "verb)"]


def test_roles_as_json_from_standard_input(run):
    (sentence,) = json.loads(run("roles", "-", "--json", stdin=SENTENCE).stdout)["sentences"]
    assert sentence["words"] == ["The", "bank", "declined", "my", "card", "."]
    (frame,) = sentence["frames"]
    args = [(arg["role"], arg["start"], arg["end"]) for arg in frame["args"]]
    assert (frame["predicate"], args) == (2, [("ARG0", 0, 2), ("ARG1", 3, 5)])
    assert "empty" in run("roles", "-", code=2).stderr


def test_concepts_come_with_their_counts_and_links(run):
    lines = "Red cars\nCars in red paint\nCars\nCars\n"

    def listed(*options):
        found = json.loads(run("concepts", "-", "--json", *options, stdin=lines).stdout)["concepts"]
        return {each.pop("concept").lower(): each for each in found}

    partial = listed()
    assert next(iter(partial)) == "cars"
    assert partial["cars"] == {
        "ctf": 1,
        "tf": 3,
        "df": 3,
        "synonyms": ["auto", "automobile", "machine", "motorcar"],
        "hypernyms": ["motor vehicle", "automotive vehicle"],
    }
    assert (partial["red cars"]["df"], listed("--match", "exact")["red cars"]["df"]) == (2, 1)


def test_a_text_cannot_steer_the_terminal(run):
    shown = run("concepts", "-", "-n", 0, stdin="red \x1b[31m cars \u202e vans\nblue cars\n").stdout
    assert shown.split()[:4] == ["Concept", "ctf", "tf", "df"]
    assert "vans" in shown
    assert not {"\x1b", "\u202e"} & set(shown)
