"""Each file here would fill the memory if it were read whole, so each is read under a cap."""

import gzip
import io
import subprocess
import sys
import zipfile
import zlib

import polars as pl
import pytest
from xlsxwriter import Workbook

from purport import files
from purport.files import limits

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits on memory")

MB = limits.MB
CAPPED_READ = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (600 << 20, 600 << 20))
from purport import errors, files
try:
    print(len(files.read(sys.argv[1:]).texts), "texts")
except errors.InputError as error:
    print(type(error).__name__, error)
"""


def capped_read(path):
    run = subprocess.run([sys.executable, "-c", CAPPED_READ, path], capture_output=True, text=True)
    assert run.stderr == ""
    return run.stdout


def zip_bomb():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("part.xml", b" " * (80 * MB))
    return data.getvalue()


def sheet(cells):
    data = io.BytesIO()
    with Workbook(data, {"in_memory": True}) as book:
        page = book.add_worksheet()
        for row, column, text in cells:
            page.write_string(row, column, text)
    return data.getvalue()


def parquet(text, rows):
    data = io.BytesIO()
    pl.select(text=pl.repeat(text, rows)).write_parquet(data)
    return data.getvalue()


def laughs():
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    return f'<!DOCTYPE searchresult [<!ENTITY e0 "ha">{levels}]><searchresult>&e10;</searchresult>'


CASES = {
    "bomb.csv.gz": (lambda: gzip.compress(b"a\n" * (4 * MB)) * 500, "100 times its size"),
    "bomb.xlsx": (zip_bomb, "100 times its size"),
    "bomb.docx": (zip_bomb, "100 times its size"),
    "corner.xlsx": (lambda: sheet([(0, 0, "text"), (1_048_575, 16_383, "a")]), "cells"),
    "shared.xlsx": (lambda: sheet((row, 0, "a" * 32_000) for row in range(25_000)), "memory"),
    "rows.parquet": (lambda: parquet(True, 6_000_000), "5,000,000 rows"),
    "repeats.parquet": (lambda: parquet("a" * 100_000, 10_000), "100 times its size"),
    "deep.json": (lambda: "[" * 1_000_000, "100 deep"),
    "nested.jsonl": (lambda: '{"text": "a", "b": ' + "[" * 100 + "]" * 100 + "}", "100 deep"),
    "sparse.jsonl": (lambda: "".join(f'{{"k{n}": "a"}}\n' for n in range(15_000)), "cells"),
    "deep.xml": (lambda: "<searchresult>" + "<a>" * 1_000_000, "100 deep"),
    "laughs.xml": (laughs, "entit"),
    "deep.html": (lambda: "<div>" * 1_000_000 + "a", "2,048 deep"),
    "cell.csv": (lambda: "id,text\n1," + "a" * (11 * MB), "10,000,000 characters"),
    "line.txt": (lambda: "a" * (11 * MB), "10,000,000 characters"),
    "long.md": (lambda: "a " * (6 * MB), "10,000,000 characters"),
    "wide.csv": (lambda: "a," * MB + "text\n1\n", "16,384 columns"),
    "rows.csv": (lambda: "a\n" * 6_000_000, "5,000,000 rows"),
    "lines.csv": (lambda: "text" + "\n" * (30 * MB), "20,000,000 lines"),
}


@pytest.mark.parametrize("name", CASES)
def test_a_file_past_a_limit_is_refused_by_name(save, name):
    build, message = CASES[name]
    assert message in capped_read(save(name, build()))


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "a.csv").open("wb") as stream:
        stream.truncate(3000 * MB)
    assert "2,048 MB" in capped_read(tmp_path / "a.csv")


def test_a_pdf_bomb_costs_only_itself(save, pdf, tmp_path):
    packer = zlib.compressobj()
    start, block = (
        packer.compress(b" " * (8 * MB)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in "ab"
    )
    save("a.pdf", pdf(start + block * 500))
    for name in "bcd":
        save(f"{name}.pdf", pdf([name]))
    assert capped_read(tmp_path) == "3 texts\n"


def test_files_just_inside_the_limits_are_read(save):
    nested = save("a.jsonl", '{"text": "a", "b": ' + "[" * 99 + "]" * 99 + "}")
    long = save("b.csv.gz", gzip.compress(b"id,text\n1," + b"a" * limits.DOCUMENT_CHARACTERS))
    source = files.read([nested, long])
    assert list(map(len, source.texts)) == [1, limits.DOCUMENT_CHARACTERS]
    assert files.row_from_json(files.row_to_json(source.table.row(0))) == source.table.row(0)
