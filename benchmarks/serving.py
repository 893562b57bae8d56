"""A server of the benchmark's own at 127.0.0.1, and a client for it."""

import subprocess
from contextlib import contextmanager

import httpx
import psutil

from benchmarks.measuring import PURPORT


@contextmanager
def serving(folder):
    """The address and the process of a server on this folder of collections."""
    command = [*PURPORT, "serve", "--port", "0", "--folder", folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[-1], psutil.Process(server.pid)
        finally:
            server.terminate()


def connect(address):
    return httpx.Client(base_url=address, timeout=120, trust_env=False)


def call(client, method, path, **options):
    return client.request(method, path, **options).raise_for_status().json()


def upload(client, table):
    """Send the content of one CSV file, and give the upload's id."""
    id = call(client, "POST", "/api/uploads")["id"]
    call(client, "PUT", f"/api/uploads/{id}/files/table.csv", content=table)
    return id
