"""A data folder and its database, without a server: to fill, to read back, and to run commands on."""

import contextlib
from datetime import datetime

from click.testing import CliRunner
from sqlalchemy import MetaData, insert, select

from app.cli import main
from app.settings import Settings
from app.storage.database import Database, Model
from app.storage.stored_message import StoredMessage
from app.text.messages import verbatim

IDS = (2, 5, 9)
_TEXTS = ("", "\\N\t\\.\r\n'\"%s :x 007 é 🪜", "1e3")
_VALUES = {
    bool: (False, True, True),
    int: IDS,
    float: (0.0, 1 / 3, 1e-300),
    datetime: (datetime(2026, 1, 1), datetime(2026, 12, 31, 23, 59, 59, 999999), datetime(1999, 3, 4, 5, 6, 7, 80)),
    str: _TEXTS,
}
_JSON = (None, "12", {"z": [1, 2.0, None, "\0\ud800\\"], "a": _TEXTS[1]})


class Install:
    def __init__(self, data, database_url=None):
        self.data = data
        self.settings = Settings(data=data, database_url=database_url)

    @contextlib.contextmanager
    def write(self):
        with contextlib.closing(Database(self.settings)) as database, database.write() as connection:
            yield connection

    def fill(self, secret="k" * 64):
        """Puts awkward values in every column of every table. One row refers to a later row, where it can."""
        self.data.mkdir()
        (self.data / "secret-key").write_text(secret)
        with contextlib.closing(Database(self.settings)) as database:
            database.migrate()
        with self.write() as connection:
            for table in Model.metadata.sorted_tables:
                rows = [{column.name: _value(column, n) for column in table.columns} for n in range(len(IDS))]
                connection.execute(insert(table).values(rows))
        return self

    def rows(self):
        """By table, as the database itself lists them."""
        with self.write() as connection:
            metadata = MetaData()
            metadata.reflect(connection)
            return {
                name: sorted(repr(sorted(row.items())) for row in connection.execute(select(table)).mappings())
                for name, table in metadata.tables.items()
            }

    def rung(self, *arguments, **environment):
        environment["RUNG_DATABASE_URL"] = self.settings.database_url
        arguments = [*map(str, arguments), "--data", str(self.data)]
        return CliRunner().invoke(main, arguments, env=environment, catch_exceptions=False)

    def ok(self, *arguments, **environment):
        result = self.rung(*arguments, **environment)
        assert result.exit_code == 0, result.output
        return result.output

    def refusal(self, *arguments):
        result = self.rung(*arguments)
        assert result.exit_code == 1, result.output
        return result.stderr


def _value(column, n):
    if column.nullable and n == len(IDS) - 1:
        return None
    if any(key.references(column.table) for key in column.foreign_keys):
        return IDS[-1]
    if isinstance(column.type, StoredMessage):
        return verbatim(_TEXTS[n])
    return _JSON[n] if str(column.type) == "JSON" else _VALUES[column.type.python_type][n]
