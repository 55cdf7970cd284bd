"""Decorators that make one definition a method of both clients, with the right type in each."""

from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from functools import wraps
from types import MethodType
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar, overload

from worklore.client.operations import Pages, Plan
from worklore.client.running import Awaiting, Blocking

P = ParamSpec("P")
T = TypeVar("T")


class call(Generic[P, T]):
    """The method returns a plan. `Worklore` returns its result, and `AsyncWorklore` awaits it."""

    def __init__(self, plan: Callable[Concatenate[Any, P], Plan[T]]) -> None:
        @wraps(plan)
        def blocking(client: Blocking, /, *args: P.args, **kwargs: P.kwargs) -> T:
            return client.run(plan(client, *args, **kwargs))

        @wraps(plan)
        async def awaiting(client: Awaiting, /, *args: P.args, **kwargs: P.kwargs) -> T:
            return await client.run(plan(client, *args, **kwargs))

        self.plan, self._blocking, self._awaiting = plan, blocking, awaiting
        self.__doc__ = plan.__doc__

    @overload
    def __get__(self, client: None, owner: type) -> Self: ...
    @overload
    def __get__(self, client: Blocking, owner: type) -> Callable[P, T]: ...
    @overload
    def __get__(self, client: Awaiting, owner: type) -> Callable[P, Coroutine[Any, Any, T]]: ...
    def __get__(self, client: Blocking | Awaiting | None, owner: type) -> Any:
        if client is None:
            return self
        return MethodType(
            self._awaiting if isinstance(client, Awaiting) else self._blocking, client
        )


class listing(Generic[P, T]):
    """The method returns `Pages`. Each client iterates over them, fetching as it goes."""

    def __init__(self, pages: Callable[Concatenate[Any, P], Pages[T]]) -> None:
        @wraps(pages)
        def walk(client: Blocking | Awaiting, /, *args: P.args, **kwargs: P.kwargs) -> Any:
            return client.walk(pages(client, *args, **kwargs))

        self.pages, self._walk = pages, walk
        self.__doc__ = pages.__doc__

    @overload
    def __get__(self, client: None, owner: type) -> Self: ...
    @overload
    def __get__(self, client: Blocking, owner: type) -> Callable[P, Iterator[T]]: ...
    @overload
    def __get__(self, client: Awaiting, owner: type) -> Callable[P, AsyncIterator[T]]: ...
    def __get__(self, client: Blocking | Awaiting | None, owner: type) -> Any:
        return self if client is None else MethodType(self._walk, client)
