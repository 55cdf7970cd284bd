"""Run MCP's official conformance suite against a fresh server. It needs Node 22 and npm.

    python tests/mcp/conformance.py [VERSION] [ARGUMENTS OF THE SUITE...]

The suite can send no key, so it talks to a relay on loopback that only adds one.
"""

import http.client
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from worklore import local_server


def relay(url, key):
    class Relay(BaseHTTPRequestHandler):
        def forward(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            headers = {**self.headers, "Authorization": f"Bearer {key}"}
            upstream = http.client.HTTPConnection(url.removeprefix("http://"))
            upstream.request(self.command, self.path, body, headers)
            answer = upstream.getresponse()
            self.send_response_only(answer.status)
            for header in answer.getheaders():
                self.send_header(*header)
            self.send_header("Connection", "close")
            self.end_headers()
            self.wfile.write(answer.read())

        do_GET = do_POST = do_DELETE = forward

    return ThreadingHTTPServer(("127.0.0.1", 0), Relay)


if __name__ == "__main__":
    version, *arguments = sys.argv[1:] or ["0.1.16"]
    with (
        local_server() as server,
        relay(server.url, server.admin_key("acme")) as front,
        tempfile.TemporaryDirectory() as results,
    ):
        threading.Thread(target=front.serve_forever, daemon=True).start()
        suite = ["npx", "--yes", f"@modelcontextprotocol/conformance@{version}", "server"]
        url = f"http://127.0.0.1:{front.server_port}/mcp?scope=acme"
        sys.exit(subprocess.call([*suite, "--url", url, *arguments], cwd=results))
