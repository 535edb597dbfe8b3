"""Cognee's HTTP API, with the replies that version 1.6 gives, and no isolation of datasets."""

from dataclasses import dataclass, field
from uuid import NAMESPACE_OID, uuid5

from starlette.responses import JSONResponse, Response

from tests.support.loopback import until_abandoned


@dataclass
class Cognee:
    files: dict[str, str] = field(default_factory=dict)
    datasets: set[str] = field(default_factory=set)
    hits_hold: str = ""
    forged: list[dict] = field(default_factory=list)
    fault: str | None = None
    searches: int = 0

    async def handle(self, request):
        action = request.url.path.removeprefix("/api/v1/").split("/")[0]
        if request.headers.get("x-api-key") != "test-key":
            return JSONResponse({"detail": "Unauthorized"}, 401)
        return await getattr(self, f"_{action}")(request)

    async def _add(self, request):
        async with request.form() as form:
            text, dataset = (await form["data"].read()).decode(), form["datasetName"]
        data_id = str(uuid5(NAMESPACE_OID, text))
        self.files[data_id] = text
        self.datasets.add(dataset)
        ids = {"dataset_id": str(uuid5(NAMESPACE_OID, dataset)), "data_ids": [data_id]}
        return JSONResponse({"status": "PipelineRunCompleted"} | ids)

    async def _cognify(self, request):
        (dataset,) = (await request.json())["datasets"]
        return JSONResponse(
            {str(uuid5(NAMESPACE_OID, dataset)): {"status": "PipelineRunCompleted"}}
        )

    async def _datasets(self, request):
        if request.method == "DELETE":
            del self.files[request.url.path.rpartition("/")[2]]
        return JSONResponse(None if request.method == "DELETE" else [])

    async def _search(self, request):
        self.searches += 1
        if self.fault == "hang":
            await until_abandoned(request)
        if self.fault:
            return Response("<html>", 500 if self.fault == "500" else 200)
        hits = [
            {"document_id": data_id, "text": paragraph}
            for data_id, text in self.files.items()
            for paragraph in text.split("\n\n")
            if self.hits_hold and self.hits_hold in paragraph
        ]
        return JSONResponse([*self.forged, *hits])
