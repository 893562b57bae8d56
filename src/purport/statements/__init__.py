"""Statements: the things that documents say, however each words them.

`read` turns texts into `Clauses`, which depend on each text alone and can be kept. `summarise`
turns one cluster's clauses into its statements, and `matching` those that a `RoleFilter` selects.
"""

from purport.clauses.records import Clauses, joined
from purport.statements.filters import RoleFilter
from purport.statements.reading import clauses_of, read
from purport.statements.summary import Group, matching, summarise

__all__ = [
    "Clauses",
    "Group",
    "RoleFilter",
    "clauses_of",
    "joined",
    "matching",
    "read",
    "summarise",
]
