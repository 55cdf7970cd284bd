"""HTTP, by urllib3 and aiohttp: each costs a fraction of what httpx adds to a request."""

import os
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Protocol
from urllib.parse import unquote
from urllib.request import getproxies, proxy_bypass

import urllib3
from urllib3.exceptions import ConnectTimeoutError, HTTPError, ProxyError, ReadTimeoutError

from worklore.client.errors import InvalidInput, Timeout, Unavailable, Unreachable

if TYPE_CHECKING:
    import asyncio

    import aiohttp

Headers = Mapping[str, str]

_CONNECT_SECONDS = 5
_CONNECTIONS = 64
_LOOPBACK = ("127.0.0.1", "localhost", "[::1]")


class Answer(NamedTuple):
    status: int
    body: bytes
    retry_after: str | None = None


class AsyncTransport(Protocol):
    async def post(self, body: bytes, headers: Headers) -> Answer: ...

    async def close(self) -> None: ...


class _Endpoint:
    def __init__(self, url: str, timeout: float) -> None:
        try:
            parts = urllib3.util.parse_url(url)
        except HTTPError:
            parts = urllib3.util.Url()
        if parts.scheme not in ("http", "https") or not parts.host or parts.auth or parts.query:
            raise InvalidInput("The server's URL must look like http://127.0.0.1:8484.")
        self._url = f"{url}/graphql"
        self._timeout = timeout
        self._connect_timeout = min(timeout, _CONNECT_SECONDS)
        direct = parts.host in _LOOPBACK or proxy_bypass(parts.host)
        self._proxy = None if direct else getproxies().get(parts.scheme)

    def _unreachable(self, cause: BaseException) -> Unreachable:
        reason = getattr(cause.__cause__, "strerror", None) or cause
        return Unreachable(
            f"Cannot reach {self._url}: {reason}. "
            "Start a server with `worklore serve`, or set WORKLORE_URL."
        )

    def _late(self) -> Timeout:
        return Timeout(f"{self._url} did not answer in {self._timeout:g} s. Raise the timeout.")

    def _broken(self, cause: BaseException) -> Unavailable:
        return Unavailable(f"The connection to {self._url} failed: {cause}")


class Http(_Endpoint):
    _process = os.getpid()

    @cached_property
    def _pools(self) -> urllib3.PoolManager:
        timeout = urllib3.Timeout(connect=self._connect_timeout, read=self._timeout)
        if not self._proxy:
            return urllib3.PoolManager(timeout=timeout, maxsize=_CONNECTIONS)
        login = urllib3.util.parse_url(self._proxy).auth
        headers = urllib3.make_headers(proxy_basic_auth=login and unquote(login))
        return urllib3.ProxyManager(
            self._proxy, proxy_headers=headers, timeout=timeout, maxsize=_CONNECTIONS
        )

    def post(self, body: bytes, headers: Headers) -> Answer:
        if self._process != os.getpid():  # on a socket shared by a fork, answers would cross
            self._process = os.getpid()
            self.close()
        # http.client writes Latin-1, and the server reads UTF-8.
        headers = {name: value.encode().decode("latin-1") for name, value in headers.items()}
        try:
            response = self._pools.urlopen(
                "POST", self._url, body=body, headers=headers, retries=False, redirect=False
            )
        except (ConnectTimeoutError, ProxyError) as error:
            raise self._unreachable(error) from None
        except ReadTimeoutError:
            raise self._late() from None
        except HTTPError as error:
            raise self._broken(error) from None
        return Answer(response.status, response.data, response.headers.get("retry-after"))

    def close(self) -> None:
        if pools := vars(self).pop("_pools", None):
            pools.clear()


class AsyncHttp(_Endpoint):
    """Imports aiohttp on first use, since that takes longer than all the rest of the client."""

    @cached_property
    def _sessions(self) -> "dict[asyncio.AbstractEventLoop, aiohttp.ClientSession]":
        """A session works only on the event loop that it was made on."""
        return {}

    async def post(self, body: bytes, headers: Headers) -> Answer:
        import asyncio

        import aiohttp

        loop = asyncio.get_running_loop()
        if loop not in self._sessions:
            for ended in [other for other in list(self._sessions) if other.is_closed()]:
                await self._sessions.pop(ended).close()
            self._sessions[loop] = aiohttp.ClientSession(
                timeout=aiohttp.ClientTimeout(self._timeout, sock_connect=self._connect_timeout),
                cookie_jar=aiohttp.DummyCookieJar(),
                proxy=self._proxy,
            )
        try:
            async with self._sessions[loop].post(
                self._url, data=body, headers=headers, allow_redirects=False
            ) as response:
                wait = response.headers.get("retry-after")
                return Answer(response.status, await response.read(), wait)
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError) as error:
            raise self._unreachable(error) from None
        except TimeoutError:
            raise self._late() from None
        except aiohttp.ClientError as error:
            raise self._broken(error) from None

    async def close(self) -> None:
        import asyncio

        if session := self._sessions.pop(asyncio.get_running_loop(), None):
            await session.close()
