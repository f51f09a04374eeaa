"""No Oracle server takes part: these check what is asked of python-oracledb's own classes."""

import sys
from decimal import Decimal
from unittest.mock import create_autospec

import oracledb
import pytest
from sqlalchemy.dialects.oracle.oracledb import OracleDialect_oracledb

from satpred.data.database.reading import read_database
from satpred.data.database.source import DatabaseSource
from satpred.errors import SatpredError

SOURCE = DatabaseSource("billing", query="SELECT fee FROM subscribers;")


@pytest.fixture
def connect(monkeypatch, name_database):
    """In place of `oracledb.connect`; its connection has only what the real class has."""
    name_database("oracle://reader:hush%40hush@localhost:1521/?service_name=BILL")
    connection = create_autospec(oracledb.Connection, instance=True, spec_set=True)
    cursor = create_autospec(oracledb.Cursor, instance=True, spec_set=True)
    connection.cursor.return_value = cursor
    cursor.description = [("FEE", oracledb.DB_TYPE_NUMBER, None, None, 9, 2, True)]
    cursor.fetchone.return_value = (0,)
    cursor.fetchmany.side_effect = [[(Decimal("1.5"),), (None,), (2,)], []]
    connect = create_autospec(oracledb.connect, return_value=connection)
    monkeypatch.setattr(oracledb, "connect", connect)
    # SQLAlchemy's first questions to a server, about its version and its settings.
    monkeypatch.setattr(OracleDialect_oracledb, "initialize", lambda *args: None)
    return connect


def test_a_query_runs_read_only_in_batches_and_is_rolled_back(connect):
    assert read_database(SOURCE).cells.to_dict("list") == {"fee": [1.5, None, 2]}

    asked = connect.call_args.kwargs
    parsed = oracledb.ConnectParams()
    parsed.parse_connect_string(asked["dsn"])
    assert (parsed.host, parsed.port, parsed.service_name) == ("localhost", 1521, "BILL")
    assert (asked["user"], asked["password"]) == ("reader", "hush@hush")

    connection = connect.return_value
    cursor = connection.cursor.return_value
    statements = [call.args[0] for call in cursor.execute.call_args_list]
    assert statements[0] == "SET TRANSACTION READ ONLY"
    assert statements[-1] == "SELECT * FROM (\nSELECT fee FROM subscribers\n) satpred_query"
    assert (connection.call_timeout, cursor.arraysize) == (300_000, 1_000)
    cursor.fetchall.assert_not_called()
    connection.commit.assert_not_called()
    connection.rollback.assert_called()
    connection.close.assert_called_once()


def test_a_refused_password_is_named_as_the_cause(connect):
    connect.side_effect = oracledb.DatabaseError("ORA-01017: logon denied")
    with pytest.raises(SatpredError, match="refused the account"):
        read_database(SOURCE)


def test_a_missing_driver_names_its_extra(connect, monkeypatch):
    monkeypatch.setitem(sys.modules, "oracledb", None)
    with pytest.raises(SatpredError, match="“oracle” extra"):
        read_database(SOURCE)
