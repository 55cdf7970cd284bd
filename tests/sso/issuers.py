"""Two issuers on loopback: a real provider, and one that signs anything and can misbehave."""

import base64
import hashlib
import json
import secrets
import subprocess
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support.api import HTTP

DISCOVERY = "/.well-known/openid-configuration"


@contextmanager
def real_provider():
    folder = Path(__file__).parent
    if not (folder.parent / "node_modules" / "oidc-provider").exists():
        pytest.skip("oidc-provider is not installed: run `npm install` in tests/")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["node", folder / "provider.mjs"], **pipes) as process:
        try:
            yield Provider(next(x.split()[1] for x in process.stdout if x.startswith("ISSUER")))
        finally:
            process.kill()


class Provider:
    def __init__(self, url):
        self.url = url

    def register(self, redirect_uri):
        """A public client. Returns its id."""
        client = {"redirect_uris": [redirect_uri], "token_endpoint_auth_method": "none"}
        return HTTP.post(f"{self.url}/reg", json=client).json()["client_id"]

    def authorize(self, client, redirect_uri, subject, **more):
        """Play the browser. Returns the code and its verifier."""
        verifier = secrets.token_urlsafe(32)
        challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest())
        asked = {
            "client_id": client,
            "redirect_uri": redirect_uri,
            "response_type": "code",
            "scope": "openid api",
            "code_challenge": challenge.decode().rstrip("="),
            "code_challenge_method": "S256",
        }
        with httpx.Client(base_url=self.url, trust_env=False, timeout=60) as browser:
            form = browser.get("/auth", params=asked | more).headers["location"]
            onward = browser.post(form, data={"subject": subject}).headers["location"]
            return httpx.URL(browser.get(onward).headers["location"]).params["code"], verifier

    def tokens(self, client, redirect_uri, subject, **more):
        code, verifier = self.authorize(client, redirect_uri, subject, **more)
        form = {"grant_type": "authorization_code", "code": code, "code_verifier": verifier}
        form |= {"client_id": client, "redirect_uri": redirect_uri}
        return HTTP.post(f"{self.url}/token", data=form).json()


class Signer:
    def __init__(self):
        self.fetched, self.keys, self.instead = [], {}, {}
        self.asked, self.answering = threading.Event(), threading.Event()
        self.answering.set()
        signer = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                status, headers, body = signer.answer(self.path.removeprefix(prefix))
                self.send_response(status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(json.dumps(body).encode())

            def log_message(self, *_):
                pass

        # A port may be used again, and the server must not take this issuer for an earlier one.
        prefix = f"/{secrets.token_hex(4)}"
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *_: None  # a caller may hang up
        self.url = f"http://127.0.0.1:{self._server.server_port}{prefix}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        self.add_key("first")

    def close(self):
        self.answering.set()
        self._server.shutdown()
        self._server.server_close()

    def answer(self, path):
        self.fetched.append(path)
        self.asked.set()
        self.answering.wait(120)
        if path in self.instead:
            return self.instead[path]
        if path == DISCOVERY:
            return 200, {}, {"issuer": self.url, "jwks_uri": f"{self.url}/keys"}
        keys = [
            jwt.get_algorithm_by_name(algorithm).to_jwk(key.public_key(), True) | {"kid": id}
            for id, (key, algorithm) in self.keys.items()
        ]
        return 200, {}, {"keys": keys}

    def add_key(self, id, key=None, algorithm="ES256"):
        self.keys[id] = (key or ec.generate_private_key(ec.SECP256R1()), algorithm)

    def sign(self, sub, aud="app", kid="first", using=None, **claims):
        """A claim of None is left out. `using` is a key and an algorithm, in place of `kid`'s."""
        claims = {"iss": self.url, "sub": sub, "aud": aud, "exp": time.time() + 86_400} | claims
        payload = json.dumps({name: value for name, value in claims.items() if value is not None})
        return jwt.api_jws.encode(payload.encode(), *(using or self.keys[kid]), {"kid": kid})
