"""The upgrade from release 0.1.0, on a million attempts. Give an empty PostgreSQL database's URL to time that too."""

import contextlib
import functools
import sys
from pathlib import Path

from app.cli.common import throwaway_data
from app.settings import Settings
from app.storage.database import Database
from benchmarks.common import milliseconds, print_table
from tests.support.first_release import FirstRelease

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
    release = FirstRelease.unpacked_in(folder / "release")
    release.python("-c", _BUILD, cwd=folder)
    installs = {"SQLite": Settings(data=folder / "data", database_url=None)}
    if url:
        rung = functools.partial(release.python, "-c", _RUNG, cwd=folder, RUNG_SECRET_KEY="k" * 32)
        rung("backup", "old.zip", "--data", "data")
        rung("restore", "old.zip", "--data", "node", RUNG_DATABASE_URL=url)
        installs["PostgreSQL"] = Settings(data=folder / "node", database_url=url)
    rows = ((name, *_upgrade(settings)) for name, settings in installs.items())
    print_table(["", "Seconds", "Before, MB", "After, MB"], rows)


if __name__ == "__main__":
    with throwaway_data() as root:
        main(root, next(iter(sys.argv[1:]), None))
