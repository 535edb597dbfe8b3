"""POST /documents: one or more files as a multipart form, so that curl can send them."""

from collections.abc import AsyncGenerator

from starlette.datastructures import FormData, UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from sie.access import policy
from sie.api import errors, limits
from sie.api.context import Context
from sie.api.shared import uuid
from sie.documents.formats import MAX_FILE_BYTES, check_size
from sie.documents.model import Labels, Upload
from sie.errors import BadInputError
from sie.services.documents import DocumentService
from sie.text.dates import parse_date

_FOR_ONE_FILE = ("path", "title", "key", "document_id")
_FIELDS = (*_FOR_ONE_FILE, "document_type", "date", "severity", "domain")


async def upload_documents(request: Request) -> Response:
    documents = (await Context.of(request)).use(DocumentService)
    policy.require_writer(documents.user)  # Before any of the body is stored.
    form = await _read_form(limits.with_body_limit(request, limits.MAX_UPLOAD_BYTES))
    try:
        files, fields = _parts(form)
        results = [await _load(documents, file, fields) for file in files]
    finally:
        await form.close()
    is_whole = all(result["status"] != "refused" for result in results)
    return JSONResponse({"documents": results}, 200 if is_whole else 422)


class _WholeFormParser(MultiPartParser):
    """Starlette takes a form that is cut short, without its last file or label."""

    _has_ended = False

    def on_part_data(self, data: bytes, start: int, end: int) -> None:
        # A file that is already too large will be refused, so the rest of it is not stored.
        file = self._current_part.file
        if file is None or (file.size or 0) <= MAX_FILE_BYTES:
            super().on_part_data(data, start, end)

    def on_end(self) -> None:
        self._has_ended = True

    async def parse(self) -> FormData:
        form = await super().parse()
        if not self._has_ended:
            for file in self._files_to_close_on_error:
                file.close()
            raise MultiPartException("It ends before its closing boundary.")
        return form


async def _read_form(request: Request) -> FormData:
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        return FormData()
    try:
        return await _WholeFormParser(request.headers, _in_megabytes(request)).parse()
    except MultiPartException as fault:
        raise BadInputError(f"The form cannot be read: {fault.message}") from None


async def _in_megabytes(request: Request) -> AsyncGenerator[bytes, None]:
    """Each piece costs a trip to a thread to be stored, which is slow on a busy server."""
    held = bytearray()
    async for chunk in request.stream():
        held += chunk
        if len(held) >= limits.MEGABYTE:
            yield bytes(held)
            held.clear()
    yield bytes(held)


def _parts(form: FormData) -> tuple[list[UploadFile], dict[str, str]]:
    files = [value for _, value in form.multi_items() if isinstance(value, UploadFile)]
    fields = {name: value for name, value in form.items() if isinstance(value, str) and value}
    if not files:
        raise BadInputError("Send a multipart form with a file: curl -F file=@memo.pdf")
    if unknown := fields.keys() - _FIELDS:
        raise BadInputError(f"Unknown field {min(unknown)!r}. Use {', '.join(_FIELDS)}.")
    if repeated := [name for name in fields if len(form.getlist(name)) > 1]:
        raise BadInputError(f"{repeated[0]} is given twice. It applies to every file in the form.")
    if len(files) > 1 and (single := fields.keys() & _FOR_ONE_FILE):
        raise BadInputError(f"{min(single)} belongs to one file, so send one file at a time.")
    return files, fields


async def _load(
    documents: DocumentService, file: UploadFile, fields: dict[str, str]
) -> dict[str, object]:
    path = fields.get("path") or file.filename or ""
    try:
        check_size(file.size or 0)
        labels = Labels.checked(
            fields.get("title"),
            fields.get("document_type"),
            parse_date(fields["date"]) if "date" in fields else None,
            fields.get("severity"),
            fields.get("domain"),
        )
        replaces = uuid(fields.get("document_id"))
        upload = Upload(path, await file.read(), labels, fields.get("key"), replaces)
        document, outcome = await documents.load(upload)
    except Exception as fault:  # Whatever is wrong with one file, the rest still load.
        error, path = errors.public(fault, "/documents"), errors.shown(path)
        message = errors.shown(f"{path}: {error}")
        return {"path": path, "status": "refused", "code": error.code, "message": message}
    return {"path": path, "status": outcome, "id": str(document.id), "version": document.version}
