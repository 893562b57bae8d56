"""Run one stage. Each is the function of its name, and imports only what it needs."""

import argparse
from importlib import import_module
from pathlib import Path

ARGUMENTS = {
    "data": (Path, "the public collections"),
    "nltk": (Path, "NLTK's data, with its corpora unpacked"),
    "work": (Path, "where the stages keep their files"),
    "name": (str, "a file of pairs: public or written"),
    "minutes": (float, "how long to train"),
    "out": (Path, "the folder of the bundled encoder"),
}
STAGES = {
    "public": ("pairs", ("data", "nltk", "work")),
    "feedback": ("pairs", ("work",)),
    "distant": ("pairs", ("work",)),
    "wordings": ("wordings", ("data", "nltk", "work")),
    "contrasts": ("contrasts", ("data", "nltk", "work")),
    "label": ("teacher", ("work", "name")),
    "restore": ("restore", ("out", "work")),
    "fit": ("fit", ("work", "minutes")),
    "export": ("export", ("work", "out")),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.entailment")
    stages = parser.add_subparsers(dest="stage", required=True)
    for name, (_, needed) in STAGES.items():
        stage = stages.add_parser(name)
        for each in needed:
            stage.add_argument(each, type=ARGUMENTS[each][0], help=ARGUMENTS[each][1])
    arguments = vars(parser.parse_args())
    name = arguments.pop("stage")
    getattr(import_module(f"training.entailment.{STAGES[name][0]}"), name)(**arguments)


if __name__ == "__main__":
    main()
