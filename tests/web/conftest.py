import random
import shutil
import threading
import time
from contextlib import ExitStack

import httpx
import pytest

import purport
from purport import files
from purport.web import running
from purport.web.app import create_app

# Chromium otherwise calls home as it starts.
QUIET = """--disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync""".split()
REGIONS = ["north", "south", "east", "west", "South "]
LONG = "The parcel came late. " * 80 + "Inside it was a xylophone."
TWO_DIRECTIONS = "Where is it?\n\nأين طلبي؟\n\nPlease answer me today, since the parcel is a gift."


class Client(httpx.Client):
    def ok(self, method, path, **options):
        answer = self.request(method, path, **options)
        assert answer.is_success, answer.text
        return answer.json()

    def awaited(self, path, **values):
        """The answer to a request that may first start a job."""
        while (answer := self.get(path, params=values)).status_code == 202:
            assert self.finished(answer.json())["state"] == "done"
        assert answer.is_success, answer.text
        return answer.json()

    def upload(self, contents):
        id = self.ok("POST", "/api/uploads")["id"]
        for name, content in contents.items():
            self.ok("PUT", f"/api/uploads/{id}/files/{name}", content=content)
        return id

    def finished(self, job):
        for _ in range(2400):
            if job["state"] not in ("queued", "running"):
                return job
            time.sleep(0.05)
            job = self.ok("GET", f"/api/jobs/{job['id']}")
        raise AssertionError(f"The job never ended: {job}")


@pytest.fixture(scope="session")
def saved(tmp_path_factory, tickets_file):
    path = tmp_path_factory.mktemp("saved") / "tickets.purport"
    collection = purport.cluster(files.read([tickets_file], id="id"), encoder=None)
    collection.statements()  # Once, for every report.
    collection.save(path)
    return path


@pytest.fixture(scope="session")
def made(tmp_path_factory, tickets):
    """Two more collections: `shop` has dates and groups, and `survey` is clustered by sentence.

    In `shop`, cluster 1 comes only in the last quarter, and cluster 2 only from the north.
    """
    folder = tmp_path_factory.mktemp("made")
    texts = [*tickets, *["Where is my parcel?"] * 5, LONG, TWO_DIRECTIONS]
    labels, choose = purport.cluster(texts, 14, encoder=None).labels, random.Random(0).randint
    table = {
        "day": [f"2025-{choose(10 if n == 1 else 1, 12):02}-{choose(10, 28)}" for n in labels],
        "region": [REGIONS[choose(0, 0 if n == 2 else 4)] for n in labels],
        "branch": [f"The Northern Mutual Savings Bank, branch {n % 50}" for n in range(len(texts))],
    }
    ids = [f"T-{n}" for n in range(len(texts))]
    shop = purport.cluster(texts, 14, ids, encoder=None, table=table)
    shop.statements()
    shop.save(folder / "shop.purport")
    answers = [f"{a} {b}" for a, b in zip(tickets[:40], tickets[40:80], strict=True)]
    purport.cluster(answers, 6, encoder=None, unit="sentence").save(folder / "survey.purport")
    return folder


@pytest.fixture
def shop(made, folder):
    with purport.open(shutil.copy(made / "shop.purport", folder)) as collection:
        yield collection


@pytest.fixture
def survey(made, folder):
    with purport.open(shutil.copy(made / "survey.purport", folder)) as collection:
        yield collection


@pytest.fixture
def folder(tmp_path, saved):
    """A folder of collections that holds the example."""
    folder = tmp_path / "collections"
    folder.mkdir()
    shutil.copy(saved, folder)
    return folder


@pytest.fixture
def serve(folder):
    """Start a real server on a free port of loopback, and give a client of it."""
    with ExitStack() as stack:

        def serve(**options):
            listener = stack.enter_context(running.listen("127.0.0.1", 0, None))
            server = running.server(create_app(folder, **{"encoder": None} | options))
            thread = threading.Thread(target=server.run, args=[[listener]])
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            client = Client(base_url=running.address(listener), timeout=120, trust_env=False)
            return stack.enter_context(client)

        yield serve


@pytest.fixture
def client(serve):
    return serve()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.skip("needs Chromium on PATH")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def page(browser):
    """A page that must raise no error, break no policy and ask nothing of another host."""
    with browser.new_context(viewport={"width": 1200, "height": 800}) as context:
        page, faults = context.new_page(), []
        own = ("http://127.0.0.1:", "file:", "blob:", "about:")
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        yield page
    assert not faults
