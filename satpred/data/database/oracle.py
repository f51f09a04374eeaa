"""What is particular to Oracle: its driver's two modes, and synonyms."""

from typing import Any

import sqlalchemy as sql

from satpred.i18n import later
from satpred.settings import Oracle

_ENCRYPTION = later(
    "The database “{name}” asks for native network encryption, or another feature that needs "
    "Oracle's own client; install Oracle Instant Client, and set thick_mode = true under [oracle] "
    "in the settings."
)
_MODE_IS_FIXED = later(
    "The [oracle] settings changed after satpred first connected; "
    "start satpred again to read “{name}”."
)
CAUSES = {
    "DPY-3010": later(
        "The database “{name}” is older than Oracle 12.1, which needs Oracle's own client; "
        "install Oracle Instant Client 19, and set thick_mode = true under [oracle] "
        "in the settings."
    ),
    "DPY-3015": later(
        "The database “{name}” keeps this account's password in an old form (a 10G verifier); "
        "ask its administrator to set the password again, or install Oracle Instant Client "
        "and set thick_mode = true under [oracle] in the settings."
    ),
    "DPY-3012": later(
        "The database “{name}” has a national character set that needs Oracle's own client; "
        "install Oracle Instant Client, and set thick_mode = true under [oracle] in the settings."
    ),
    "DPY-3001": _ENCRYPTION,
    "DPI-1047": later(
        "Thick mode is on, but Oracle's client could not be loaded for “{name}”; install Oracle "
        "Instant Client, and put its folder on the library path or in client_folder under "
        "[oracle] in the settings."
    ),
    "DPY-2017": _MODE_IS_FIXED,
    "DPY-2019": _MODE_IS_FIXED,
}

# A synonym may also stand for a sequence or a procedure. What lies over a link cannot be seen.
_SYNONYMS = """
    SELECT s.synonym_name, s.table_owner, s.table_name, s.db_link FROM all_synonyms s
    WHERE s.owner = :owner AND (s.db_link IS NOT NULL OR EXISTS (
        SELECT 1 FROM all_objects o WHERE o.owner = s.table_owner AND o.object_name = s.table_name
        AND o.object_type IN ('TABLE', 'VIEW', 'SYNONYM')
    ))
"""
# Thousands of public synonyms are Oracle's own, which only newer servers can tell apart.
_NOT_ORACLES_OWN = """
    AND NOT EXISTS (
        SELECT 1 FROM all_users u WHERE u.username = s.table_owner AND u.oracle_maintained = 'Y'
    )
"""
_TELLS_ITS_OWN_APART = (12, 2)


def thick_mode(settings: Oracle) -> bool | dict[str, Any]:
    """SQLAlchemy's option of that name."""
    if settings.thick_mode and settings.client_folder:
        return {"lib_dir": settings.client_folder}
    return settings.thick_mode


def synonyms(session: sql.Connection, schema: str | None) -> dict[str, sql.TableClause]:
    """The table behind each, whose key gives the rows their order."""
    dialect = session.dialect
    owner = dialect.denormalize_name(schema or dialect.default_schema_name or "")
    rows = session.execute(sql.text(_SYNONYMS), {"owner": owner}).all()
    if schema is None and (dialect.server_version_info or ()) >= _TELLS_ITS_OWN_APART:
        public = session.execute(sql.text(_SYNONYMS + _NOT_ORACLES_OWN), {"owner": "PUBLIC"})
        rows = [*public, *rows]
    usual = dialect.normalize_name
    return {
        usual(name): sql.table(usual(name), schema=schema)
        if link
        else sql.table(usual(table), schema=usual(table_owner))
        for name, table_owner, table, link in rows
    }
