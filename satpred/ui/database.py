"""Starting a study from a database, and refreshing it. SQLAlchemy loads only when one is used."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st

from satpred.data.database.source import DatabaseSource
from satpred.errors import SatpredError
from satpred.i18n import _
from satpred.settings import Connection, load_settings
from satpred.study.library import study_from_table
from satpred.study.record import Study
from satpred.ui import session, text


@st.cache_data(ttl=60, show_spinner=False, scope="session")
def _table_names(connection: str) -> list[str]:
    from satpred.data.database.reading import table_names

    return table_names(connection)


@contextmanager
def _counting_rows() -> Iterator[Callable[[int], object]]:
    """Each update is also where Streamlit ends the reading if the user moves on."""
    with st.spinner(_("Reading the database")):
        line = st.empty()
        try:
            yield lambda rows: line.caption(_("Rows so far: {rows}", rows=rows))
        finally:
            line.empty()


def _choose_source(databases: dict[str, Connection]) -> DatabaseSource | None:
    left, middle, right = st.columns([3, 2, 5])
    name = left.selectbox(_("Database"), list(databases), key="database-name")
    ways = {"table": _("Table"), "query": _("Query")}
    way = middle.segmented_control(
        _("Read from"),
        list(ways),
        default="table",
        format_func=ways.__getitem__,
        required=True,
        disabled=not databases[name].allow_queries,
        key=f"database-way-{name}",
    )
    if way == "query":
        query = st.text_area(
            _("One SELECT query"),
            placeholder="SELECT * FROM subscribers ORDER BY id",
            key="database-query",
        )
        return DatabaseSource(name, query=query)
    table = right.selectbox(
        _("Table or view"),
        _table_names(name),
        index=None,
        placeholder=_("Choose a table"),
        key=f"database-table-{name}",
    )
    return None if table is None else DatabaseSource(name, table=table)


def _start_study(source: DatabaseSource) -> None:
    from satpred.data.database.reading import read_database

    with _counting_rows() as on_rows:
        study = study_from_table(read_database(source, on_rows), source.name, database=source)
    session.switch_to(study)


def database_picker() -> None:
    """For the start screen; nothing where the settings name no database."""
    try:
        databases = load_settings().databases
    except SatpredError as error:
        text.fault(error)
        return
    if not databases:
        return
    # Closed, it connects to nothing, so a database that is down does not hold the page up.
    panel = st.expander(
        _("Or read from a database"), icon=":material/database:", key="database", on_change="rerun"
    )
    if not panel.open:
        return
    with panel:
        try:
            source = _choose_source(databases)
            with st.container(horizontal=True, vertical_alignment="center"):
                pressed = st.button(_("Read"), type="primary", disabled=source is None)
                text.aside(_("satpred only reads. The study keeps a copy that you can refresh."))
            if pressed and source:
                _start_study(source)
        except SatpredError as error:
            text.fault(error)


def _refresh(study: Study) -> Study:
    from satpred.study.refresh import refresh_sentence, refresh_study

    with _counting_rows() as on_rows:
        refreshed = refresh_study(study, on_rows)
    st.session_state.refreshed = refresh_sentence(study, refreshed)
    return refreshed


def refresh_button(study: Study) -> None:
    """For the Data page; nothing where the study came from a file."""
    source = study.manifest.database
    if source is None:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        pressed = st.button(_("Refresh from the database"), icon=":material/refresh:")
        if source.table is None:
            text.aside(_("Runs this query on “{name}” again:", name=source.connection))
        else:
            text.aside(
                _(
                    "Reads “{table}” from “{name}” again.",
                    table=source.table,
                    name=source.connection,
                )
            )
    if source.table is None:
        # In full view: an imported study's query was written by someone else.
        st.code(source.query, language="sql", wrap_lines=True)
    # Always there, so that what appears in it does not shift the page's widgets and reset them.
    with st.container():
        if outcome := st.session_state.pop("refreshed", None):
            text.note(outcome)
        if pressed:
            session.edit(_refresh)
