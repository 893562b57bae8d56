"""Statements: the things that documents say, however each words them.

`read` turns texts into `Clauses`, which depend on each text alone and can be kept. Roles cut and
word the candidates, vectors choose what to ask about, and the entailment model counts. `summarise`
gives what some `Texts` say most, `saying` those that say one thing, and `matching` what a
`RoleFilter` selects. `subjects` stands in for `summarise` in other languages.
"""

from purport.clauses.records import Clauses, joined
from purport.statements.filters import RoleFilter
from purport.statements.groups import Group, Texts
from purport.statements.questions import checked_wording, matching, saying
from purport.statements.reading import clauses_of, read
from purport.statements.subjects import subjects
from purport.statements.summary import sources, summarise

__all__ = [
    "Clauses",
    "Group",
    "RoleFilter",
    "Texts",
    "checked_wording",
    "clauses_of",
    "joined",
    "matching",
    "read",
    "saying",
    "sources",
    "subjects",
    "summarise",
]
