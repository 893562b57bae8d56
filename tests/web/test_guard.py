import mimetypes
import signal
import subprocess
import sys
import tempfile

import httpx
import pytest

from purport.web import limits

TOKEN = "0123456789abcdef"
RENAME = ("/api/collections/tickets/rename", {"cluster": 0, "name": "Changed"})


def test_a_foreign_host_or_origin_is_refused(client):
    port = client.base_url.port
    for headers in [
        {"Host": f"site.example:{port}"},
        {"Host": f"127.0.0.1.site.example:{port}"},
        {"Host": f"localhost:{port}@site.example"},
        {"Origin": "https://site.example"},
        {"Origin": f"http://127.0.0.1:{port + 1}"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ]:
        assert client.get("/api/collections", headers=headers).status_code == 403, headers
        assert client.post(RENAME[0], json=RENAME[1], headers=headers).status_code == 403
    assert client.ok("GET", "/api/collections/tickets")["history"] == []


def test_its_own_names_and_links_to_its_pages_are_accepted(client):
    for host in ("localhost:8080", "[::1]:8080", "127.0.0.1"):
        client.ok("GET", "/api/collections", headers={"Host": host, "Origin": f"http://{host}"})
    answer = client.get("/", headers={"Sec-Fetch-Site": "cross-site"})
    assert answer.status_code == 200
    assert "frame-ancestors 'none'" in answer.headers["content-security-policy"]


def test_a_token_guards_every_operation(serve):
    client = serve(token=TOKEN)
    paths = client.ok("GET", "/openapi.json")["paths"]
    assert len(paths) > 25
    for path, methods in paths.items():
        for method in methods:
            assert client.request(method, path).status_code == 401
    for given, status in [(TOKEN, 200), (TOKEN[:-1], 401), (TOKEN + "é", 401)]:
        headers = {b"Authorization": f"Bearer {given}".encode(), b"Host": b"server.example"}
        assert client.get("/api/collections", headers=headers).status_code == status


def test_no_request_names_a_path_on_the_server(client, folder, saved):
    upload = client.upload({})
    for name in ("..%2Fa.txt", "%2Fa.txt", "a%2F..%2F..%2Fb.txt", "..%5Ca.txt", "a%00", "x" * 300):
        assert client.put(f"/api/uploads/{upload}/files/{name}", content="x").status_code == 400
    assert client.ok("GET", f"/api/uploads/{upload}")["files"] == 0
    for body in ({"encoder": str(folder)}, {"stop_words": str(saved)}, {"path": str(saved)}):
        assert client.post("/api/collections", json={"upload": upload, **body}).status_code == 400
    for path in ("/api/collections/..%2Fcollections%2Ftickets", "/static/..%2Fapp.py"):
        assert client.get(path).status_code == 404


def test_a_collections_name_is_not_a_path(client, folder):
    body = {"upload": client.upload({"a.txt": "Cats purr."}), "name": "../../.my/notes"}
    job = client.finished(client.ok("POST", "/api/collections", json=body))
    assert job["collection"] == "my notes"
    assert (folder / "my notes.purport").is_file()


@pytest.mark.parametrize("sent", [lambda data: data, lambda data: iter([data[:90], data[90:]])])
def test_too_much_is_refused_whether_or_not_it_is_announced(client, monkeypatch, sent):
    monkeypatch.setattr(limits, "UPLOAD_BYTES", 150)
    monkeypatch.setattr(limits, "BODY_BYTES", 100)
    upload = client.upload({"a.txt": "x" * 50})
    assert client.put(f"/api/uploads/{upload}/files/b", content=sent(b"x" * 101)).status_code == 413
    assert client.ok("GET", f"/api/uploads/{upload}")["bytes"] == 50
    for path in ("/service/cluster", RENAME[0]):
        assert client.post(path, content=sent(b" " * 101)).status_code == 413


def test_uploads_are_limited_and_expire(client, monkeypatch):
    monkeypatch.setattr(limits, "UPLOAD_FILES", 1)
    upload = client.upload({"a.txt": "x"})
    assert client.put(f"/api/uploads/{upload}/files/b.txt", content="x").status_code == 413
    monkeypatch.setattr(limits, "UPLOADS", 2)
    monkeypatch.setattr(limits, "UPLOAD_SECONDS", 0)
    client.upload({})
    assert client.get(f"/api/uploads/{upload}").status_code == 404


def test_abandoned_uploads_block_no_other(client, monkeypatch):
    monkeypatch.setattr(limits, "UPLOADS", 2)
    used, abandoned = client.upload({}), client.upload({})
    client.ok("GET", f"/api/uploads/{used}")
    statuses = [client.get(f"/api/uploads/{id}") for id in (client.upload({}), used, abandoned)]
    assert [answer.status_code for answer in statuses] == [200, 200, 404]


def test_only_an_allowed_origin_gets_cors_headers(serve):
    site = {"Origin": "https://site.example", "Sec-Fetch-Site": "cross-site"}
    asking = site | {"Access-Control-Request-Method": "POST"}
    assert serve().options("/service/cluster", headers=asking).status_code == 403
    client = serve(origins=["HTTPS://Site.example:443/"], token=TOKEN)
    for answer, status in [
        (client.options("/service/cluster", headers=asking), 200),
        (client.get("/service/list", headers=site), 401),
        (client.get("/service/list", headers=site | {"Authorization": f"Bearer {TOKEN}"}), 200),
    ]:
        assert answer.status_code == status
        assert answer.headers["access-control-allow-origin"] == site["Origin"]
    other = client.get("/service/list", headers={"Origin": "https://other.example"})
    assert (other.status_code, other.json()["type"]) == (403, "BAD_REQUEST")
    assert "access-control-allow-origin" not in other.headers


def test_the_systems_media_types_do_not_reach_the_apps_files(serve):
    for extension in (".js", ".css"):
        mimetypes.add_type("text/plain", extension)
    client = serve()
    assert client.get("/static/app.js").headers["content-type"].startswith("text/javascript")
    assert client.get("/shared/base.css").headers["content-type"].startswith("text/css")


def test_what_a_killed_server_left_is_removed_and_a_running_ones_is_kept(
    serve, folder, tmp_path, monkeypatch
):
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    serve().upload({"mine.txt": "Cats purr."})
    killed = """import os, sys
from purport.web.scratch import Scratch
held = [Scratch(parent) for parent in sys.argv[1:]]
for each in held:
    (each.path / "left.txt").touch()
os._exit(0)"""
    subprocess.run([sys.executable, "-c", killed, temporary, folder], check=True)
    assert len(list(tmp_path.rglob("left.txt"))) == 2
    serve().ok("GET", "/api/server")
    assert [path.name for path in tmp_path.rglob("*.txt")] == ["mine.txt"]


def test_the_command_refuses_what_is_unsafe_or_cannot_work(run, client):
    assert "needs a token" in run("serve", "--host", "0.0.0.0", code=2).stderr
    assert "not an origin" in run("serve", "--allow-origin", "*", code=2).stderr
    assert "16 or more" in run("serve", "--token", "short", code=2).stderr
    assert "no such file" in run("serve", "missing.purport", code=2).stderr
    assert "another --port" in run("serve", "--port", client.base_url.port, code=2).stderr


def test_the_command_serves_on_loopback_and_stops_quietly(folder):
    command = ["serve", folder / "tickets.purport", "--port", "0", "--folder", folder]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-m", "purport", *command], **pipes) as server:
        try:
            address = server.stdout.readline().split()[-1]
            assert address.startswith("http://127.0.0.1:")
            about = httpx.get(f"{address}/api/server", timeout=60, trust_env=False).json()
            assert about["opened"] == "tickets"
            server.send_signal(signal.SIGINT)
            notes = server.communicate(timeout=60)[1]
        finally:
            server.kill()
    assert server.returncode == 0
    assert "Edits are written to" in notes
    assert "Traceback" not in notes
