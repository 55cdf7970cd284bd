"""One request's way to the services: its caller, its worker threads and its data loaders."""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, Concatenate, ParamSpec, TypeVar

import strawberry
from strawberry.dataloader import DataLoader

from worklore import access
from worklore.access import Caller, Credentials
from worklore.api.watching import Watcher
from worklore.core import limits
from worklore.core.errors import LimitExceeded
from worklore.fairness import FairPool, Limiter
from worklore.gate.upkeep.usage import UseCounter
from worklore.graph import Graph, Tx, WriteTx
from worklore.index import Index
from worklore.knowledge import Item
from worklore.policy.naming import admit_writer
from worklore.providers import Chat, Embedder
from worklore.recall import Composer, Composition, Request, serve
from worklore.sso import SsoSettings, Tokens

P = ParamSpec("P")
T = TypeVar("T")
K = TypeVar("K", bound=Hashable)


@dataclass(frozen=True)
class Services:
    """What a server process shares between its requests."""

    graph: Graph
    embedder: Embedder
    catalog: Index[Item]
    composer: Composer
    chat: Chat | None
    limiter: Limiter
    sso: SsoSettings = field(default_factory=SsoSettings, kw_only=True)
    # Apart, so that a queue of slow writes never holds up a read.
    readers: FairPool = field(default_factory=lambda: FairPool(48, "read"))
    writers: FairPool = field(default_factory=lambda: FairPool(48, "write"))
    stopping: threading.Event = field(default_factory=threading.Event)

    @cached_property
    def watcher(self) -> Watcher:
        return Watcher(self.graph, self.readers)

    @cached_property
    def tokens(self) -> Tokens:
        return Tokens(self.sso, self.graph, self.readers)

    @cached_property
    def uses(self) -> UseCounter:
        return UseCounter(self.graph)


class Context:
    def __init__(self, services: Services, credentials: Credentials) -> None:
        self.services = services
        self.credentials = credentials
        self.now = services.graph.clock()
        self.authenticated = False
        """The graph has accepted the key during this request."""
        self.known: dict[str, Any] = {}
        """Nodes that this caller may see and that are already at hand, by id."""
        self.spent = 0
        """How many objects the answer holds so far."""
        self._caller: Caller | None = None
        self._identifying = threading.Lock()
        self._loaders: dict[Hashable, DataLoader[Any, Any]] = {}

    async def caller(self) -> Caller:
        return self._caller or await self.reading(self._identified)

    def _identified(self, tx: Tx) -> Caller:
        with self._identifying:
            if (caller := self._caller) is None:
                caller = self._caller = access.identify(tx, self.credentials)
                self.authenticated = True
            return caller

    async def read(
        self, service: Callable[Concatenate[Tx, Caller, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        return await self.reading(lambda tx: service(tx, self._identified(tx), *args, **kwargs))

    async def write(
        self,
        service: Callable[Concatenate[WriteTx, Caller, P], T],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        """Run a service in one transaction, which reads the caller's rights afresh."""
        return await self.write_after(lambda _: None, service, *args, **kwargs)

    async def write_after(
        self,
        opening: Callable[[WriteTx], None],
        service: Callable[Concatenate[WriteTx, Caller, P], T],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        """`opening` starts the service's first statement early, which saves a round trip."""

        def work(tx: WriteTx) -> T:
            opening(tx)
            caller = admit_writer(tx, self.credentials)
            self.authenticated = True
            return service(tx, caller, *args, **kwargs)

        return await self.writing(work)

    async def writing(self, work: Callable[[WriteTx], T]) -> T:
        """Commit `work` on a writer's thread. It must identify the caller itself."""
        loop = asyncio.get_running_loop()
        result = await loop.run_in_executor(self.services.writers, self.services.graph.write, work)
        self.refresh()
        return result

    async def on_graph(
        self, service: Callable[Concatenate[Graph, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run a service that opens transactions of its own."""
        work = partial(service, self.services.graph, *args, **kwargs)
        return await asyncio.get_running_loop().run_in_executor(self.services.writers, work)

    def refresh(self) -> None:
        """Drop whatever was read so far, the caller's rights included."""
        self.now, self._caller = self.services.graph.clock(), None
        self.known.clear()
        self._loaders.clear()

    async def recall(self, request: Request) -> Composition:
        """Recall identifies the caller in its own one statement."""
        begun = self.services.composer.recall(self.credentials, request)
        view = await serve(begun, self.reading, self.services.readers)
        self.services.uses.count(request, view)
        self.authenticated = True
        self._caller = self._caller or view.caller
        return view

    def load(
        self, service: Callable[..., Mapping[K, T]], key: K, *args: Hashable
    ) -> Awaitable[T | None]:
        """Batch the calls that differ only in `key` into one `service(tx, caller, keys, *args)`."""
        if (loader := self._loaders.get((service, args))) is None:

            async def batch(keys: list[K]) -> Sequence[T | None]:
                found = await self.read(service, keys, *args)
                return [found.get(key) for key in keys]

            loader = self._loaders[service, args] = DataLoader(batch)
        return asyncio.shield(loader.load(key))

    def spend(self, count: int) -> None:
        """The cost of a list without `first` is only guessed beforehand, so count it here too."""
        self.spent += count
        if self.spent > limits.QUERY_COST:
            raise LimitExceeded("The answer holds too many objects. Nest fewer lists.")

    def reading(self, work: Callable[[Tx], T]) -> asyncio.Future[T]:
        """Run `work` on a reader's thread. It must identify the caller itself."""
        loop = asyncio.get_running_loop()
        return loop.run_in_executor(self.services.readers, self.services.graph.read, work)


Info = strawberry.Info[Context, None]
