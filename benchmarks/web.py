"""The server's speed and steadiness, on a server of its own at 127.0.0.1, and the map's speed.

python -m benchmarks.web server DATA [--collection X.purport] [--seconds 60]
python -m benchmarks.web map
"""

import argparse
import csv
import io
import itertools
import random
import shutil
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import httpx
import numpy as np

import purport
from benchmarks import measuring, public
from benchmarks.serving import call, connect, serving, upload
from purport import report
from purport._runtime.arrays import unit

DOCUMENTS = 18_000
CLIENTS = 20
HOME = "/api/collections/measured"
QUIET = """--disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync""".split()
# Zooms in and out, a step for each frame, and gives the time between frames.
ZOOMING = """async (map) => {
  const gaps = [], box = map.getBoundingClientRect();
  for (let step = 0, last = await new Promise(requestAnimationFrame); step < 120; step++) {
    map.dispatchEvent(new WheelEvent("wheel", {
      deltaY: step < 60 ? -20 : 20, clientX: box.width / 2, clientY: box.height / 2 }));
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - last);
    last = now;
  }
  return gaps;
}"""


def readings(client, texts):
    """For each kind of request, a function from a source of chance to a path and its values."""
    overview, ids = call(client, "GET", HOME), call(client, "GET", f"{HOME}/map")["ids"]
    clusters = [each["id"] for each in overview["clusters"]]

    def query(chance):
        words = chance.choice(texts).split()
        start = chance.randrange(max(len(words) - 3, 1))
        return " ".join(words[start : start + 4])[:200]

    return {
        "search": lambda c: ("/search", {"q": query(c), "n": 10}),
        "search, 50 hits": lambda c: ("/search", {"q": query(c), "n": 50}),
        "search, 50 hits in groups": lambda c: ("/search", {"q": query(c), "n": 50, "group": True}),
        "overview": lambda c: ("", {}),
        "map": lambda c: ("/map", {}),
        "cluster": lambda c: (f"/clusters/{c.choice(clusters)}", {}),
        "page of documents": lambda c: ("/documents", {"cluster": c.choice(clusters)}),
        "breakdown": lambda c: ("/breakdown", {"cluster": c.choice(clusters), "column": "label"}),
        "document": lambda c: ("/document", {"id": c.choice(ids)}),
        "roles and concepts": lambda c: ("/document/marks", {"id": c.choice(ids)}),
        "explanation": lambda c: ("/document/explanation", {"id": c.choice(ids)}),
        "similar": lambda c: ("/document/similar", {"id": c.choice(ids), "n": 6}),
    }


def timed(client, path, values):
    return 1000 * measuring.seconds(
        lambda: client.get(HOME + path, params=values).raise_for_status()
    )


def spread(milliseconds):
    return "median {:.0f} ms, 95th percentile {:.0f} ms".format(
        *np.percentile(milliseconds, [50, 95])
    )


def start_job(client, texts):
    table = io.StringIO()
    csv.writer(table).writerows([text] for text in ["text", *texts])
    body = {"upload": upload(client, table.getvalue())}
    return call(client, "POST", "/api/collections", json=body)


def crowd(address, server, kinds, texts, seconds, path):
    """Clients that never pause, a tenth of whose requests are renames, while a job runs."""
    with connect(address) as client:
        cluster = call(client, "GET", HOME)["clusters"][0]["id"]
        job, end = start_job(client, texts), time.monotonic() + seconds

        def visit(number):
            chance, times, names, errors = random.Random(number), [], [], []
            with connect(address) as own:
                for step in itertools.takewhile(
                    lambda _: time.monotonic() < end, itertools.count()
                ):
                    try:
                        if step % 10 == 1:
                            edit = {"cluster": cluster, "name": f"name {number}-{step}"}
                            call(own, "POST", f"{HOME}/rename", json=edit)
                            names.append(edit["name"])
                        else:
                            times.append(timed(own, *chance.choice(list(kinds.values()))(chance)))
                    except httpx.HTTPError as error:
                        errors.append(error)
            return times, names, errors

        memory = []
        with ThreadPoolExecutor(CLIENTS) as pool:
            visits = pool.map(visit, range(CLIENTS))
            while time.monotonic() < end:
                time.sleep(0.25)
                memory.append(server.memory_info().rss / 2**20)
                job = call(client, "GET", f"/api/jobs/{job['id']}")
                assert job["state"] != "failed", job["message"]
                job = start_job(client, texts) if job["state"] == "done" else job
            times, names, errors = (
                list(itertools.chain(*each)) for each in zip(*visits, strict=True)
            )
    with purport.open(path) as collection:
        kept = {edit.summary.rsplit(" to ", 1)[-1].strip("“”") for edit in collection.history}
    quarters = ", ".join(f"{np.median(each):.0f}" for each in np.array_split(memory, 4))
    print(f"{CLIENTS} clients for {seconds} s beside a job: {len(times):,} reads, {spread(times)}")
    print(f"errors {len(errors)}; edits {len(names):,}, lost {len(set(names) - kept)}", *errors[:3])
    print(f"the server's memory in each quarter: {quarters} MB")


def measure_server(options):
    texts, labels = (
        each[:DOCUMENTS] for each in public.labelled(options.data, options.set, "full")
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "measured.purport")
        kept = options.collection or Path(folder, "made")
        if not kept.exists():
            purport.cluster(texts, table={"label": labels}).save(kept)
        shutil.copy(kept, path)
        with serving(folder) as (address, server), connect(address) as client:
            kinds, chance = readings(client, texts), random.Random(0)
            for name, kind in kinds.items():
                first, *times = (timed(client, *kind(chance)) for _ in range(options.requests + 1))
                print(f"{name}: {spread(times)} (the first took {first:.0f} ms)")
            crowd(address, server, kinds, texts, options.seconds, path)


class MadeUp:
    """Enough of a collection for a map: random vectors around centres that come in families."""

    themes = ()

    def __init__(self, count, k=120, dimensions=740):
        chance = np.random.default_rng(0)
        draw = lambda rows: unit(chance.standard_normal((rows, dimensions), np.float32))  # noqa: E731
        centres = draw(k // 8).repeat(8, axis=0) + 0.7 * draw(k)
        self.labels = chance.choice(k, count, p=chance.dirichlet(np.full(k, 2)))
        self.vectors = unit(centres[self.labels] + draw(count))
        self.clusters = [
            SimpleNamespace(id=id, name=f"cluster {id}", size=size, concepts=(), parent=None)
            for id, size in enumerate(np.bincount(self.labels).tolist())
        ]

    def __len__(self):
        return len(self.labels)

    def points(self, most):
        return self


def measure_map(options):
    from playwright.sync_api import sync_playwright

    collection = MadeUp(options.points)
    began = time.process_time()
    chart = report.map_chart(collection)
    print(f"layout of {options.points:,} points: {time.process_time() - began:.2f} s of CPU")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": 800, "height": chart.height})
        page.set_content(chart.html)
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})
        gaps = page.locator(".map").evaluate(ZOOMING)
        spent = {
            each["name"]: each["value"] for each in tools.send("Performance.getMetrics")["metrics"]
        }
        print(f"between frames while zooming: {spread(gaps)}")
        print(
            f"the page's work for a frame: {1000 * spent['TaskDuration'] / len(gaps):.1f} ms of CPU"
        )
        if options.picture:
            page.screenshot(path=options.picture)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    server = commands.add_parser("server")
    server.add_argument("data", type=Path)
    server.add_argument("--set", default="20ng")
    server.add_argument("--collection", type=Path, help="where to keep it between runs")
    server.add_argument("--requests", type=int, default=200)
    server.add_argument("--seconds", type=int, default=60)
    server.set_defaults(measure=measure_server)
    drawing = commands.add_parser("map")
    drawing.add_argument("--points", type=int, default=100_000)
    drawing.add_argument("--picture", type=Path)
    drawing.set_defaults(measure=measure_map)
    options = parser.parse_args()
    options.measure(options)
