"""For each kind of database: its driver, what it can list, and how it is kept from writing."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import sqlalchemy as sql

from satpred.data.database import oracle
from satpred.i18n import Message
from satpred.settings import Settings

if TYPE_CHECKING:
    from sqlalchemy.dialects.postgresql.base import PGInspector

BATCH_ROWS = 10_000
CONNECT_SECONDS = 10

type Tables = dict[str, sql.TableClause]
"""What to read, under the name that users see."""


def named(names: list[str], schema: str | None) -> Tables:
    return {name: sql.table(name, schema=schema) for name in names}


@dataclass(frozen=True)
class Dialect:
    locate: Callable[[sql.URL], sql.URL]
    """The URL to open, with the one driver whose behaviour is relied on here."""
    prepare: Callable[[sql.Connection, float], None]
    """Forbid writing, limit each call to this many seconds, and set how values arrive."""
    extra: str = ""
    engine_options: Callable[[Settings], Mapping[str, Any]] = lambda settings: {}
    is_administrator: str | None = None
    """A query: can this account act outside the transaction, where read-only does not reach?"""
    wrong_password: str | None = None
    """Part of the driver's message."""
    causes: Mapping[str, Message] = field(default_factory=dict)
    """What each of the driver's error codes means, for a database `name`."""
    other_tables: Callable[[sql.Connection, str | None], Tables] = lambda session, schema: {}
    """What can be read in a schema, beside its tables and views."""


def _driver(session: sql.Connection) -> Any:
    return session.connection.driver_connection


def _prepare_postgresql(session: sql.Connection, seconds: float) -> None:
    # The driver is an extra.
    from satpred.data.database.postgresql_times import accept_any_time

    accept_any_time(_driver(session))
    session.exec_driver_sql("SET TRANSACTION READ ONLY")
    session.exec_driver_sql(f"SET LOCAL statement_timeout = {round(1000 * seconds)}")


def _prepare_oracle(session: sql.Connection, seconds: float) -> None:
    _driver(session).call_timeout = round(1000 * seconds)
    session.exec_driver_sql("SET TRANSACTION READ ONLY")


def _prepare_sqlite(session: sql.Connection, seconds: float) -> None:
    deadline = time.monotonic() + seconds
    _driver(session).set_progress_handler(lambda: time.monotonic() > deadline, 100_000)


def _others_in_postgresql(session: sql.Connection, schema: str | None) -> Tables:
    inspector = cast("PGInspector", sql.inspect(session))
    views = inspector.get_materialized_view_names(schema)
    return named(views + inspector.get_foreign_table_names(schema), schema)


def _others_in_oracle(session: sql.Connection, schema: str | None) -> Tables:
    views = sql.inspect(session).get_materialized_view_names(schema)
    return oracle.synonyms(session, schema) | named(views, schema)


def _locate_sqlite(url: sql.URL) -> sql.URL:
    file = Path(url.database or "").absolute().as_uri()
    return sql.URL.create("sqlite", database=file, query={"mode": "ro", "uri": "true"})


DIALECTS = {
    "postgresql": Dialect(
        # psycopg declares a streaming cursor by the extended protocol: one statement, and a query.
        locate=lambda url: url.set(drivername="postgresql+psycopg"),
        prepare=_prepare_postgresql,
        extra="postgres",
        engine_options=lambda settings: {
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
        other_tables=_others_in_postgresql,
    ),
    "oracle": Dialect(
        locate=lambda url: url.set(drivername="oracle+oracledb"),
        prepare=_prepare_oracle,
        extra="oracle",
        # Oracle's cursors always stream, `arraysize` rows to a round trip.
        engine_options=lambda settings: {
            "arraysize": 1_000,
            "thick_mode": oracle.thick_mode(settings.oracle),
            "connect_args": {"tcp_connect_timeout": CONNECT_SECONDS},
        },
        is_administrator="SELECT COUNT(*) FROM session_roles WHERE role = 'DBA'",
        wrong_password="ORA-01017",
        causes=oracle.CAUSES,
        other_tables=_others_in_oracle,
    ),
    "sqlite": Dialect(locate=_locate_sqlite, prepare=_prepare_sqlite),
}
