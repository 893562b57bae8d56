"""What the parameters and bodies of several routes have in common."""

from typing import Annotated

from fastapi import Depends, Query
from pydantic import BaseModel, ConfigDict, Field

from purport import collection as library
from purport.collection.browse import LANGUAGE
from purport.files.table import matching
from purport.web.state import Open

Count = Annotated[
    int | None, Field(ge=1, strict=True, description="How many clusters. Chosen if left out.")
]
Within = Annotated[int | None, Query(description="A cluster or theme. All documents if left out.")]
# An id may be any string, a path or ".." included, so it is never part of an address's path.
Id = Annotated[str, Query(description="The document's id.")]
Start = Annotated[int, Query(ge=0, description="How many to pass over.")]
DateColumn = Annotated[str | None, Query(description="The column of dates.")]
By = Annotated[list[str] | None, Query(description="A column of groups to compare. Repeat it.")]
DayFirst = Annotated[
    bool | None, Query(description="Whether 03/04/2025 is 3 April, if the column does not show it.")
]


class Body(BaseModel):
    """A misspelt field is an error, not a default."""

    model_config = ConfigDict(extra="forbid")


class Members(Body):
    ids: list[str | int]
    at: list[int] | None = Field(
        None, description="For each id, an offset in the one passage to take. Else all are taken."
    )


class Filter(Body):
    """The arguments of `Collection.select`."""

    where: dict[str, list[str] | str] = {}
    date: str | None = None
    since: str | None = None
    until: str | None = None
    day_first: bool | None = None


def added_columns(collection: library.Collection) -> list[str]:
    """What can be counted by, besides the documents' own columns: the language, if it varies."""
    varies = "," in collection.settings.language
    return [LANGUAGE] if varies and not matching(LANGUAGE, collection.columns) else []


def _chosen(
    opened: Open,
    filter: Annotated[
        str | None,
        Query(description='JSON, such as `{"where": {"product": ["app"]}, "since": "2025-Q2"}`.'),
    ] = None,
) -> list[library.Id] | None:
    if filter is None:
        return None
    return opened.collection.select(**Filter.model_validate_json(filter).model_dump())


Chosen = Annotated[list[library.Id] | None, Depends(_chosen)]
"""The ids that pass the request's filter, or None if it has none."""
