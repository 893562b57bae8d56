"""Run one stage. Each is the function of its name, and imports only what it needs."""

import argparse
from importlib import import_module
from pathlib import Path

FOLDERS = {
    "data": "the public collections",
    "vader": "the source archive of vaderSentiment 3.3.2, with hutto_ICWSM_2014 unpacked in it",
    "nltk": "NLTK's data, with opinion_lexicon, pros_cons and product_reviews_2 unpacked",
    "work": "where the stages keep their files",
    "out": "where the bundled file goes",
}
STAGES = {
    "gather": ("texts", ("data", "vader", "nltk", "work")),
    "fit": ("fit", ("work", "out")),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.tone")
    stages = parser.add_subparsers(dest="stage", required=True)
    for name, (_, folders) in STAGES.items():
        stage = stages.add_parser(name)
        for folder in folders:
            stage.add_argument(folder, type=Path, help=FOLDERS[folder])
    arguments = vars(parser.parse_args())
    name = arguments.pop("stage")
    getattr(import_module(f"training.tone.{STAGES[name][0]}"), name)(**arguments)


if __name__ == "__main__":
    main()
