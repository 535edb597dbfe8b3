"""uvicorn's fast HTTP parser, which would otherwise store a URL or header of any length."""

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from sie.api.limits import MAX_BODY_BYTES


class BoundedProtocol(HttpToolsProtocol):
    _head_bytes = 0

    def data_received(self, data: bytes) -> None:
        self._head_bytes += len(data)
        super().data_received(data)
        if self._head_bytes > MAX_BODY_BYTES and not self.transport.is_closing():
            self.send_400_response("The request's URL and headers are too large.")

    def on_headers_complete(self) -> None:
        self._head_bytes = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        super().on_body(body)
