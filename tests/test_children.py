import subprocess
import sys

from purport._runtime import subprocesses


def test_a_child_imports_nothing_from_a_folder_that_it_moves_into(tmp_path, monkeypatch):
    (tmp_path / "upload").mkdir()
    (tmp_path / "upload" / "colorsys.py").write_text("print('from the upload')")
    (tmp_path / "child.py").write_text(
        "import os\ndef main():\n    os.chdir('upload')\n    import colorsys\n    print('done')\n"
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", ["", *sys.path])
    assert subprocess.check_output(subprocesses.command("child", "main"), text=True) == "done\n"
