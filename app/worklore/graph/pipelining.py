"""Bolt lets a client send its next message before the last is answered.

The driver does so only inside its own `execute_query`, and has no public way to ask for it. It also
spends more on a session's options and a result's bookkeeping than on a small statement. This is the
one place that reaches inside the driver, and the reason why its version is pinned.
"""

from collections.abc import Callable
from functools import partial
from time import monotonic
from typing import Any

import neo4j
from neo4j._sync.io._bolt._bolt_socket import BoltSocket

_ALL = -1
_READ_AHEAD_BYTES = 65_536
_ALIVE_SECONDS = 0.01
_TRANSACTION_SECONDS = 120
"""Neo4j's own default is no limit, under which a connection gone silent would keep its locks."""


def sessions(driver: Any, database: str) -> Callable[[], neo4j.Session]:
    """What `driver.session` gives, with the options checked once."""
    return partial(driver._session, driver._read_session_config({"database": database}))


def begin(session: neo4j.Session) -> neo4j.Transaction:
    """BEGIN travels with the first statement."""
    with session._pipelined_begin:
        return session.begin_transaction(timeout=_TRANSACTION_SECONDS)


class Records(list[list[Any]]):
    complete = False

    def finish(self, _summary: object) -> None:
        self.complete = True


class _Batch(list[Any]):
    def __repr__(self) -> str:
        """Even with its log off, the driver spells out every parameter, vectors and all."""
        return f"<{len(self)} values>"


class _ThriftySocket(BoltSocket):
    """The driver makes six system calls for each record, and twelve for each statement to see that
    the server is still there. After each one, a busy process must wait for the interpreter."""

    _alive_until = 0.0

    def recv_into(self, buffer: memoryview, nbytes: int) -> int:
        if not self._peeked:
            self._peeked += self._wait_for_read(self._socket.recv, _READ_AHEAD_BYTES)  # type: ignore[no-untyped-call]
            self._alive_until = monotonic() + _ALIVE_SECONDS if self._peeked else 0.0
        taken = self._peeked[:nbytes]
        buffer[: len(taken)] = taken
        del self._peeked[:nbytes]
        return len(taken)

    def at_eof(self) -> bool:
        if monotonic() > self._alive_until:
            if super().at_eof():
                return True
            self._alive_until = monotonic() + _ALIVE_SECONDS
        return False


def _send(connection: Any, cypher: str, params: dict[str, Any], db: str | None = None) -> Records:
    connection.socket.__class__ = _ThriftySocket
    records = Records()
    given = {name: _Batch(v) if type(v) is list else v for name, v in params.items()}
    # Statements return plain values, so no message needs its own empty graph to put nodes in.
    hooks = {
        "hydration_hooks": {},
        "dehydration_hooks": connection.hydration_handler.dehydration_hooks,
    }
    connection.run(cypher, given, db=db, **hooks)
    connection.pull(n=_ALL, on_records=records.extend, on_success=records.finish, **hooks)
    connection.send_all()
    return records


def _wait(connection: Any, records: Records) -> Records:
    while not records.complete:
        connection.fetch_message()
    return records


def fetch(session: Any, cypher: str, params: dict[str, Any]) -> Records:
    """All records of a statement that commits by itself."""
    if session._auto_result:  # a stream that is still being read holds the connection
        session._auto_result._buffer_all()
    session._connect(neo4j.WRITE_ACCESS)
    try:
        connection = session._connection
        return _wait(connection, _send(connection, cypher, params, session._config.database))
    finally:
        session._disconnect()


class Pipe:
    def __init__(self, transaction: neo4j.Transaction) -> None:
        self._transaction = transaction

    @property
    def _connection(self) -> Any:
        """After a failure or the end it is back in the pool, and may be another transaction's."""
        transaction = self._transaction
        if transaction._last_error:
            raise transaction._last_error
        if transaction.closed():
            raise RuntimeError("This transaction has ended.")
        return transaction._error_handling_connection

    def queue(self, cypher: str) -> None:
        """Let a statement whose records nobody wants travel with the next."""
        self._connection.run(cypher)
        self._connection.discard()

    def send(self, cypher: str, params: dict[str, Any]) -> Records:
        """Start a statement. The list holds its records once `wait` has returned."""
        return _send(self._connection, cypher, params)

    def wait(self, records: Records) -> Records:
        """Raises the error of the first statement to fail, among this one and those before it."""
        return records if records.complete else _wait(self._connection, records)
