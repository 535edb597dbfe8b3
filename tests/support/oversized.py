"""Requests far beyond the limits, and a cap on the server's memory. The benchmarks use them too."""

import http.client
import io
import json
import resource
import select
import socket
import zipfile
from contextlib import suppress
from functools import cache
from pathlib import Path

MEGABYTE = 2**20
HEADROOM = 300 * MEGABYTE


def cap_memory(pid):
    """Leaves the process, and each that it starts, less room than the largest requests need."""
    used = int(Path(f"/proc/{pid}/statm").read_text().split()[5]) * resource.getpagesize()
    resource.prlimit(pid, resource.RLIMIT_DATA, (used + HEADROOM, used + HEADROOM))


@cache
def expanding_archive():
    """Unpacks to 500 MB."""
    packed = io.BytesIO()
    with (
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("word/document.xml", "w") as part,
    ):
        for chunk in _filler(500):
            part.write(chunk)
    return packed.getvalue()


def _understated_archive():
    true, false = (size.to_bytes(4, "little") for size in (500 * MEGABYTE, 1000))
    return expanding_archive().replace(true, false)


@cache
def crowded_archive():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for number in range(30_000):
            archive.writestr(str(number), b"")
    return packed.getvalue()


def _filler(megabytes):
    return (b"a" * MEGABYTE for _ in range(megabytes))


def _query(client, text):
    return client.post("/graphql", json={"query": text}).json()["errors"][0]["extensions"]["code"]


def _upload(client, name, content):
    # As a file, which httpx sends in pieces. It would copy one long string again and again.
    files = {"file": (name, io.BytesIO(content))}
    (result,) = client.post("/documents", files=files).json()["documents"]
    return result.get("code")


def _streamed(client, head, chunks):
    """Stops sending once the server has replied, as curl does. Returns the reply."""
    with socket.create_connection(("127.0.0.1", client.base_url.port), 120) as connection:
        with suppress(ConnectionError):
            connection.sendall(head.encode())
            for chunk in chunks:
                if select.select([connection], [], [], 0)[0]:
                    break
                connection.sendall(chunk)
        reply = http.client.HTTPResponse(connection)
        reply.begin()
        return reply.status, reply.read()


def _post(client, path, headers, chunks):
    head = f"POST {path} HTTP/1.1\r\nHost: sie\r\nAuthorization: {client.headers['authorization']}"
    _, body = _streamed(client, "\r\n".join([head, *headers, "", ""]), chunks)
    return json.loads(body)["errors"][0]["extensions"]["code"]


def _endless_body(client):
    headers = ["Content-Type: application/json", "Transfer-Encoding: chunked"]
    chunks = (b"%x\r\n%b\r\n" % (len(it), it) for it in _filler(1000))
    return _post(client, "/graphql", headers, chunks)


def _huge_upload(client):
    headers = ["Content-Type: multipart/form-data; boundary=b", f"Content-Length: {2**30}"]
    return _post(client, "/documents", headers, _filler(1024))


def _endless_url(client):
    return _streamed(client, "GET /graphql?query=", _filler(1000))[0]


LIMIT = "LIMIT_EXCEEDED"
REFUSALS = {
    "a query of 10 MB": (lambda it: _query(it, "{" + "me { id } " * 2**20 + "}"), LIMIT),
    "a query of 500 KB": (lambda it: _query(it, "{" + "me { id } " * 50_000 + "}"), LIMIT),
    "a URL of 1 GB": (_endless_url, 400),
    "a body of 1 GB, length undeclared": (_endless_body, LIMIT),
    "an upload of 1 GB": (_huge_upload, LIMIT),
    "a file of 100 MB": (lambda it: _upload(it, "a.txt", bytes(100 * MEGABYTE)), LIMIT),
    "a DOCX that unpacks to 500 MB": (lambda it: _upload(it, "a.docx", expanding_archive()), LIMIT),
    "an XLSX that does": (lambda it: _upload(it, "a.xlsx", expanding_archive()), LIMIT),
    "a PPTX that does": (lambda it: _upload(it, "a.pptx", expanding_archive()), LIMIT),
    "a DOCX that does, and denies it": (
        lambda it: _upload(it, "a.docx", _understated_archive()),
        "BAD_USER_INPUT",
    ),
    "a DOCX of 30,000 parts": (lambda it: _upload(it, "a.docx", crowded_archive()), LIMIT),
}
"""Each sends its request through a client, and should return the code or status beside it."""
