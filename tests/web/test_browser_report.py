"""The report and its charts, in a real browser."""

import json

import lxml.etree
import numpy as np
import pytest
from playwright.sync_api import expect

import purport
from purport import report

HOSTILE = '<img src=x onerror="window.ran=1"> & </script>'
CLUSTERS = 40


@pytest.fixture(scope="module")
def collection(tickets):
    numbers = range(len(tickets))
    table = {
        "sent": [str(np.datetime64("2025-01-20") + number % 190) for number in numbers],
        "group": [HOSTILE if number % 2 else "مجموعة\x07" for number in numbers],
        "office": [f"The regional office for customer care, {number % 50}" for number in numbers],
    }
    found = purport.cluster(tickets, CLUSTERS, encoder=None, table=table)
    found.rename(0, HOSTILE)
    found.rename(CLUSTERS - 1, "Aardvark café")
    return found


@pytest.fixture(scope="module")
def address(collection, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    collection.report(path, date="sent", by=["group", "office"])
    return path.as_uri()


def test_findings_fill_one_screen_and_lead_to_their_evidence(page, address):
    page.goto(address)
    expect(page.locator(".findings")).to_be_in_viewport(ratio=1)
    page.locator(".finding a").first.click()
    expect(page.locator("#cluster-0 h3")).to_have_text(HOSTILE)
    expect(page.locator("#cluster-0 .time")).to_be_in_viewport()
    assert page.locator("main img").count() == 0
    page.locator("#over-time").get_by_label("Filter by name").fill("CAFE")
    expect(page.locator(".times .axis").last).to_have_text("2025-01 (part)2025-07 (part)")
    page.locator(".times a").click()
    expect(page.locator(f"#cluster-{CLUSTERS - 1} .time")).to_be_in_viewport()


def test_it_fits_a_phone_and_prints_a_chart_for_each_cluster(page, address, collection):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(address)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.pdf()
    expect(page.locator(".times .time")).to_have_count(len(collection.clusters))


def test_a_chart_is_saved_as_it_is_shown(page, address, collection):
    def saved(kind):
        with page.expect_download() as download:
            page.get_by_label(f"Save Clusters by group as {kind}").click()
        return download.value.path().read_bytes()

    page.goto(address)
    page.locator("#by-group").get_by_label("Measure").first.select_option("Counts")
    texts = list(lxml.etree.fromstring(saved("SVG")).itertext())
    assert texts[0] == "Clusters by group"
    assert str(collection.cluster(0).size) in texts
    assert HOSTILE.replace(" ", "") in "".join(texts).replace(" ", "")
    assert saved("PNG").startswith(b"\x89PNG")


def test_lists_are_sorted_by_name_and_every_value_can_be_reached(page, collection):
    page.set_content(report.size_chart(collection).html)
    page.get_by_label("Order").select_option("By name")
    expect(page.locator(".bar .label").nth(1)).to_have_text("Aardvark café")
    page.goto("about:blank")
    page.set_content(report.breakdown_chart(collection, "office").html)
    page.get_by_role("button", name="Show 14 more").click()
    labels = page.locator(".bar .label")
    assert len(set(labels.all_text_contents())) == 50
    assert labels.evaluate_all("all => all.every(each => each.scrollWidth <= each.clientWidth)")


def test_a_notebook_draws_trends_and_heat_maps(page, collection):
    page.set_content(report.trend_chart(collection, "sent")._repr_html_())
    expect(page.frame_locator("iframe").locator(".time")).to_have_count(len(collection.clusters))
    page.goto("about:blank")
    page.set_content(report.heat_map(collection, "group", of="tone")._repr_html_())
    expect(page.frame_locator("iframe").locator("tbody tr")).to_have_count(3)


def test_each_name_on_the_map_touches_its_own_dots(page, collection):
    html = report.map_chart(collection).html
    points = json.loads(lxml.etree.HTML(html).xpath("//@data-data")[0])
    page.set_content(html)
    expect(page.locator(".labels > :visible").nth(11)).to_be_visible()
    frame, places = page.locator(".map").bounding_box(), np.array([points["x"], points["y"]]).T
    size, spans = np.array([frame["width"], frame["height"]]), places.max(axis=0)
    dots = [frame["x"], frame["y"]] + size / 2 + (places - spans / 2) * ((size - 48) / spans).min()
    for label in page.locator(".labels > :visible").all():
        box = label.bounding_box()
        own = dots[np.equal(points["clusters"], collection.cluster(label.text_content()).id)]
        half = np.array([box["width"], box["height"]]) / 2
        assert (abs(own - [box["x"], box["y"]] - half) <= half + 4).all(axis=1).any()


def test_charts_come_back_as_they_were_left(page, client):
    page.goto(str(client.base_url))
    page.evaluate("""async () => {
        const [charts, maps] = await Promise.all(
            ["charts", "map"].map((name) => import(`./shared/${name}.js`)));
        const node = (id, parent) => ({ id, name: `n${id}`, size: 1, concepts: [], parent });
        const clusters = Array.from({ length: 50 }, (_, id) => node(id, 100 + (id % 2)));
        const tree = { with_text: 50, clusters, themes: [node(100, null), node(101, null)] };
        const points = { x: [0, 900], y: [0, 900], clusters: [0, 1] };
        const place = document.createElement("div");
        document.body.prepend(place);
        let states = [{}, {}];
        window.draw = () => {
            states = JSON.parse(JSON.stringify(states));
            place.replaceChildren(
                charts.treeChart(tree, undefined, { state: states[0] }),
                maps.documentMap(points, tree, { state: states[1] }));
        };
        draw();
    }""")
    page.locator("summary", has_text="n101").click()
    page.get_by_label("Zoom in").click()
    page.evaluate("draw()")
    expect(page.locator("details[open] summary .name")).to_have_text(["n101"])
    expect(page.locator(".map")).to_have_attribute("data-zoom", "1.60")
