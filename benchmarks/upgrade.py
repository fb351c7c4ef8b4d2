"""The upgrade from release 0.1.0, on a million attempts. Give the URL of an empty PostgreSQL database to time that too."""

import contextlib
import os
import subprocess
import sys
from pathlib import Path

from app.cli.common import throwaway_data
from app.database import Database
from app.settings import Settings
from benchmarks.common import milliseconds, print_table
from tests.support import first_release

_BUILD = "import pathlib; from benchmarks import installs; installs.build(pathlib.Path.cwd(), installs.LARGE)"
_RUNG = "from app.cli import main; main()"
_SIZE = {
    "sqlite": "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
    "postgresql": "SELECT pg_database_size(current_database())",
}


def _upgrade(settings: Settings) -> tuple[float, float, float]:
    """Seconds, and the database's megabytes before and after."""

    def megabytes() -> float:
        with database.read() as connection:
            return int(connection.exec_driver_sql(_SIZE[connection.dialect.name]).scalar_one()) / 1e6

    with contextlib.closing(Database(settings)) as database:
        before = megabytes()
        return milliseconds(database.migrate) / 1000, before, megabytes()


def main(folder: Path, url: str | None) -> None:
    python = first_release.install(folder / "release")

    def with_first_release(*arguments: str, database_url: str = "") -> None:
        environment = {**os.environ, "RUNG_DATABASE_URL": database_url, "RUNG_SECRET_KEY": "k" * 32}
        subprocess.run([python, "-c", *arguments], cwd=folder, env=environment, stdout=sys.stderr, check=True)

    with_first_release(_BUILD)
    installs = {"SQLite": Settings(data=folder / "data", database_url=None)}
    if url:
        with_first_release(_RUNG, "backup", "old.zip", "--data", "data")
        with_first_release(_RUNG, "restore", "old.zip", "--data", "node", database_url=url)
        installs["PostgreSQL"] = Settings(data=folder / "node", database_url=url)
    rows = ((name, *_upgrade(settings)) for name, settings in installs.items())
    print_table(["", "Seconds", "Before, MB", "After, MB"], rows)


if __name__ == "__main__":
    with throwaway_data() as root:
        main(root, next(iter(sys.argv[1:]), None))
