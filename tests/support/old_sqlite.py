"""Fails any statement for SQLite that version 3.34, which RHEL 9 and Debian 11 have, would refuse."""

import functools
import re

_NEWER_FUNCTIONS = """
    acos acosh asin asinh atan atan2 atanh ceil ceiling cos cosh degrees exp floor ln log log10 log2 mod pi pow power
    radians sign sin sinh sqrt tan tanh trunc unixepoch format unhex octet_length timediff concat concat_ws string_agg
    if unistr unistr_quote json_error_position json_pretty jsonb\\w*
"""
_NEWER = re.compile(
    rf"""
    \bRETURNING\b | \bDROP\s+COLUMN\b | \bALTER\s+COLUMN\b | \bMATERIALIZED\b | \)\s*(WITHOUT\s+ROWID\s*,\s*)?STRICT\b
    | -> | \b(RIGHT|FULL)\s+(OUTER\s+)?JOIN\b | \bIS\s+(NOT\s+)?DISTINCT\s+FROM\b | table_list\b
    | \bON\s+CONFLICT\s+DO\s+UPDATE\b | \bON\s+CONFLICT\b.*\bON\s+CONFLICT\b
    | \b(group_concat|json_group_array)\([^()]*\bORDER\s+BY\b
    | \b({"|".join(_NEWER_FUNCTIONS.split())})\(
    """,
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)


@functools.lru_cache(maxsize=4096)
def _too_new(statement):
    return _NEWER.search(re.sub(r"'[^']*'", "''", statement))


def refuse_newer_sql(connection, cursor, statement, *_):
    """A listener for SQLAlchemy's `before_cursor_execute`."""
    if statement.startswith("INSERT INTO alembic_version"):  # Alembic uses RETURNING only where there is one
        return
    if connection.dialect.name == "sqlite" and (found := _too_new(statement)):
        raise AssertionError(f'SQLite 3.34 has no "{found[0]}": {statement}')
