"""What stands between the processes, on loopback: links that fail, and an endpoint that stalls."""

import json
import socket
import threading
import zlib
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

LOOPBACK = "127.0.0.1"
BOLT_COMMIT = b"\x00\x02\xb0\x12\x00\x00"


class Link:
    """One connection through a proxy."""

    def __init__(self, near, far):
        self.near, self.far = near, far
        self.silent = False

    def cut(self):
        for end in (self.near, self.far):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def silence(self):
        """As a firewall that has forgotten it: nothing passes again, and neither end is told."""
        self.silent = True


class Proxy:
    """`target` returns the port to forward to, which changes when a process starts again."""

    def __init__(self, target):
        self._target = target
        self._listener = socket.create_server((LOOPBACK, 0))
        self._links = set()
        self.port = self._listener.getsockname()[1]
        self.at_commit = []
        """Each is called with a link and its bytes, in place of passing on one Bolt COMMIT."""
        threading.Thread(target=self._accept, daemon=True).start()

    def links(self):
        return self._links.copy()

    def close(self):
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        for link in self.links():
            link.cut()

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                threading.Thread(target=self._serve, args=(near,), daemon=True).start()

    def _serve(self, near):
        with near, suppress(OSError), socket.create_connection((LOOPBACK, self._target())) as far:
            for end in (near, far):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            self._links.add(link := Link(near, far))
            back = threading.Thread(target=self._carry, args=(link, far, near), daemon=True)
            back.start()
            self._carry(link, near, far)
            back.join()
            self._links.discard(link)

    def _carry(self, link, source, sink):
        with suppress(OSError):
            while data := source.recv(65_536):
                if link.silent:
                    continue
                if data == BOLT_COMMIT and source is link.near:
                    with suppress(IndexError):
                        self.at_commit.pop()(link, data)
                        continue
                sink.sendall(data)
        if not link.silent:
            link.cut()


class Embeddings(ThreadingHTTPServer):
    """An OpenAI-style endpoint that hashes words. It answers only while `flowing` is set."""

    def __init__(self):
        super().__init__((LOOPBACK, 0), _Embed)
        self.url = f"http://{LOOPBACK}:{self.server_port}/v1"
        self.flowing = threading.Event()
        self.flowing.set()
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def handle_error(self, *_):
        """A client that timed out has hung up."""

    def close(self):
        self.flowing.set()
        self.shutdown()
        self.server_close()


class _Embed(BaseHTTPRequestHandler):
    def do_POST(self):
        texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        self.server.flowing.wait()
        rows = [{"index": index, "embedding": _vector(text)} for index, text in enumerate(texts)]
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"data": rows}).encode())

    def log_message(self, *_):
        pass


def _vector(text):
    vector = [0] * 64
    for word in text.split():
        vector[zlib.crc32(word.encode()) % 64] += 1
    return vector
