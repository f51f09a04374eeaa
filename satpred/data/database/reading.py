"""Listing a database's tables, and streaming one of them or a query."""

from collections.abc import Callable
from typing import Any

import sqlalchemy as sql
from sqlalchemy.exc import NoSuchTableError

from satpred.data.database.cells import frame_of, joined
from satpred.data.database.dialects import BATCH_ROWS, Tables, named
from satpred.data.database.session import Session, read_only_session
from satpred.data.database.source import DatabaseSource, is_query
from satpred.data.table import Table, table_from_frame
from satpred.errors import SatpredError
from satpred.i18n import _


def table_names(connection: str) -> list[str]:
    with read_only_session(connection) as session:
        return list(_tables(session))


def read_database(
    source: DatabaseSource, on_rows: Callable[[int], object] = lambda rows: None
) -> Table:
    """`on_rows` hears how many rows have come so far."""
    batches, rows = [], 0
    with read_only_session(source.connection) as session, _execute(session, source) as result:
        for batch in result.partitions(BATCH_ROWS):
            session.check_time()
            rows += len(batch)
            if rows > session.settings.max_rows:
                raise SatpredError(
                    _(
                        "“{name}” has more than {count} rows; "
                        "choose fewer with a query, or raise max_rows in the settings.",
                        name=source.name,
                        count=session.settings.max_rows,
                    )
                )
            batches.append(frame_of(batch))
            on_rows(rows)
        headers = list(result.keys())
    if not batches:
        raise SatpredError(
            _("“{name}” gave no rows; choose another table or query.", name=source.name)
        )
    return table_from_frame(joined(batches).set_axis(headers, axis="columns"), source.name)


def _execute(session: Session, source: DatabaseSource) -> sql.CursorResult[Any]:
    streamed = {"yield_per": BATCH_ROWS}
    if source.table is not None:
        statement = _whole_table(session, source.table)
        return session.connection.execute(statement, execution_options=streamed)
    # With no parameters, the driver leaves a % in the text alone.
    return session.connection.exec_driver_sql(
        _checked_query(session, source.query or ""),
        execution_options=streamed | {"no_parameters": True},
    )


def _tables(session: Session) -> Tables:
    inspector = sql.inspect(session.connection)
    tables = {}
    for schema in (None, *session.settings.schemas):
        names = inspector.get_table_names(schema) + inspector.get_view_names(schema)
        found = session.dialect.other_tables(session.connection, schema) | named(names, schema)
        for name in sorted(found):
            tables[f"{schema}.{name}" if schema else str(name)] = found[name]
    return tables


def _whole_table(session: Session, wanted: str) -> sql.Select[Any]:
    """The user's text only picks from the database's own names; it never enters the statement."""
    tables = _tables(session)
    ignoring_case = {name.casefold(): table for name, table in tables.items()}
    found = tables.get(wanted, ignoring_case.get(wanted.casefold()))
    if found is None:
        raise SatpredError(
            _(
                "The database “{name}” has no table “{table}”; "
                "run “satpred databases {name}” to see its tables.",
                name=session.name,
                table=wanted,
            )
        )
    # In key order, so that the same rows fall into the same folds at every reading.
    key = _key_of(session, found)
    return sql.select(sql.literal_column("*")).select_from(found).order_by(*map(sql.column, key))


def _key_of(session: Session, table: sql.TableClause) -> list[str]:
    try:
        key = sql.inspect(session.connection).get_pk_constraint(table.name, table.schema)
    except NoSuchTableError:  # A synonym for another synonym, or for a table over a link.
        return []
    return key["constrained_columns"]


def _checked_query(session: Session, query: str) -> str:
    if not session.settings.allow_queries:
        raise SatpredError(
            _("Queries are turned off for “{name}”; choose a table instead.", name=session.name)
        )
    if not is_query(query):
        raise SatpredError(
            _("satpred only reads; write one query that starts with SELECT or WITH.")
        )
    check = session.dialect.is_administrator
    if check and session.connection.exec_driver_sql(check).scalar():
        raise SatpredError(
            _(
                "“{name}” signs in as an administrator, whose queries could change things; "
                "choose a table, or give satpred an account that can only read.",
                name=session.name,
            )
        )
    # As a subquery, the text cannot be a statement of another kind, such as one that commits.
    return f"SELECT * FROM (\n{query.strip().rstrip(';')}\n) satpred_query"
