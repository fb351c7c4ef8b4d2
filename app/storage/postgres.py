"""Makes connections to PostgreSQL with time limits, so that neither side waits for ever for the other.

Import this only once the database is known to be PostgreSQL: psycopg is an extra.
"""

import time
from typing import Any

import psycopg
from sqlalchemy import Connection, Engine, event, text

CONNECT_SECONDS = 5
"""How long the server may take to accept a connection, or to answer the ping that tests a pooled one."""
ANSWER_SECONDS = 20
LINGER_SECONDS = 5

# These are arbitrary keys for Rung's advisory locks.
_MIGRATING = 0x52756E67
_IN_USE = _MIGRATING + 1

# The server cancels a statement before Rung would hang up, or it would go on waiting for a lock for a client that has
# gone. It also ends an idle transaction, because a node that is cut off would keep a learner's row locked for hours.
_SESSION_SETUP = (
    "SELECT pg_try_advisory_lock_shared(%s), set_config('statement_timeout', '15s', false), "
    "set_config('idle_in_transaction_session_timeout', '60s', false)"
)


class _Connection(psycopg.Connection[Any]):
    """A connection that times out by itself.

    TCP's timeouts are not enough, because the kernel of a server that hangs still acknowledges what it is sent.
    """

    idle = False
    unlimited = False

    def wait(self, gen: Any, *arguments: Any, **options: Any) -> Any:
        seconds = None if self.unlimited else CONNECT_SECONDS if self.idle else ANSWER_SECONDS
        try:
            return super().wait(gen, *arguments, **{"timeout": seconds, **options})
        except psycopg.errors._WaitTimeout:
            self.close()  # which tells the pool to drop it
            raise psycopg.OperationalError(f"PostgreSQL did not answer within {seconds} seconds") from None


def prepare(engine: Engine) -> None:
    event.listen(engine, "do_connect", _connect)
    event.listen(engine, "checkout", _on_checkout)
    event.listen(engine, "checkin", _on_checkin)


def lift_time_limits(connection: Connection) -> None:
    """Lifts the time limits for the rest of this transaction."""
    driver(connection).unlimited = True
    connection.exec_driver_sql("SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0")


def lock_for_migration(connection: Connection) -> None:
    lift_time_limits(connection)
    connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _MIGRATING})


def lock_exclusively(connection: Connection) -> bool:
    """Keeps Rung's other connections out until the transaction ends. Returns False if one is already open."""
    # A connection that has just been closed keeps its lock for a moment, so this polls. Queueing for the lock would
    # shut a running server out meanwhile.
    deadline = time.monotonic() + LINGER_SECONDS
    while not connection.scalar(text("SELECT pg_try_advisory_xact_lock(:key)"), {"key": _IN_USE}):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


def driver(connection: Connection) -> _Connection:
    own = connection.connection.driver_connection
    assert isinstance(own, _Connection)
    return own


def _connect(dialect: object, record: object, arguments: list[Any], options: dict[str, Any]) -> _Connection:
    # Keepalives end even a wait without a time limit if the server's machine vanishes. The URL may override these.
    defaults = {"connect_timeout": CONNECT_SECONDS, "keepalives_idle": 30, "keepalives_interval": 10}
    connection = _Connection.connect(*arguments, **{**defaults, **options})
    try:
        if (encoding := connection.info.parameter_status("server_encoding")) != "UTF8":
            raise psycopg.OperationalError(f"its encoding is {encoding}. Create one with UTF8, which holds any text")
        if not next(connection.execute(_SESSION_SETUP, [_IN_USE]))[0]:
            raise psycopg.OperationalError("a backup is being restored into it")
        connection.commit()
    except BaseException:
        connection.close()
        raise
    return connection


def _on_checkout(connection: _Connection, *_: object) -> None:
    connection.idle = False


def _on_checkin(connection: _Connection | None, *_: object) -> None:
    if connection:
        connection.idle, connection.unlimited = True, False
