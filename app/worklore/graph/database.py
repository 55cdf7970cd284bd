"""Sessions, transactions and retries."""

import logging
import random
import secrets
import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, TypeVar

import neo4j
from neo4j.exceptions import (
    AuthError,
    ConnectionAcquisitionTimeoutError,
    DatabaseError,
    DriverError,
    IncompleteCommit,
    Neo4jError,
    ServiceUnavailable,
    SessionExpired,
    TransientError,
)
from pydantic import ValidationError

from worklore.core.errors import InvalidInput, StartupError, Unavailable
from worklore.core.time import Clock, utc_now
from worklore.core.values import Input
from worklore.graph.statement import P, R, Read, Statement, Write

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)
_Done = defaultdict[object, dict[Any, Any]]

log = logging.getLogger(__name__)

ATTEMPTS = 12
_PATIENCE_SECONDS = 2
"""After a longer wait a transaction starts afresh, with present rights and all of its time."""
_LOST = (ServiceUnavailable, SessionExpired, ConnectionAcquisitionTimeoutError, AuthError)

_ENTER_GATE = Write("graph/enter_gate", params=Input, row=str)
_SHUT_GATE = Write("graph/shut_gate", params=Input, row=str)


class TornRead(Exception):
    """A row was read while a commit was changing it: Neo4j has no snapshot reads."""


class Tx:
    """Reads. Each statement commits by itself, which makes it a single round trip."""

    def __init__(self, runner: neo4j.Session | neo4j.Transaction, clock: Clock) -> None:
        self._runner = runner
        self.now = clock

    def stream(self, statement: Read[P, R], params: P) -> Iterator[R]:
        return self._rows(statement, params)

    def all(self, statement: Read[P, R], params: P) -> list[R]:
        return list(self._rows(statement, params))

    def first(self, statement: Read[P, R], params: P) -> R | None:
        return next(iter(self.all(statement, params)), None)

    def one(self, statement: Read[P, R], params: P) -> R:
        (row,) = self.all(statement, params)
        return row

    def _rows(self, statement: Statement[P, R], params: P) -> Iterator[R]:
        started = time.perf_counter()
        check = statement.adapter.validator.validate_python
        try:
            for (row,) in self._runner.run(statement.text, params.model_dump()):
                yield check(row)
        except ValidationError as error:
            # The error's own text would put a tenant's values in the log.
            fields = [found["loc"] for found in error.errors()]
            raise TornRead(f"{statement.name} returned a row with bad fields {fields}") from None
        except UnicodeEncodeError:
            raise InvalidInput("A name holds a lone surrogate; send valid Unicode.") from None
        log.debug("%s took %.2f ms", statement.name, (time.perf_counter() - started) * 1000)


class _StartOver(Exception):
    def __init__(self, meanwhile: Callable[[], None]) -> None:
        self.meanwhile = meanwhile


class WriteTx(Tx):
    """One transaction: all of its changes land, or none."""

    def __init__(self, runner: neo4j.Transaction, clock: Clock, done: _Done) -> None:
        super().__init__(runner, clock)
        self._transaction = runner
        self._done = done
        self._locking = False
        self.ran: list[tuple[Write[Any, Any], Any]] = []

    def outside(self, slow: Callable[[list[K]], Sequence[T]], inputs: Sequence[K]) -> list[T]:
        """Map `slow` over `inputs` while holding no lock, as embedding must be.

        If this transaction has written, it rolls back, does the work and runs again with the
        results at hand. So ask for all inputs at once, and as early as possible.
        """
        done = self._done[slow]
        if missing := [input for input in dict.fromkeys(inputs) if input not in done]:
            if self._locking:
                raise _StartOver(partial(_fill, done, slow, missing))
            started = time.monotonic()
            _fill(done, slow, missing)
            if time.monotonic() - started > _PATIENCE_SECONDS:
                raise _StartOver(lambda: None)
        return [done[input] for input in inputs]

    def run(self, statement: Write[P, R], params: P) -> list[R]:
        if not self._locking:
            # Only queued, so that it travels with the statement. See `Graph.holding_writes`.
            connection = self._transaction._connection
            connection.run(_ENTER_GATE.text)
            connection.discard()
        self._locking = True
        self.ran.append((statement, params))
        return list(self._rows(statement, params))


def _fill(done: dict[K, T], slow: Callable[[list[K]], Sequence[T]], inputs: list[K]) -> None:
    done.update(zip(inputs, slow(inputs), strict=True))


class Graph:
    """A Neo4j database. Sessions are routed to the leader, so that no read is ever stale."""

    def __init__(
        self, uri: str, user: str, password: str, database: str = "neo4j", clock: Clock = utc_now
    ) -> None:
        self.clock = clock
        self._database = database
        self._agent = f"worklore/{database}/{secrets.token_hex(8)}"
        self._listeners = defaultdict[Write[Any, Any], list[Callable[[Any], None]]](list)
        try:
            self._driver = neo4j.GraphDatabase.driver(
                uri,
                auth=(user, password),
                connection_timeout=5,
                connection_acquisition_timeout=10,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
                user_agent=self._agent,
            )
            self._driver.verify_connectivity()
        except AuthError:
            raise StartupError(
                f"Neo4j at {uri} refused the user {user!r}. "
                "Check WORKLORE_NEO4J_USER and WORKLORE_NEO4J_PASSWORD."
            ) from None
        except (DriverError, Neo4jError, ValueError) as error:
            raise StartupError(
                f"Cannot reach Neo4j at {uri}. Start it, or check WORKLORE_NEO4J_URI. ({error})"
            ) from None

    def close(self) -> None:
        self._driver.close()

    def read(self, work: Callable[[Tx], T]) -> T:
        return self._retrying(lambda session: work(Tx(session, self.clock)))

    def write(self, work: Callable[[WriteTx], T]) -> T:
        """Commit `work`. It may run more than once, so its effects must stay inside `tx`."""
        done: _Done = defaultdict(dict)

        def transact(session: neo4j.Session) -> tuple[T, WriteTx]:
            # BEGIN then travels with the first statement, which saves every write a round trip.
            # The driver does this for its own `execute_query` only, so its version is pinned.
            with session._pipelined_begin:
                transaction = session.begin_transaction()
            with transaction:
                return work(tx := WriteTx(transaction, self.clock, done)), tx

        while True:
            try:
                result, committed = self._retrying(transact)
                break
            except _StartOver as again:
                again.meanwhile()
        for statement, params in committed.ran:
            for listener in self._listeners.get(statement, ()):
                listener(params)
        return result

    def after_commit(self, statement: Write[P, Any], listener: Callable[[P], None]) -> None:
        """Tell `listener` of each run of `statement` that commits, before `write` returns."""
        self._listeners[statement].append(listener)

    @contextmanager
    def holding_writes(self, seconds: float) -> Iterator[None]:
        """Let the writes under way finish, and make those of every process wait. Reads go on.

        Every write holds a shared lock on one label, and we hold it exclusively. Neo4j lets go if
        this process dies, or after `seconds`. In that case leaving the block raises `Unavailable`.
        """
        with self._driver.session(database=self._database) as session:

            def shut(_: neo4j.Session) -> neo4j.Transaction:
                transaction = session.begin_transaction(timeout=seconds)
                transaction.run(_SHUT_GATE.text).consume()
                return transaction

            transaction = self._retrying(shut)
            try:
                yield
                try:
                    transaction.run("RETURN 1").consume()
                except (DriverError, Neo4jError):
                    raise Unavailable(
                        f"Writes went on too soon: the database holds them for {seconds:g} s at "
                        "most, and only while it is reachable."
                    ) from None
            finally:
                with suppress(DriverError, Neo4jError):
                    transaction.close()

    def peers(self) -> int:
        """How many other Worklore processes are connected to this database."""
        agents = {row["userAgent"] for row in self.script("CALL dbms.listConnections()")}
        ours = f"worklore/{self._database}/"
        return sum(str(agent).startswith(ours) for agent in agents - {self._agent})

    def ping(self) -> None:
        """Raises `Unavailable` unless the database answers."""
        self.script("RETURN 1")

    def script(self, cypher: str, **params: object) -> list[dict[str, Any]]:
        """Run unnamed Cypher, for migrations and for tests."""
        return self._retrying(lambda session: session.run(cypher, params).data())

    def _retrying(self, work: Callable[[neo4j.Session], T]) -> T:
        """The driver's own retries wait out a dead server. Ours retry races, and fail fast."""
        reconnected = False
        for attempt in range(1, ATTEMPTS + 1):
            try:
                with self._driver.session(database=self._database) as session:
                    return work(session)
            except IncompleteCommit:
                raise Unavailable(
                    "The database went away during the commit, which may or may not have "
                    "landed. Try again shortly."
                ) from None
            except _LOST:
                if reconnected:
                    break
                reconnected = True  # a pooled connection may predate a restart
            except TornRead:
                if attempt == ATTEMPTS:
                    raise
            except Neo4jError as error:
                if not _lost_a_race(error):
                    if isinstance(error, TransientError | DatabaseError) or _timed_out(error):
                        log.warning("Neo4j answered %s", error.code)
                        break
                    raise
            time.sleep(random.uniform(0, min(0.002 * 2**attempt, 0.25)))
        raise Unavailable("The database is not answering. Try again shortly.")


def _lost_a_race(error: Neo4jError) -> bool:
    return (error.code or "").endswith(
        (
            "DeadlockDetected",
            "Outdated",
            "NotALeader",
            "EntityNotFound",  # deleted under us
            "ConstraintValidationFailed",  # created under us: the next attempt finds it
            "EquivalentSchemaRuleAlreadyExists",  # another server is migrating too
        )
    )


def _timed_out(error: Neo4jError) -> bool:
    return any(word in (error.code or "") for word in ("TimedOut", "Terminated", "ClientStopped"))
