"""No Oracle server takes part: these check what is asked of python-oracledb's own classes."""

import socket
import struct
import subprocess
import sys
import threading
from decimal import Decimal
from unittest.mock import create_autospec

import oracledb
import pytest
import sqlalchemy as sql
from sqlalchemy.dialects.oracle.oracledb import OracleDialect_oracledb

from satpred.data.database import oracle
from satpred.data.database.reading import read_database
from satpred.data.database.source import DatabaseSource
from satpred.errors import SatpredError

URL = "oracle://reader:hush%40hush@localhost:1521/?service_name=BILL"
SOURCE = DatabaseSource("billing", query="SELECT fee FROM subscribers;")


@pytest.fixture
def connect(monkeypatch, name_database):
    """In place of `oracledb.connect`; its connection has only what the real class has."""
    name_database(URL)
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


@pytest.mark.parametrize(
    ("version", "flags", "cause"),
    [(314, 0, "older than Oracle 12.1"), (318, 0x10, "native network encryption")],
)
def test_the_real_driver_meets_a_listener_that_thin_mode_cannot_use(
    name_database, version, flags, cause
):
    accepted = struct.pack(">H12xB", version, flags).ljust(37, b"\0")
    with socket.create_server(("127.0.0.1", 0)) as listener:

        def accept():
            with listener.accept()[0] as caller:
                caller.recv(4096)
                caller.sendall(struct.pack(">H2xB3x", 8 + len(accepted), 2) + accepted)
                while caller.recv(4096):
                    pass

        threading.Thread(target=accept, daemon=True).start()
        name_database(f"oracle://reader:hush@127.0.0.1:{listener.getsockname()[1]}/?service_name=B")
        with pytest.raises(SatpredError, match=f"{cause}.*thick_mode = true"):
            read_database(SOURCE)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("DPY-3015: password verifier type 0x939 is not supported", "password in an old form"),
        ("DPY-3012: national character set id 871 is not supported", "national character set"),
        ("DPY-6005: cannot connect to database.\nDPY-3010: not supported", "older than"),
        ("DPY-6005: cannot connect to database.\n[Errno 111] refused", "cannot be reached"),
    ],
)
def test_a_refusal_is_named_for_what_it_is(connect, words, cause):
    connect.side_effect = oracledb.NotSupportedError(words)
    with pytest.raises(SatpredError, match=cause):
        read_database(SOURCE)


def test_a_character_set_is_named_when_it_first_shows_in_the_rows(connect):
    cursor = connect.return_value.cursor.return_value
    cursor.fetchmany.side_effect = oracledb.NotSupportedError("DPY-3012: character set id 871")
    with pytest.raises(SatpredError, match=r"national character set.*thick_mode = true"):
        read_database(SOURCE)


@pytest.mark.parametrize(
    ("settings", "loads"),
    [
        ("", []),
        ("thick_mode = true", [{}]),
        ("thick_mode = true\nclient_folder = 'C:/client'", [{"lib_dir": "C:/client"}]),
    ],
)
def test_thick_mode_loads_the_client(connect, name_database, monkeypatch, settings, loads):
    load = create_autospec(oracledb.init_oracle_client)
    monkeypatch.setattr(oracledb, "init_oracle_client", load)
    name_database(URL, f"[oracle]\n{settings}")
    assert read_database(SOURCE).cells["fee"].tolist()[0] == 1.5
    assert [call.kwargs for call in load.call_args_list] == loads


def test_thick_mode_without_a_client_says_what_to_install(name_database, tmp_path):
    # In a new process: the driver keeps the mode of its first connection.
    name_database(URL, f"[oracle]\nthick_mode = true\nclient_folder = '{tmp_path}'")
    told = subprocess.run(
        [sys.executable, "-m", "satpred", "databases", "billing"], capture_output=True, text=True
    )
    assert told.stderr.count("\n") == 1
    assert "Oracle's client could not be loaded" in told.stderr


@pytest.fixture
def dictionary():
    """SQLite with Oracle's dictionary views, so that the query for synonyms really runs."""
    with sql.create_engine("sqlite://", poolclass=sql.NullPool).connect() as session:
        session.connection.driver_connection.executescript("""
            CREATE TABLE all_users (username, oracle_maintained);
            INSERT INTO all_users VALUES ('SYS', 'Y'), ('BILL', 'N');
            CREATE TABLE all_objects (owner, object_name, object_type);
            INSERT INTO all_objects VALUES ('BILL', 'SUBS', 'TABLE'), ('BILL', 'Due', 'VIEW'),
                ('BILL', 'NEXT_ID', 'SEQUENCE'), ('SYS', 'DUAL', 'TABLE');
            CREATE TABLE all_synonyms (owner, synonym_name, table_owner, table_name, db_link);
            INSERT INTO all_synonyms VALUES
                ('READER', 'CLIENTS', 'BILL', 'SUBS', NULL),
                ('READER', 'FAULTS', 'NOC', 'TICKETS', 'FAR'),
                ('READER', 'COUNTER', 'BILL', 'NEXT_ID', NULL),
                ('READER', 'DROPPED', 'BILL', 'GONE', NULL),
                ('CARE', 'CALLED', 'BILL', 'SUBS', NULL),
                ('PUBLIC', 'CLIENTS', 'BILL', 'Due', NULL),
                ('PUBLIC', 'DEBTS', 'BILL', 'Due', NULL),
                ('PUBLIC', 'DUAL', 'SYS', 'DUAL', NULL)
        """)
        session.dialect.default_schema_name = "reader"
        yield session


@pytest.mark.parametrize(
    ("version", "schema", "expected"),
    [
        ((19, 0), None, {"clients": "bill.subs", "faults": "faults", "debts": "bill.Due"}),
        ((11, 2), None, {"clients": "bill.subs", "faults": "faults"}),
        ((19, 0), "care", {"called": "bill.subs"}),
    ],
)
def test_synonyms_for_tables_are_listed(dictionary, version, schema, expected):
    dictionary.dialect.server_version_info = version
    found = oracle.synonyms(dictionary, schema)
    assert {name: table.fullname for name, table in found.items()} == expected
