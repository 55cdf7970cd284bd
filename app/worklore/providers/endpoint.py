"""Calls to an OpenAI-compatible server. No error repeats a key, a request or a reply."""

import random
import threading
from time import monotonic, sleep
from typing import TypeVar

import httpx
from pydantic import BaseModel, HttpUrl, SecretStr, ValidationError

from worklore.core.errors import StartupError, Unavailable

ATTEMPTS = 4
FIRST_PAUSE = 0.25
LONGEST_PAUSE = 10.0
CONNECT_TIMEOUT = 5.0
TURN_SECONDS = 2.0  # how long a call waits for the one that tries a stalled server
REPLY_BYTES = 256_000_000  # the largest batch of the widest vectors, written as decimals

Reply = TypeVar("Reply", bound=BaseModel)


class Endpoint:
    def __init__(
        self, role: str, base: HttpUrl, path: str, key: SecretStr | None, timeout: float
    ) -> None:
        self._role = role
        self._timeout = timeout
        self._stalled = False
        self._trying = threading.Lock()
        self._setting = f"WORKLORE_{role.upper()}"
        url = httpx.URL(str(base))
        self._url = url.copy_with(path=url.path.rstrip("/").removesuffix(path) + path)
        secret = key.get_secret_value().strip() if key else ""
        if not (secret.isascii() and secret.isprintable()):
            raise StartupError(
                f"{self._setting}_API_KEY holds a character that cannot be sent. Copy it again."
            )
        self._client = httpx.Client(
            headers={"Authorization": f"Bearer {secret}"} if secret else {},
            timeout=httpx.Timeout(timeout, connect=min(timeout, CONNECT_TIMEOUT)),
        )

    def post(self, body: dict[str, object], reply: type[Reply]) -> Reply:
        """After a time-out, one call at a time tries the server and the others fail quickly.

        Otherwise they would hold every thread, also those of writes that need no model.
        """
        if self._stalled:
            if not self._trying.acquire(timeout=TURN_SECONDS):
                raise self._late()
            try:
                if self._stalled:
                    return self._send(body, reply)
            finally:
                self._trying.release()
        return self._send(body, reply)

    def _send(self, body: dict[str, object], reply: type[Reply]) -> Reply:
        """Send `body`, again after a pause if the server is busy or the connection fails."""
        for attempt in range(1, ATTEMPTS + 1):
            pause = FIRST_PAUSE * 2 ** (attempt - 1) * random.uniform(1, 1.5)
            deadline = monotonic() + self._timeout
            try:
                with self._client.stream("POST", self._url, json=body) as response:
                    self._stalled = False
                    if response.is_success:
                        return self._read(response, reply, deadline)
            except httpx.TimeoutException:
                # The caller has waited long enough, and the server may still be working on it.
                self._stalled = True
                raise self._late() from None
            except httpx.HTTPError as error:
                cause = f"could not be reached ({type(error).__name__})"
            else:
                status = response.status_code
                cause = f"answered with HTTP {status}"
                if status in (401, 403):
                    raise self.failure(cause, "API_KEY")
                if status != 429 and status < 500:
                    raise self.failure(cause, "URL", "MODEL")
                if (asked := response.headers.get("Retry-After", "")).isdecimal():
                    pause = min(float(asked), LONGEST_PAUSE)
            if attempt < ATTEMPTS:
                sleep(pause)
        raise self.failure(cause, "URL")

    def failure(self, cause: str, *settings: str) -> Unavailable:
        names = " and ".join(f"{self._setting}_{name}" for name in settings)
        return Unavailable(
            f"The {self._role} endpoint {cause}. Try again; if it persists, check {names}."
        )

    def close(self) -> None:
        self._client.close()

    def _late(self) -> Unavailable:
        return self.failure("did not answer in time", "TIMEOUT")

    def _read(self, response: httpx.Response, reply: type[Reply], deadline: float) -> Reply:
        content = bytearray()
        for chunk in response.iter_bytes():
            content += chunk
            if monotonic() > deadline:  # httpx's own limit is on each chunk, so a trickle passes
                raise httpx.ReadTimeout("The reply trickles.")
            if len(content) > REPLY_BYTES:
                raise self.failure(f"sent more than {REPLY_BYTES:,} bytes", "URL")
        try:
            return reply.model_validate_json(content)
        except ValidationError:
            raise self.failure("sent a reply that is not in OpenAI's format", "URL") from None
