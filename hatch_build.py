"""The build hook that compiles WordNet into the wheel, or into the checkout if it is editable."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class WordNetHook(BuildHookInterface):
    def initialize(self, version, build_data):
        sys.path.insert(0, self.root)
        from wordnet_compiler import IN_CHECKOUT, compile_to

        self._scratch = TemporaryDirectory()
        if version == "editable":
            compile_to(IN_CHECKOUT)
        else:
            compile_to(Path(self._scratch.name))
            build_data["force_include"][self._scratch.name] = "purport/data/wordnet"

    def finalize(self, version, build_data, artifact_path):
        self._scratch.cleanup()
