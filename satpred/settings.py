"""What whoever runs satpred has set: the data folder, the password, host names and databases."""

import os
import re
import tomllib
from pathlib import Path

import msgspec
import platformdirs

from satpred.errors import SatpredError
from satpred.i18n import _


class Connection(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    url: str
    """A SQLAlchemy URL."""
    password_env: str | None = None
    """The environment variable that holds the password, which the URL can then leave out."""
    schemas: tuple[str, ...] = ()
    """Schemas whose tables are listed, beside the account's own."""
    allow_queries: bool = True
    max_rows: int = 2_000_000
    timeout_seconds: float = 300

    def __repr__(self) -> str:
        return "Connection(...)"


class Server(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    password: str = ""
    hosts: tuple[str, ...] = ()
    """Names that people type to reach the server, beside its own IP addresses."""

    def __repr__(self) -> str:
        return f"Server(hosts={self.hosts})"


class Oracle(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """For all Oracle connections at once, because the driver has one mode in a process."""

    thick_mode: bool = False
    client_folder: str | None = None


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    server: Server = Server()
    databases: dict[str, Connection] = {}
    oracle: Oracle = Oracle()


def home_folder() -> Path:
    chosen = os.environ.get("SATPRED_HOME")
    return Path(chosen) if chosen else platformdirs.user_data_path("satpred", appauthor=False)


def settings_path() -> Path:
    return Path(os.environ.get("SATPRED_SETTINGS") or home_folder() / "settings.toml")


def load_settings() -> Settings:
    settings = _read(settings_path())
    password = os.environ.get("SATPRED_PASSWORD") or settings.server.password
    return msgspec.structs.replace(settings, server=Server(password, settings.server.hosts))


def _read(path: Path) -> Settings:
    if not path.exists() and not os.environ.get("SATPRED_SETTINGS"):
        return Settings()
    try:
        return msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8-sig")), Settings)
    except OSError, UnicodeDecodeError:
        problem = _(
            "The settings file {path} cannot be read; check that it exists and is saved as UTF-8.",
            path=path,
        )
    except tomllib.TOMLDecodeError as error:
        # Only the place is passed on: the parser's own words can quote a password.
        line = re.search(r"\(at line (\d+)", str(error))
        problem = _(
            "The settings file {path} is not valid TOML; correct line {line}.",
            path=path,
            line=line[1] if line else len(path.read_bytes().splitlines()),
        )
    except msgspec.ValidationError as error:
        problem = _(
            "The settings file {path} has a wrong entry ({detail}); correct or remove it.",
            path=path,
            detail=error,
        )
    raise SatpredError(problem)
