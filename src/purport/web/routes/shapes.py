"""What the parameters and bodies of several routes have in common."""

from typing import Annotated

from fastapi import Query
from pydantic import BaseModel, ConfigDict, Field

Count = Annotated[
    int | None, Field(ge=1, strict=True, description="How many clusters. Chosen if left out.")
]
Within = Annotated[
    int | None, Query(description="A theme, cluster or subcluster. All documents if left out.")
]
# An id may be any string, a path or ".." included, so it is never part of an address's path.
Id = Annotated[str, Query(description="The document's id.")]
Start = Annotated[int, Query(ge=0, description="How many to pass over.")]
DateColumn = Annotated[str | None, Query(description="The column of dates.")]
By = Annotated[list[str] | None, Query(description="A column of groups to compare. Repeat it.")]
DayFirst = Annotated[
    bool | None, Query(description="Whether 03/04/2025 is 3 April, for this request alone.")
]


class Body(BaseModel):
    """A misspelt field is an error, not a default."""

    model_config = ConfigDict(extra="forbid")


class Members(Body):
    ids: list[str | int]
    at: list[int] | None = Field(
        None, description="For each id, an offset in the one passage to take. Else all are taken."
    )
