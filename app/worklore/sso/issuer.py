"""Talking to one issuer. It all runs on the event loop, so a slow one holds no thread."""

import asyncio
import logging
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from typing import Annotated, Any, NamedTuple, TypeVar

import aiohttp
import msgspec
from yarl import URL

from worklore.core.errors import Unauthenticated, Unavailable
from worklore.core.time import Clock
from worklore.sso.settings import is_secure

log = logging.getLogger(__name__)

T = TypeVar("T")
Jwk = dict[str, Any]

ANSWER_BYTES = 256_000
ANSWER_SECONDS = 5.0
MOST_KEYS = 100
MOST_EXCHANGES = 16
_PAUSE = timedelta(seconds=10)
"""Between fetches, however many strangers bring tokens that name unknown keys."""
_FRESH = timedelta(minutes=5)
_USABLE = timedelta(hours=1)
"""How long keys outlast an issuer that is down."""


class Metadata(msgspec.Struct):
    issuer: str
    jwks_uri: str
    authorization_endpoint: str = ""
    token_endpoint: str = ""


class _KeySet(msgspec.Struct):
    keys: Annotated[list[Jwk], msgspec.Meta(max_length=MOST_KEYS)]


class _Grant(msgspec.Struct):
    id_token: str


class _Published(NamedTuple):
    metadata: Metadata
    keys: list[Jwk]
    at: datetime

    def key(self, id: str | None) -> Jwk | None:
        """A token need not name its key if there is only one."""
        named = [key for key in self.keys if id is None or key.get("kid") == id]
        return named[0] if len(named) == 1 else None


class _Fault(Exception):
    """Worded for the operator's log. It never repeats what the issuer sent, but for an address."""


class _Rejected(_Fault):
    pass


class Issuer:
    def __init__(self, url: str, other_origins: Iterable[str], clock: Clock) -> None:
        self.url = url
        self._origins = {_origin(URL(address)) for address in (url, *other_origins)}
        self._clock = clock
        self._published: _Published | None = None
        self._fetching: asyncio.Task[bool] | None = None
        self._tried_at = clock()
        self._exchanges = asyncio.Semaphore(MOST_EXCHANGES)

    async def signing_key(self, id: str | None) -> Jwk | None:
        if key := (await self._current()).key(id):
            return key
        if not await asyncio.shield(self._refresh()):  # the issuer may have rotated
            raise self._unavailable()
        return (await self._current()).key(id)

    async def authorization_endpoint(self) -> str:
        """For a browser to visit. This server never does."""
        address = (await self._current()).metadata.authorization_endpoint
        try:
            if is_secure(URL(address)):
                return address
        except ValueError:
            pass
        log.warning("The issuer %s names no https:// authorization_endpoint", self.url)
        raise self._unavailable()

    async def exchange(self, form: Mapping[str, str]) -> str:
        """Trade an authorization code for an ID token, which is yet to be verified."""
        address = (await self._current()).metadata.token_endpoint
        if self._exchanges.locked():
            raise Unavailable("Too many people are signing in at once. Try again shortly.")
        try:
            async with self._exchanges:
                return (await self._call(address, _Grant, form)).id_token
        except _Rejected:
            raise Unauthenticated(
                "The issuer refused the code. Sign in again. If this lasts, check that the "
                "explorer is registered there as a public client."
            ) from None
        except _Fault as fault:
            log.warning("The issuer %s failed: %s", self.url, fault)
            raise self._unavailable() from None

    async def _current(self) -> _Published:
        """Waits for the issuer only if nothing usable is at hand."""
        if not self._younger_than(_FRESH):
            refresh = self._refresh()
            if not self._younger_than(_USABLE):
                await asyncio.shield(refresh)
        if published := self._younger_than(_USABLE):
            return published
        raise self._unavailable()

    def _younger_than(self, age: timedelta) -> _Published | None:
        published = self._published
        return published if published and abs(self._clock() - published.at) < age else None

    def _refresh(self) -> asyncio.Task[bool]:
        """The one fetch that all share: a new one, or the last if that was too recent."""
        due = abs(self._clock() - self._tried_at) >= _PAUSE
        if self._fetching is None or (due and self._fetching.done()):
            self._tried_at = self._clock()
            self._fetching = asyncio.create_task(self._fetch())
        return self._fetching

    async def _fetch(self) -> bool:
        discovery = f"{self.url.rstrip('/')}/.well-known/openid-configuration"
        try:
            metadata = await self._call(discovery, Metadata)
            if metadata.issuer != self.url:
                raise _Fault(f"it calls itself {metadata.issuer[:200]!r}. Allow that spelling")
            keys = (await self._call(metadata.jwks_uri, _KeySet)).keys
        except _Fault as fault:
            log.warning("The issuer %s failed: %s", self.url, fault)
            return False
        signing = [key for key in keys if key.get("use", "sig") == "sig"]
        self._published = _Published(metadata, signing, self._clock())
        return True

    async def _call(self, address: str, shape: type[T], form: Mapping[str, str] | None = None) -> T:
        try:
            if not is_secure(url := URL(address)) or _origin(url) not in self._origins:
                raise _Fault(f"it names {address[:200]!r}, which is not in WORKLORE_SSO_ORIGINS")
            async with asyncio.timeout(ANSWER_SECONDS):
                return msgspec.json.decode(await _body(url, form), type=shape)
        except TimeoutError:
            raise _Fault(f"it gave no whole answer in {ANSWER_SECONDS:g} seconds") from None
        except (aiohttp.ClientError, OSError, ValueError, RecursionError) as error:
            raise _Fault(f"{type(error).__name__} at {address[:200]!r}") from None

    def _unavailable(self) -> Unavailable:
        return Unavailable(
            "The issuer did not answer as it should. Try again shortly. The server's log says why."
        )


def _origin(url: URL) -> tuple[str, str | None, int | None]:
    return url.scheme, url.raw_host, url.port


async def _body(url: URL, form: Mapping[str, str] | None) -> bytearray:
    headers = {"Accept": "application/json", "Accept-Encoding": "identity"}
    method, body = "POST" if form else "GET", bytearray()
    async with (
        aiohttp.ClientSession(headers=headers, auto_decompress=False, trust_env=True) as session,
        session.request(method, url, data=form, allow_redirects=False) as response,
    ):
        if response.status != 200:
            fault = _Rejected if response.status in (400, 401) else _Fault
            raise fault(f"it answered HTTP {response.status} at {url.path[:200]!r}")
        async for chunk in response.content.iter_any():
            body += chunk
            if len(body) > ANSWER_BYTES:
                raise _Fault(f"it sent over {ANSWER_BYTES:,} bytes")
    return body
