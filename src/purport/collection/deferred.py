"""The modules that bring in SciPy and the methods, each imported when it is first used.

Importing them takes longer than reading a collection does.
"""

from typing import TYPE_CHECKING

from purport._runtime import lazy

if TYPE_CHECKING:
    from purport.collection import (  # noqa: F401
        add,
        annotations,
        assign,
        build,
        columns,
        duplicates,
        edit,
        explain,
        finder,
        findings,
        overlap,
        recluster,
        remove,
        search,
        selection,
        split,
        statements,
        subclusters,
        supplied,
        tones,
        trends,
        undo,
    )

__getattr__ = lazy.modules("purport.collection")
