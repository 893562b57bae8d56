"""The calls that a user of pandas would guess."""

from xml.etree import ElementTree

import pandas as pd
import polars as pl
import pytest

import purport
from purport import InputError, report
from purport.cli.output import note


@pytest.fixture(scope="module")
def frame(tickets_file):
    return pd.read_csv(tickets_file)


@pytest.fixture(scope="module")
def whole(frame):
    return purport.cluster(frame, text="text", ids="id", encoder=None)


def test_a_frame_is_clustered_by_its_column(frame, whole, tickets_file):
    labels = purport.cluster(frame["text"], encoder=None).labels.tolist()
    assert whole.labels.tolist() == labels
    assert whole.to_frame()[frame.columns].equals(frame)
    assert (whole.ids, whole.id_column) == (frame["id"].tolist(), "id")
    for other in (frame, pl.read_csv(tickets_file), frame.to_dict("list")):
        assert purport.cluster(other, encoder=None).labels.tolist() == labels
    assert whole.assign(frame).tolist() == labels


def test_next_months_frame_goes_in_by_its_columns(frame):
    c = purport.cluster(frame[:200], 5, text="text", ids="id", encoder=None)
    added = c.add(frame[150:])
    assert (added.added, added.skipped, c.ids) == (len(frame) - 200, 50, frame["id"].tolist())


@pytest.mark.parametrize(
    ("given", "options", "words"),
    [
        ({"a": [1, 2], "b": [3, 4]}, {}, "Name it with `text=`. The columns are: a, b"),
        ({"body": ["It is late"]}, {"text": "bdy"}, "Did you mean 'body'"),
        (["It is late"], {"text": "body"}, "Pass the frame"),
        ({"t": ["It is late", "It broke"], "n": [1, None]}, {"text": "t", "ids": "n"}, "1 row"),
        (["It is late"], {"progress": "yes"}, "`progress` is True, or a function"),
    ],
)
def test_a_slip_names_its_argument(given, options, words):
    with pytest.raises(InputError, match=words):
        purport.cluster(given, encoder=None, **options)


def test_the_command_line_gives_arguments_as_flags(capsys):
    note('Use `force=True`, `header_row=0`, `repeats="keep"`, `encoder=None`, `ids=` or `other=`.')
    expected = "Use --force, --header-row 0, --repeats keep, --encoder none, --id or `other=`.\n"
    assert capsys.readouterr().err == expected


def test_progress_is_shown_only_if_asked_for(tickets, capsys):
    stages = []
    purport.cluster(tickets, encoder=None, progress=lambda stage, *_: stages.append(stage))
    assert capsys.readouterr() == ("", "")
    purport.cluster(tickets, encoder=None, progress=True)
    assert capsys.readouterr() == ("", "".join(f"{each}...\n" for each in dict.fromkeys(stages)))


def test_a_vocabulary_may_be_a_dict_or_a_frame(tmp_path):
    texts = ["My zorb broke", "The quux is late", "A blip fell off", "Reset my password"]
    (tmp_path / "terms.csv").write_text("term,synonyms,parent\nzorb,quux;wug,toy\nblip,,toy\n")
    terms = {"zorb": {"synonyms": ["quux", "wug"], "parents": "toy"}, "blip": {"parents": ["toy"]}}
    first, *others = (
        purport.similarities(texts, "hypernyms", vocabulary=each).tolist()
        for each in (tmp_path / "terms.csv", terms, pd.read_csv(tmp_path / "terms.csv"))
    )
    assert others == [first, first] != [purport.similarities(texts, "hypernyms").tolist()] * 2
    c = purport.cluster(texts, encoder=None, vocabulary={"zorb": ["quux"]})
    assert {hit.id for hit in c.search("zorb") if hit.matched} == {0, 1}
    with pytest.raises(InputError, match="only the keys 'synonyms' and 'parents'"):
        purport.cluster(texts, vocabulary={"zorb": {"colour": "red"}})


def test_every_chart_is_an_svg_in_which_names_stay_text(frame, tmp_path):
    c, name = purport.cluster(frame, encoder=None), "<script>&</script>"
    c.rename(0, name)
    for part in (c, c.select("product=app")):
        for chart in [
            report.size_chart(part),
            report.tree_chart(part),
            report.map_chart(part),
            report.concept_chart(part, 0),
            report.breakdown_chart(part, "product", 0),
            report.trend_chart(part),
            report.heat_map(part, "product"),
        ]:
            chart.save(tmp_path / "chart.svg")
            root = ElementTree.parse(tmp_path / "chart.svg").getroot()
            words = " ".join(root.itertext())
            assert not root.findall(".//{*}script")
            assert ("where product is app" in words) == (part is not c)
            assert name in words or not part.cluster(0).size
    sizes = ElementTree.fromstring(report.size_chart(c).to_svg()).findall(".//{*}g/{*}rect")
    scale = float(sizes[0].get("width")) / c.cluster(0).size
    assert [round(float(bar.get("width")) / scale) for bar in sizes] == [n.size for n in c.clusters]
