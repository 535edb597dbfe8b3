"""A Cognee server, over its HTTP API as of version 1.6. Each tenant has a dataset."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any, Self
from uuid import UUID

import httpx
import structlog

from sie.errors import UnavailableError
from sie.llm.breaker import Breaker
from sie.settings import Settings
from sie.storage.cache import Cache
from sie.storage.codec import load

SEARCH_SECONDS = 2
_PIPELINE_SECONDS = 1800
_CHUNK_TOKENS = 200  # About one of our passages.
_HITS = 30
_TRAILER = re.compile(r"\s*\[sie [0-9a-f-]{36} v\d+\]\s*$")

log = structlog.get_logger()


@dataclass(frozen=True, slots=True)
class Chunk:
    document_id: UUID
    """Cognee's own ID for the file."""
    text: str


@dataclass(frozen=True, slots=True)
class _Added:
    dataset_id: UUID
    data_ids: tuple[UUID]


@dataclass(frozen=True)
class Cognee:
    url: str
    http: httpx.AsyncClient
    breaker: Breaker

    @classmethod
    @asynccontextmanager
    async def connect(cls, settings: Settings, cache: Cache) -> AsyncIterator[Self | None]:
        url, key = settings.cognee_url, settings.cognee_api_key
        if url is None:
            yield None
            return
        headers = {"X-Api-Key": key} if key else {}
        async with httpx.AsyncClient(
            base_url=f"{url}/api/v1", headers=headers, timeout=_PIPELINE_SECONDS
        ) as http:
            address = str(http.base_url.copy_with(userinfo=b""))
            yield cls(address, http, Breaker(cache, url, key))

    async def check(self) -> None:
        await self._call("GET", "/datasets", timeout=10)

    async def add(self, tenant_id: UUID, name: str, text: str) -> tuple[UUID, UUID]:
        """The IDs of the dataset and the file. Adding the same again changes nothing."""
        # Cognee keeps equal texts as one file, so removing one document would remove its twin.
        content = f"{text}\n\n[sie {name}]".encode()
        reply = await self._call(
            *("POST", "/add"),
            data={"datasetName": _dataset(tenant_id), "node_set": _dataset(tenant_id)},
            files={"data": (f"{name.replace(' ', '-')}.txt", content, "text/plain")},
        )
        added = load(_Added, reply)
        return added.dataset_id, added.data_ids[0]

    async def cognify(self, tenant_id: UUID) -> None:
        wanted = {"datasets": [_dataset(tenant_id)], "chunkSize": _CHUNK_TOKENS}
        runs = await self._call("POST", "/cognify", json=wanted)
        if not all(run["status"].endswith("Completed") for run in runs.values()):
            raise UnavailableError("Cognee could not process the documents. See its own log.")

    async def remove(self, dataset_id: UUID, data_id: UUID) -> None:
        await self._call("DELETE", f"/datasets/{dataset_id}/data/{data_id}", if_missing=[])

    async def search(self, tenant_id: UUID, query: str) -> list[Chunk]:
        """Empty on any fault, since the built-in search has the same documents."""
        if (await self.breaker.pause()).seconds_left or self.breaker.admit(SEARCH_SECONDS):
            return []
        # Without access control, Cognee searches every dataset. Only the node set narrows it.
        ours = [_dataset(tenant_id)]
        wanted = {"searchType": "CHUNKS", "datasets": ours, "nodeName": ours, "topK": _HITS}
        try:
            async with asyncio.timeout(SEARCH_SECONDS):
                reply = await self._call("POST", "/search", [], json=wanted | {"query": query})
            # With access control, the hits come wrapped by dataset.
            hits = load(
                list[Chunk], [it for part in reply for it in part.get("search_result", [part])]
            )
        except (TimeoutError, UnavailableError, ValueError, TypeError, AttributeError) as fault:
            reason = str(fault) if isinstance(fault, UnavailableError) else type(fault).__name__
            log.warning("cognee_search_failed", fault=reason)
            await self.breaker.failed(reason)
            return []
        self.breaker.succeeded()
        return [Chunk(it.document_id, _TRAILER.sub("", it.text).strip()) for it in hits[:_HITS]]

    async def _call(self, method: str, path: str, if_missing: object = None, **request: Any) -> Any:
        try:
            response = await self.http.request(method, path, **request)
        except httpx.TransportError:
            raise UnavailableError("Cognee cannot be reached. Check SIE_COGNEE_URL.") from None
        if response.status_code == 404 and if_missing is not None:
            return if_missing
        if not response.is_success:
            setting = "API_KEY" if response.status_code in (401, 403) else "URL, and Cognee's log"
            raise UnavailableError(
                f"Cognee answered {response.status_code}. Check SIE_COGNEE_{setting}."
            )
        return response.json() if response.content else None


def _dataset(tenant_id: UUID) -> str:
    return f"sie_{tenant_id.hex}"
