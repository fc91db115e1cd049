"""Django's PostgreSQL backend, made to recover at once from a restart of the server."""

import select
import time
from typing import Any

import psycopg
from django.db.backends.postgresql import base

TRUSTED_SECONDS = 1


def _in_doubt(connection: Any) -> bool:
    """One that was just used, and that the server has not hung up on, needs no round trip."""
    now, poll = time.monotonic(), select.poll()
    idle, connection.taken_at = now - getattr(connection, "taken_at", 0), now
    poll.register(connection.fileno(), select.POLLIN)
    return idle > TRUSTED_SECONDS or bool(poll.poll(0))


class DatabaseWrapper(base.DatabaseWrapper):
    pool: Any

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        # CONN_HEALTH_CHECKS pauses for longer after each dead connection, and so times out on a
        # full pool of them. One that is dead means that they all are.
        connection = super().get_new_connection(conn_params)
        if self.pool and _in_doubt(connection):
            try:
                self.pool.check_connection(connection)
            except psycopg.OperationalError:
                self.pool.putconn(connection)
                self.pool.check()
                return super().get_new_connection(conn_params)
        return connection

    def knock(self) -> None:
        """Raise at once if the server is away. Through the pool, a request would wait for it."""
        with self.wrap_database_errors:
            psycopg.connect(**self.get_connection_params()).close()
