import traceback

import pandas as pd
import psycopg
import pytest

from satpred.data.database.reading import read_database, table_names
from satpred.data.database.source import DatabaseSource, parse_source
from satpred.data.table import load_table, save_table
from satpred.errors import SatpredError
from satpred.settings import load_settings


def table(name):
    return read_database(DatabaseSource("billing", table=name)).cells


def query(text, **options):
    return read_database(DatabaseSource("billing", query=text), **options).cells


def current_url():
    return load_settings().databases["billing"].url


def test_sources_on_the_command_line():
    assert parse_source("billing.csv") is None
    assert parse_source("db:a/selected") == DatabaseSource("a", table="selected")
    assert parse_source("db:a/select 1/2") == DatabaseSource("a", query="select 1/2")
    with pytest.raises(SatpredError, match="Name a connection and a table"):
        parse_source("db:a")


def test_a_table_comes_as_stored_in_key_order(database):
    assert table("SUBSCRIBERS").to_dict("list") == {
        "id": [1, 2, 3],
        "plan": ["007", "5%", "Gia đình"],
        "fee": [None, 165, 220.5],
    }


def test_a_query_keeps_its_comments_percents_and_colons(database):
    text = "-- cheap\nSELECT id, ':id' AS x FROM subscribers WHERE plan LIKE '5%' -- end;"
    assert query(text).to_dict("records") == [{"id": 2, "x": ":id"}]


def test_a_table_name_is_only_ever_a_name(database):
    odd = 'Thuê bao 5%"; DROP TABLE subscribers; --'
    database.execute(
        'CREATE VIEW "{}" AS SELECT id FROM subscribers'.format(odd.replace('"', '""'))
    )
    assert table_names("billing") == [odd, "subscribers"]
    assert len(table(odd)) == 3
    with pytest.raises(SatpredError, match="has no table"):
        table("subscribers WHERE id = 1")


@pytest.mark.parametrize(
    "text",
    [
        "DELETE FROM subscribers",
        "DROP TABLE subscribers",
        "SELECT 1; COMMIT; DELETE FROM subscribers",
        "SELECT 1) a; COMMIT; DELETE FROM subscribers; COMMIT; SELECT * FROM (SELECT 1",
        "WITH gone AS (DELETE FROM subscribers RETURNING *) SELECT * FROM gone",
        "WITH one AS (SELECT 1) DELETE FROM subscribers",
        "SELECT * INTO copied FROM subscribers",
    ],
)
def test_no_statement_changes_anything(database, text):
    with pytest.raises(SatpredError, match=r"only reads|answered"):
        query(text)
    assert table_names("billing") == ["subscribers"]
    assert len(table("subscribers")) == 3


@pytest.mark.parametrize(
    "call", ["purge()", "nextval('counter')", "set_config('transaction_read_only', 'off', false)"]
)
def test_no_function_changes_anything(postgres, call):
    postgres.execute("""
        CREATE TABLE kept AS SELECT 1 AS id; CREATE SEQUENCE counter;
        CREATE FUNCTION purge() RETURNS int AS 'DELETE FROM kept RETURNING id' LANGUAGE sql
    """)
    with pytest.raises(SatpredError, match=r"read-only transaction|read-write mode"):
        query(f"SELECT {call}")
    assert postgres.execute("SELECT id, nextval('counter') FROM kept").fetchall() == [(1, 1)]


def test_an_administrator_reads_tables_of_named_schemas_but_runs_no_query(
    postgres, postgres_url, administrator_url, name_database
):
    postgres.execute("CREATE MATERIALIZED VIEW totals AS SELECT 4 AS n")
    name_database(administrator_url, schemas=[postgres_url.username])
    assert table(f"{postgres_url.username}.totals")["n"].tolist() == [4]
    with pytest.raises(SatpredError, match="administrator"):
        query("SELECT 1")


def test_a_foreign_table_is_listed_and_read(postgres_url, administrator_url):
    account = postgres_url.username
    with psycopg.connect(administrator_url, autocommit=True) as administrator:
        administrator.execute(f"""
            CREATE EXTENSION IF NOT EXISTS file_fdw;
            CREATE SERVER IF NOT EXISTS files FOREIGN DATA WRAPPER file_fdw;
            CREATE FOREIGN TABLE {account}.remote (n int) SERVER files OPTIONS (program 'seq 3');
            GRANT SELECT ON {account}.remote TO {account}
        """)
    assert table_names("billing") == ["remote"]
    assert table("remote")["n"].tolist() == [1, 2, 3]


@pytest.mark.parametrize("kind", ["date", "timestamp", "timestamptz"])
def test_an_infinite_date_is_a_blank(postgres, kind):
    postgres.execute(f"""
        CREATE TABLE contracts (id int PRIMARY KEY, ends {kind});
        INSERT INTO contracts VALUES (1, 'infinity'), (2, '2024-02-01'), (3, '-infinity')
    """)
    assert table("contracts")["ends"].tolist() == [pd.NaT, pd.Timestamp("2024-02-01"), pd.NaT]


@pytest.mark.parametrize(
    ("kind", "text"),
    [("date", "20240-02-01"), ("timestamp", "0024-02-01 00:00:00 BC"), ("time", "24:00:00")],
)
def test_a_time_that_python_cannot_hold_stays_as_text(postgres, kind, text):
    assert query(f"SELECT '{text}'::{kind} AS seen")["seen"].tolist() == [text]


def test_rows_are_streamed(postgres):
    # Were the result made whole first, its last row would fail before any batch came.
    heard = []
    with pytest.raises(SatpredError, match="division by zero"):
        query("SELECT 1 / (25000 - n) FROM generate_series(1, 25000) n", on_rows=heard.append)
    assert heard == [10_000, 20_000]


def test_types_survive_a_blank_batch_and_saving(postgres, tmp_path, monkeypatch):
    monkeypatch.setattr("satpred.data.database.reading.BATCH_ROWS", 1)
    text = """
        SELECT n, v.* FROM generate_series(1, 2) n LEFT JOIN (SELECT
            1.250::numeric fee, 89840480001234567891::numeric sim, 7 calls, true late,
            date '2024-02-01' joined, timestamp '2024-02-01 08:30'::timestamptz seen,
            interval '90 minutes' repair, ARRAY['TV', 'Camera'] extras, '{"a": "ư"}'::json notes,
            '10.0.0.1'::inet ip, 'Infinity'::float ratio, date '9999-12-31' ends
        ) v ON n = 2 ORDER BY n
    """
    save_table(read_database(DatabaseSource("billing", query=text)), tmp_path / "saved")
    cells = load_table(tmp_path / "saved").cells.drop(columns="n")
    assert cells.iloc[0].isna().all()
    assert cells.iloc[1].to_dict() == {
        "fee": 1.25,
        "sim": "89840480001234567891",
        "calls": 7,
        "late": True,
        "joined": pd.Timestamp("2024-02-01"),
        "seen": pd.Timestamp("2024-02-01 08:30"),
        "repair": 1.5,
        "extras": "TV; Camera",
        "notes": '{"a": "ư"}',
        "ip": "10.0.0.1",
        "ratio": float("inf"),
        "ends": pd.Timestamp("9999-12-31"),
    }


@pytest.mark.parametrize(
    ("options", "text", "cause"),
    [
        ({}, "SELECT nothing_here FROM subscribers", "nothing_here"),
        ({}, "SELECT * FROM subscribers WHERE id > 9;", "gave no rows"),
        ({"max_rows": 2}, "SELECT * FROM subscribers", "more than 2 rows"),
        ({"allow_queries": False}, "SELECT 1", "turned off"),
        (
            {"timeout_seconds": 0.1},
            "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT max(n) FROM r",
            "over 0.1 seconds",
        ),
    ],
)
def test_a_refusal_is_one_line_with_its_cause(database, name_database, options, text, cause):
    name_database(current_url(), **options)
    with pytest.raises(SatpredError, match=cause) as refusal:
        query(text)
    assert "\n" not in str(refusal.value)


def test_the_password_can_come_from_the_environment(postgres_url, name_database, monkeypatch):
    name_database(str(postgres_url._replace(password=None)), password_env="BILLING_PASSWORD")
    with pytest.raises(SatpredError, match="is not set"):
        query("SELECT 1")
    monkeypatch.setenv("BILLING_PASSWORD", postgres_url.password)
    assert query("SELECT 5 AS n")["n"].tolist() == [5]


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda url: url.replace("p%40ss", "wrong"), "refused the account"),
        (lambda url: url.replace("%40", "@"), "write it as %40"),
        (lambda url: url.replace("/postgres", "/missing"), "cannot be reached"),
        (lambda url: url.replace("@", "/"), "is not a PostgreSQL"),
        (lambda url: url.replace("://", " "), "is not a PostgreSQL"),
        (lambda url: url.replace("postgresql", "other"), "is not a PostgreSQL"),
    ],
)
def test_a_mistaken_url_gives_no_password_away(postgres_url, name_database, caplog, mistake, cause):
    caplog.set_level("DEBUG")
    name_database(mistake(current_url()))
    with pytest.raises(SatpredError, match=cause) as refusal:
        table_names("billing")
    told = "".join(traceback.format_exception(refusal.value)) + caplog.text + repr(load_settings())
    assert postgres_url.password[-16:] not in told


def test_a_missing_file_is_not_made(tmp_path, name_database):
    name_database(f"sqlite:///{tmp_path / 'missing.db'}")
    with pytest.raises(SatpredError, match="cannot be reached"):
        table_names("billing")
    assert not (tmp_path / "missing.db").exists()
    with pytest.raises(SatpredError, match="name no database “sales”"):
        table_names("sales")
