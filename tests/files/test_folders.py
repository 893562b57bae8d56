import os
import subprocess
import sys

import pytest

from purport import files
from purport.errors import InputError


def test_a_folder_of_any_mix(save, pdf, tmp_path):
    save("b/one.TXT", "first\nline".encode("utf-16"))
    save("a.pdf", pdf(["second"]))
    save("b/cafe\u0301.html", "<p>third")
    save("c/1001", "fourth")
    for litter in (".hidden.txt", ".git/a.txt", "~$a.docx", "a.txt~", "Thumbs.db", "a.purport"):
        save(litter, "litter")
    save("report.html", '<meta name="generator" content="Purport 0.1"><p>litter')
    calls = []
    source = files.read([tmp_path], progress=lambda *call: calls.append(call[1:]))
    assert source.table.columns["path"] == source.ids
    assert dict(zip(source.ids, source.texts, strict=True)) == {
        "a.pdf": "second",
        "b/café.html": "third",
        "b/one.TXT": "first\nline",
        "c/1001": "fourth",
    }
    assert source.ids == sorted(source.ids)
    assert [entry.path.name for entry in source.skipped] == ["a.purport", "report.html"]
    assert calls == [(done, 5) for done in range(1, 6)]


def test_links_loops_and_pipes_end(save, tmp_path):
    save("in/sub/z.txt", "once")
    save("out/b.txt", "outside")
    folder = tmp_path / "in"
    for name, target in {
        "sub/up": "..",
        "a.txt": "sub/z.txt",
        "self": "self",
        "gone.txt": "nothing",
        "more": "../out",
    }.items():
        (folder / name).symlink_to(target)
    os.mkfifo(folder / "pipe.txt")
    source = files.read([folder])
    assert source.ids == ["more/b.txt", "sub/z.txt"]
    assert {entry.path.name for entry in source.skipped} == {
        "up",
        "a.txt",
        "self",
        "gone.txt",
        "pipe.txt",
    }


def test_two_folders_give_distinct_ids(save, tmp_path):
    save("may/a.txt", "one"), save("june/a.txt", "two")
    assert files.read([tmp_path / "may", tmp_path / "june"]).ids == ["may/a.txt", "june/a.txt"]


def test_tables_are_read_unless_they_stand_among_documents(save, tmp_path):
    save("may.csv", "id,text\n1,one\n"), save("june.csv", "id,text\n2,two\n")
    save("out.csv", "id,text,cluster,cluster_name,score\n1,one,0,One,1\n")
    save("sums.csv", "a,b\n1,2\n")
    source = files.read([tmp_path])
    assert (source.texts, source.ids) == (["two", "one"], None)
    assert [entry.path.name for entry in source.skipped] == ["out.csv", "sums.csv"]
    save("notes.txt", "three")
    source = files.read([tmp_path])
    assert source.texts == ["three"]
    assert [entry.path.stem for entry in source.skipped] == ["june", "may", "out", "sums"]
    assert files.read([tmp_path], text=["text"]).texts == ["two", "one", "three"]


def test_a_folder_with_nothing_readable_says_why(save, pdf, tmp_path):
    save("scan.pdf", pdf([]))
    with pytest.raises(InputError, match=r"scan\.pdf.*OCR"):
        files.read([tmp_path])


def test_a_script_needs_no_main_guard_and_its_folder_shadows_nothing(save, pdf, tmp_path):
    for name in "abcd":
        save(f"work/in/{name}.pdf", pdf([name]))
    save("work/pypdfium2.py", "raise SystemExit")
    script = save("run.py", "from purport import files\nprint('ran', *files.read(['in']).texts)")
    run = subprocess.run(
        [sys.executable, "-W", "error", script], cwd=tmp_path / "work", capture_output=True
    )
    assert (run.stdout, run.stderr) == (b"ran a b c d\n", b"")


def test_a_parser_that_overruns_is_stopped_and_the_rest_go_on(save, tmp_path, monkeypatch):
    save("a.html", "<p>slow"), save("b.html", "<p>a quick one")
    monkeypatch.setattr("purport.files.isolation.cores", lambda: 1)
    monkeypatch.setattr("purport.files.limits.parser_seconds", lambda size: 60 * (size > 7))
    source = files.read([tmp_path])
    assert source.texts == ["a quick one"]
    assert "seconds" in source.skipped[0].reason
