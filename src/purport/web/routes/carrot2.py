"""Carrot2's REST API (4.x), so that a client written for it changes only its address."""

import json
import time
from collections.abc import Iterator
from itertools import chain
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import Response
from pydantic import BaseModel, Field

import purport
from purport.concepts.analysis import analyse
from purport.errors import InputError, LimitError, unknown
from purport.language import NAMES, language_of, settled
from purport.naming import phrases_of
from purport.search import Group
from purport.settings import AUTO, Settings
from purport.web import limits
from purport.web.dictionaries import Dictionary, listed
from purport.web.state import Server

router = APIRouter(prefix="/service", tags=["Carrot2"])

# Each name gives Purport's own grouping.
ALGORITHMS = ("Bisecting K-Means", "Lingo", "STC")
TEMPLATES = {
    "bkmeans": "Bisecting K-Means",
    "frontend-default": "Lingo",
    "lingo": "Lingo",
    "stc": "STC",
}
# Each language's code, by Purport's name for it and by those that Carrot2 adds.
LANGUAGES = {name: code for code, name in NAMES.items()} | {
    "Brazilian": "pt",
    "Chinese-Simplified": "zh",
    "Chinese-Traditional": "zh",
}

# Carrot2 takes any other value of a flag for off.
ON = ("", "true", "yes", "on", "enabled")

Flag = Annotated[str | None, Query(description="On if empty, `true`, `yes`, `on` or `enabled`.")]
_EXAMPLE = {
    "language": "English",
    "algorithm": "Lingo",
    "parameters": {"queryHint": "jaguar"},
    "documents": [
        {"title": "Jaguar unveils an electric car"},
        {"title": "Used Jaguar cars for sale"},
        {"title": "The jaguar is a big cat of the rainforest"},
        {"title": "Saving the jaguar and other wild cats"},
    ],
}
_BODY = {"content": {"application/json": {"schema": {"type": "object"}, "example": _EXAMPLE}}}


class Dictionaries(BaseModel):
    wordFilters: list[Dictionary] | None = None
    labelFilters: list[Dictionary] | None = None


class Parameters(BaseModel):
    """Any other parameter is accepted, and has no effect."""

    clusterCount: int | None = Field(None, ge=1)
    desiredClusterCount: int | None = Field(None, ge=1)
    maxClusters: int | None = Field(None, ge=1)
    queryHint: str | None = None
    dictionaries: Dictionaries | None = None


class ClusterRequest(BaseModel):
    language: str | None = None
    algorithm: str | None = None
    parameters: Parameters | None = None
    documents: list[dict[str, Any]] | None = None


@router.get("/list", response_class=Response)
def list_algorithms(indent: Flag = None) -> Response:
    """The names of algorithms, languages and templates that a request may use."""
    templates = {
        name: {"language": "English", "algorithm": algorithm}
        for name, algorithm in TEMPLATES.items()
    }
    algorithms = dict.fromkeys(ALGORITHMS, sorted(LANGUAGES))
    return _json({"algorithms": algorithms, "templates": templates}, indent)


@router.post("/cluster", response_class=Response, openapi_extra={"requestBody": _BODY})
async def cluster_results(
    request: Request,
    server: Server,
    template: str | None = None,
    indent: Flag = None,
    serviceInfo: Flag = None,
) -> Response:
    """Put search results into named groups. Every field of a document is text to cluster."""
    began = time.perf_counter()
    if template and template not in TEMPLATES:
        raise unknown("template", template, TEMPLATES)
    # Read by hand, since Carrot2's clients send JSON under several content types.
    body = await request.body()
    async with server.grouping.take():
        started = time.perf_counter()
        answer: dict[str, Any] = {
            "clusters": await run_in_threadpool(_clusters, body, server.encoder)
        }
    if _is_on(serviceInfo):
        now = time.perf_counter()
        answer["serviceInfo"] = {
            "clusteringTimeMillis": round(1000 * (now - started)),
            "requestHandlingTimeMillis": round(1000 * (now - began)),
        }
    return _json(answer, indent)


def _clusters(body: bytes, encoder: str | None) -> list[dict[str, Any]]:
    try:
        parsed = json.loads(body)
    except (ValueError, RecursionError) as error:
        raise InputError(f"The request is not valid JSON: {error}.") from error
    request = ClusterRequest.model_validate(parsed)
    if request.documents is None and any(isinstance(value, list) for value in parsed.values()):
        raise InputError('The request has no "documents". Put the list of results under that key.')
    if request.algorithm is not None and request.algorithm not in ALGORITHMS:
        raise unknown("algorithm", request.algorithm[:200], ALGORITHMS)
    if request.language is not None and request.language not in LANGUAGES:
        raise unknown("language", request.language[:200], sorted(LANGUAGES))
    if len(request.documents or ()) > limits.CARROT2_DOCUMENTS:
        raise LimitError(
            f"One request has at most {limits.CARROT2_DOCUMENTS:,} documents. For more, upload "
            "them as a collection."
        )
    texts = list(map(_text, request.documents or ()))
    parameters = request.parameters or Parameters.model_validate({})
    dictionaries = parameters.dictionaries or Dictionaries()
    settings = settled(Settings(language=LANGUAGES.get(request.language or "", AUTO)), texts)
    stop_words: set[str] = set()
    if words := dictionaries.wordFilters:
        stop_words = listed(
            words, analyse(texts, (), language_of(settings)).words.forms if texts else ()
        )

    def group(k: int | None) -> list[Group]:
        return purport.group_results(
            texts,
            parameters.queryHint,
            k=k,
            encoder=encoder,
            stop_words=stop_words,
            language=settings.language,
        )

    k = parameters.clusterCount
    if not k and parameters.desiredClusterCount:
        # Only a hint, so a short page is not cut into single results.
        k = min(parameters.desiredClusterCount, len(texts) // 2 + 1)
    groups = group(k)
    if parameters.maxClusters and len(groups) > parameters.maxClusters:
        groups = group(parameters.maxClusters)
    return [
        {"labels": [label], "documents": each.members, "clusters": [], "score": each.score}
        for each, label in zip(
            groups, _labels(groups, dictionaries.labelFilters or []), strict=True
        )
        if label
    ]


def _labels(groups: list[Group], filters: list[Dictionary]) -> Iterator[str | None]:
    """Each group's name, or else a phrase of it or a concept: the first that passes the filters."""
    choices = [[each.name, *phrases_of(each.name), *each.concepts] for each in groups]
    tried = {part for label in chain(*choices) for part in (label, *phrases_of(label))}
    filtered = listed(filters, tried, capitalised=True)
    taken = {each.name for each in groups}
    for name, *others in choices:
        free = [name, *(label for label in others if label not in taken)]
        label = next((x for x in free if filtered.isdisjoint([x, *phrases_of(x)])), None)
        taken.add(label or name)
        yield label


def _text(document: dict[str, Any]) -> str:
    """Its fields as paragraphs."""
    fields = (value if isinstance(value, list) else [value] for value in document.values())
    values = [value for field in fields for value in field if value is not None]
    if any(isinstance(value, list | dict) for value in values):
        raise InputError("A document's field must be a string or a list of strings.")
    return "\n\n".join(map(str, values))


def _is_on(flag: str | None) -> bool:
    return flag is not None and flag.lower() in ON


def _json(answer: object, indent: str | None) -> Response:
    text = json.dumps(answer, indent=2 if _is_on(indent) else None)
    return Response(text, media_type="application/json")
