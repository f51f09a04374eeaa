"""Opening a named connection for reading, with errors that give no password away."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import sqlalchemy as sql
from sqlalchemy.exc import ArgumentError, DBAPIError, SQLAlchemyError

from satpred.data.database.dialects import DIALECTS, Dialect
from satpred.errors import SatpredError
from satpred.i18n import _
from satpred.settings import Connection, Settings, load_settings


@dataclass(frozen=True)
class Session:
    name: str
    settings: Connection
    dialect: Dialect
    connection: sql.Connection
    deadline: float

    def check_time(self) -> None:
        if time.monotonic() >= self.deadline:
            raise SatpredError(
                _(
                    "Reading from “{name}” took over {seconds} seconds; "
                    "ask for less, or raise timeout_seconds in the settings.",
                    name=self.name,
                    seconds=self.settings.timeout_seconds,
                )
            ) from None


@contextmanager
def read_only_session(name: str) -> Iterator[Session]:
    """A new connection with one read-only transaction, which is never committed."""
    everything = load_settings()
    settings = _named(name, everything.databases)
    url, dialect = _address(name, settings)
    with _connect(name, url, dialect, everything) as connection:
        deadline = time.monotonic() + settings.timeout_seconds
        session = Session(name, settings, dialect, connection, deadline)
        try:
            dialect.prepare(connection, settings.timeout_seconds)
            yield session
        except SQLAlchemyError as error:
            session.check_time()
            detail = str(error.orig if isinstance(error, DBAPIError) else error)
            raise SatpredError(
                _known_cause(name, dialect, detail)
                or _(
                    "The database “{name}” answered “{detail}”; "
                    "check the query and the account's rights.",
                    name=name,
                    detail=detail.partition("\n")[0],
                )
            ) from None


def _known_cause(name: str, dialect: Dialect, words: str) -> str | None:
    """Anywhere in the driver's words, as it wraps one error in another."""
    causes = (cause for code, cause in dialect.causes.items() if code in words)
    return next((cause.filled(name=name) for cause in causes), None)


def _named(name: str, databases: dict[str, Connection]) -> Connection:
    if name not in databases:
        raise SatpredError(
            _(
                "The settings name no database “{name}”; add it there, "
                "or run “satpred databases” to see those they do name.",
                name=name,
            )
        )
    return databases[name]


def _address(name: str, settings: Connection) -> tuple[sql.URL, Dialect]:
    try:
        url = sql.make_url(settings.url)
        dialect = DIALECTS[url.get_backend_name()]
    except ArgumentError, ValueError, KeyError:
        raise SatpredError(
            _(
                "The url of “{name}” is not a PostgreSQL, Oracle or SQLite address; "
                "correct it in the settings.",
                name=name,
            )
        ) from None
    if "@" in (url.host or ""):
        # The rest of the password would be sent to a name server as part of the host.
        raise SatpredError(
            _("The url of “{name}” has an @ in its password; write it as %40.", name=name)
        )
    if settings.password_env:
        if settings.password_env not in os.environ:
            # Not quoted, in case the password itself was written there.
            raise SatpredError(
                _(
                    "The variable that password_env names for “{name}” is not set; "
                    "set it and start satpred again.",
                    name=name,
                )
            )
        url = url.set(password=os.environ[settings.password_env])
    return dialect.locate(url), dialect


def _connect(name: str, url: sql.URL, dialect: Dialect, settings: Settings) -> sql.Connection:
    options = dialect.engine_options(settings)
    try:
        return sql.create_engine(url, poolclass=sql.NullPool, **options).connect()
    except ImportError:
        problem = _(
            "The driver for “{name}” is missing; install satpred with its “{extra}” extra.",
            name=name,
            extra=dialect.extra,
        )
    except Exception as error:  # A driver's own errors too: loading its client is not wrapped.
        # The driver's words stay here: from a mistyped URL, it quotes the password as the host.
        if dialect.wrong_password and dialect.wrong_password in str(error):
            problem = _(
                "The database “{name}” refused the account or its password; "
                "correct them in the settings.",
                name=name,
            )
        else:
            problem = _known_cause(name, dialect, str(error)) or _(
                "The database “{name}” cannot be reached; "
                "check that it is running and that its url in the settings is right.",
                name=name,
            )
    raise SatpredError(problem)
