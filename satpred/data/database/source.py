"""Where in a database a table came from. It holds no address or password, so it can be saved."""

import re
from dataclasses import dataclass

from satpred.errors import SatpredError
from satpred.i18n import _

PREFIX = "db:"
_QUERY_START = re.compile(r"(?:\s|\(|--.*\n|/\*[\s\S]*?\*/)*+(?:select|with)[\s(*]", re.IGNORECASE)


@dataclass(frozen=True)
class DatabaseSource:
    connection: str
    """Its name in the settings."""
    table: str | None = None
    query: str | None = None
    """Read when there is no table."""

    @property
    def name(self) -> str:
        return self.table or self.connection


def is_query(text: str) -> bool:
    """Whether it starts as a query does. What keeps a query harmless is in `dialects`."""
    return bool(_QUERY_START.match(text))


def parse_source(text: str) -> DatabaseSource | None:
    """`db:NAME/TABLE` or `db:NAME/SELECT ...`; None for anything else, such as a file's path."""
    if not text.startswith(PREFIX):
        return None
    connection, _slash, wanted = text.removeprefix(PREFIX).partition("/")
    if not connection or not wanted.strip():
        raise SatpredError(
            _("Name a connection and a table or query, as in db:billing/subscribers.")
        )
    if is_query(wanted):
        return DatabaseSource(connection, query=wanted)
    return DatabaseSource(connection, table=wanted.strip())
