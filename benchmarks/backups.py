"""Backup and restore of the large install. Give the URL of an empty PostgreSQL database to time that too."""

import contextlib
import os
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import psutil
from sqlalchemy import update

from app.cli.common import throwaway_data
from app.progress.models import Draft
from app.settings import Settings
from app.storage.database import Database
from benchmarks import installs
from benchmarks.common import milliseconds, print_table
from tests.support.server import RUNG


def _watch(command: str, file: Path, settings: Settings, meanwhile: Callable[[], None]) -> tuple[float, float]:
    """Seconds, and peak memory in MiB."""
    environment = {**os.environ, "RUNG_DATABASE_URL": settings.database_url or "", "RUNG_SECRET_KEY": "k" * 32}
    arguments = [RUNG, command, str(file), "--data", str(settings.data)]
    start, peak = time.perf_counter(), 0
    with psutil.Popen(arguments, env=environment, stdout=sys.stderr) as process:
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            meanwhile()
            time.sleep(0.02)
    if process.returncode:
        raise RuntimeError(f"rung {command} failed")
    return time.perf_counter() - start, peak / 2**20


def _backup(file: Path, settings: Settings) -> tuple[float, ...]:
    waits: list[float] = []
    with contextlib.closing(Database(settings)) as database:

        def save_draft() -> None:
            with database.write() as connection:
                connection.execute(update(Draft).where(Draft.learner_id == 2).values(revision=Draft.revision + 1))

        save_draft()
        return *_watch("backup", file, settings, lambda: waits.append(milliseconds(save_draft))), max(waits)


def _rows(root: Path, url: str | None) -> Iterator[tuple[object, ...]]:
    file = root / "sqlite.zip"
    yield "Backup, SQLite", *_backup(file, Settings(data=root / "data", database_url=None))
    yield "Restore, SQLite", *_watch("restore", file, Settings(data=root / "copy", database_url=None), lambda: None), ""
    if url:
        postgres = Settings(data=root / "node", database_url=url)
        yield "Restore, PostgreSQL", *_watch("restore", file, postgres, lambda: None), ""
        yield "Backup, PostgreSQL", *_backup(root / "postgres.zip", postgres)


if __name__ == "__main__":
    with throwaway_data() as folder:
        installs.build(folder, installs.LARGE)
        rows = list(_rows(folder, next(iter(sys.argv[1:]), None)))
        print_table(["", "Seconds", "Peak memory, MiB", "Slowest write meanwhile, ms"], rows)
        sizes = [(folder / name).stat().st_size / 1e6 for name in ("data/rung.db", "sqlite.zip")]
        print("The database has {:.0f} MB, and its backup {:.0f} MB.".format(*sizes))
