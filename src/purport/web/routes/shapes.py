"""What the bodies of several routes have in common."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

Count = Annotated[
    int | None, Field(ge=1, strict=True, description="How many clusters. Chosen if left out.")
]


class Body(BaseModel):
    """A misspelt field is an error, not a default."""

    model_config = ConfigDict(extra="forbid")
