"""PostgreSQL's dates and times that Python has no value for. Imported only to read from it."""

from typing import Any

import psycopg
from psycopg.abc import AdaptContext, Buffer
from psycopg.adapt import Loader
from psycopg.pq import Format

_TYPES = ("date", "timestamp", "timestamptz", "time", "timetz", "interval")


class _AnyTime(Loader):
    def __init__(self, oid: int, context: AdaptContext | None = None) -> None:
        super().__init__(oid, context)
        usual = psycopg.adapters.get_loader(oid, Format.TEXT)
        assert usual is not None
        self._usual = usual(oid, context).load

    def load(self, data: Buffer) -> object:
        try:
            return self._usual(data)
        except psycopg.DataError:
            text = bytes(data).decode()
            # Infinity is how a table says that there is no such date, as for a contract's end.
            return None if text.removeprefix("-") == "infinity" else text


def accept_any_time(connection: psycopg.Connection[Any]) -> None:
    for name in _TYPES:
        connection.adapters.register_loader(name, _AnyTime)
