"""The status and media type of an operation's reply, as GraphQL over HTTP specifies them."""

from functools import lru_cache
from typing import Any

import msgspec
from starlette.responses import Response
from strawberry.http import GraphQLHTTPResponse

from sie.api.errors import InternalError

_JSON = "application/json"
_GRAPHQL = "application/graphql-response+json"


def reply(result: GraphQLHTTPResponse, accept: str) -> Response:
    media_type, status = _media_type(accept), 200
    errors: list[Any] = result.get("errors") or []
    # An error with no path arose before any field was run.
    if errors and result.get("data") is None and not any("path" in it for it in errors):
        result.pop("data", None)
        # A client of plain JSON could not tell our 400 from a proxy's.
        if media_type == _GRAPHQL:
            status = 500 if errors[0]["extensions"]["code"] == InternalError.code else 400
    return Response(msgspec.json.encode(result), status, media_type=media_type)


@lru_cache(maxsize=32)
def _media_type(accept: str) -> str:
    weights = dict(map(_weighted, accept.lower().split(",")))
    wanted = weights.get(_GRAPHQL, 0)
    return _GRAPHQL if wanted > 0 and wanted >= weights.get(_JSON, 0) else _JSON


def _weighted(media_range: str) -> tuple[str, float]:
    name, *parameters = (part.strip() for part in media_range.split(";"))
    try:
        return name, next((float(it[2:]) for it in parameters if it.startswith("q=")), 1)
    except ValueError:
        return name, 0
