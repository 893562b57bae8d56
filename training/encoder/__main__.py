"""Run one stage. Each is the function of its name, and imports only what it needs."""

import argparse
from importlib import import_module
from pathlib import Path

START = "sentence-transformers/all-MiniLM-L6-v2"
TEACHERS = ["sentence-transformers/all-mpnet-base-v2", START]
ENCODERS = ["purport-small", "Xenova/all-MiniLM-L6-v2"]
WRITER = "HuggingFaceTB/SmolLM2-135M-Instruct"

FOLDERS = {
    "data": "the public collections",
    "wordnet": "WordNet 3.0's data.noun and its kin",
    "work": "where the stages keep their files",
    "out": "where the bundled files go",
}

# Each stage: its module, its folders, and its options with their defaults. Models are hub names
# or folders.
STAGES = {
    "gather": ("texts", ("data", "wordnet", "work"), {}),
    "generate": (
        "generate",
        ("work",),
        {"writer": WRITER, "start": START, "seconds": 370, "batch": 7168, "seed": 0},
    ),
    "distil": (
        "distil",
        ("work",),
        {"start": START, "teachers": TEACHERS, "label_seconds": 170, "seconds": 546, "rows": 384},
    ),
    "export": ("export", ("work", "out"), {}),
    "reference": ("evaluate", ("data", "work"), {"teachers": TEACHERS}),
    "speed": ("evaluate", ("data",), {"encoders": ENCODERS}),
    "evaluate": (
        "evaluate",
        ("data", "work"),
        {"encoders": [*ENCODERS, "words"]},
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.encoder")
    stages = parser.add_subparsers(dest="stage", required=True)
    for name, (_, folders, options) in STAGES.items():
        stage = stages.add_parser(name)
        for folder in folders:
            stage.add_argument(folder, type=Path, help=FOLDERS[folder])
        for option, default in options.items():
            kind = {"nargs": "+"} if isinstance(default, list) else {"type": type(default)}
            flag = "--" + option.replace("_", "-")
            stage.add_argument(flag, default=default, help="default: %(default)s", **kind)
    arguments = vars(parser.parse_args())
    name = arguments.pop("stage")
    getattr(import_module(f"training.encoder.{STAGES[name][0]}"), name)(**arguments)


if __name__ == "__main__":
    main()
