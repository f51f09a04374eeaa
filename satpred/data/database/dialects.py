"""For each kind of database: its driver, and how a session is made unable to write."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import sqlalchemy as sql

BATCH_ROWS = 10_000
CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Dialect:
    locate: Callable[[sql.URL], sql.URL]
    """The URL to open, with the one driver whose behaviour is relied on here."""
    restrain: Callable[[sql.Connection, float], None]
    """Forbid writing, and limit each call to this many seconds."""
    extra: str = ""
    engine_options: Mapping[str, Any] = field(default_factory=dict)
    is_administrator: str | None = None
    """A query: can this account act outside the transaction, where read-only does not reach?"""
    wrong_password: str | None = None
    """Part of the driver's message."""
    has_materialised_views: bool = True


def _driver(session: sql.Connection) -> Any:
    return session.connection.driver_connection


def _restrain_postgresql(session: sql.Connection, seconds: float) -> None:
    session.exec_driver_sql("SET TRANSACTION READ ONLY")
    session.exec_driver_sql(f"SET LOCAL statement_timeout = {round(1000 * seconds)}")


def _restrain_oracle(session: sql.Connection, seconds: float) -> None:
    _driver(session).call_timeout = round(1000 * seconds)
    session.exec_driver_sql("SET TRANSACTION READ ONLY")


def _restrain_sqlite(session: sql.Connection, seconds: float) -> None:
    deadline = time.monotonic() + seconds
    _driver(session).set_progress_handler(lambda: time.monotonic() > deadline, 100_000)


def _locate_sqlite(url: sql.URL) -> sql.URL:
    file = Path(url.database or "").absolute().as_uri()
    return sql.URL.create("sqlite", database=file, query={"mode": "ro", "uri": "true"})


DIALECTS = {
    "postgresql": Dialect(
        # psycopg declares a streaming cursor by the extended protocol: one statement, and a query.
        locate=lambda url: url.set(drivername="postgresql+psycopg"),
        restrain=_restrain_postgresql,
        extra="postgres",
        engine_options={
            "connect_args": {
                "connect_timeout": CONNECT_SECONDS,
                "application_name": "satpred",
                "client_encoding": "utf8",
            }
        },
        is_administrator="""
            SELECT bool_or(pg_has_role(session_user, oid, 'MEMBER')) FROM pg_catalog.pg_roles
            WHERE rolsuper OR rolreplication OR rolname IN
                ('pg_read_server_files', 'pg_write_server_files', 'pg_signal_backend')
        """,
        wrong_password="password",
    ),
    "oracle": Dialect(
        locate=lambda url: url.set(drivername="oracle+oracledb"),
        restrain=_restrain_oracle,
        extra="oracle",
        # Oracle's cursors always stream, `arraysize` rows to a round trip.
        engine_options={
            "arraysize": 1_000,
            "connect_args": {"tcp_connect_timeout": CONNECT_SECONDS},
        },
        is_administrator="SELECT COUNT(*) FROM session_roles WHERE role = 'DBA'",
        wrong_password="ORA-01017",
    ),
    "sqlite": Dialect(
        locate=_locate_sqlite, restrain=_restrain_sqlite, has_materialised_views=False
    ),
}
