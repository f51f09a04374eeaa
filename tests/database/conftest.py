import json
import os
import secrets
import sqlite3
from contextlib import closing

import psycopg
import pytest
import sqlalchemy as sql


@pytest.fixture
def name_database(home):
    """Write settings that name one connection, "billing"."""

    def write(url, more="", **options):
        lines = [f"{key} = {json.dumps(value)}" for key, value in {"url": url, **options}.items()]
        home.mkdir(exist_ok=True)
        (home / "settings.toml").write_text("\n".join(["[databases.billing]", *lines, more]))

    return write


@pytest.fixture
def sqlite(tmp_path, name_database):
    """A connection to the file behind "billing"."""
    name_database(f"sqlite:///{tmp_path / 'cước #1.db'}")
    with closing(sqlite3.connect(tmp_path / "cước #1.db", isolation_level=None)) as connection:
        yield connection


@pytest.fixture(scope="session")
def administrator_url():
    url = os.environ.get("SATPRED_TEST_POSTGRES")
    if not url:
        pytest.skip("SATPRED_TEST_POSTGRES does not name a server; .ci/postgres starts one")
    return url


@pytest.fixture
def postgres_url(administrator_url, name_database):
    """ "billing" is an account that owns its schema, so only satpred keeps it from writing."""
    account, password = f"clerk_{secrets.token_hex(4)}", f"p@ss/{secrets.token_hex(8)}"
    with psycopg.connect(administrator_url, autocommit=True) as administrator:
        administrator.execute(f"CREATE ROLE {account} LOGIN PASSWORD '{password}'")
        administrator.execute(f"CREATE SCHEMA AUTHORIZATION {account}")
        url = sql.make_url(administrator_url).set(username=account, password=password)
        name_database(url.render_as_string(hide_password=False))
        yield url
        administrator.execute(f"DROP OWNED BY {account} CASCADE; DROP ROLE {account}")


@pytest.fixture
def postgres(postgres_url):
    url = postgres_url.render_as_string(hide_password=False)
    with psycopg.connect(url, autocommit=True) as connection:
        yield connection


@pytest.fixture(params=["sqlite", "postgres"])
def database(request):
    connection = request.getfixturevalue(request.param)
    connection.execute("CREATE TABLE subscribers (id int PRIMARY KEY, plan text, fee float)")
    connection.execute(
        "INSERT INTO subscribers VALUES (3, 'Gia đình', 220.5), (1, '007', NULL), (2, '5%', 165)"
    )
    return connection
