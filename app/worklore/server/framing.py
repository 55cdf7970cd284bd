"""A limit on a request's address and headers, which uvicorn would gather without end."""

import orjson
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from worklore.core import limits

_ERROR = {
    "message": f"The address and headers are over {limits.HEAD_BYTES:,} bytes. Use POST.",
    "extensions": {"code": "LIMIT_EXCEEDED"},
}
_BODY = orjson.dumps({"errors": [_ERROR]})
_REFUSAL = (
    b"HTTP/1.1 431 Request Header Fields Too Large\r\ncontent-type: application/json\r\n"
    b"content-length: %d\r\nconnection: close\r\n\r\n%s" % (len(_BODY), _BODY)
)
_LINGER_SECONDS = 2


class BoundedHeads(HttpToolsProtocol):
    _gathered = 0
    """Bytes received since the parser last handed anything on."""

    def data_received(self, data: bytes | memoryview) -> None:
        if self._gathered > limits.HEAD_BYTES:
            return
        self._gathered += len(data)
        super().data_received(data)
        if self._gathered > limits.HEAD_BYTES and self.transport.get_protocol() is self:
            self.transport.write(_REFUSAL)
            # Closing on unread data would reset the connection before the answer is read.
            self.loop.call_later(_LINGER_SECONDS, self.transport.close)

    def on_headers_complete(self) -> None:
        self._gathered = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._gathered = 0
        super().on_body(body)
