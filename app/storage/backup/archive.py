"""The backup file: a zip of an SQLite database and the secret key, named as they are in a data folder."""

import contextlib
import errno
import os
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from app.settings import Settings
from app.storage.database import Database

DATABASE = "rung.db"
SECRET = "secret-key"

_ZIP_START = b"PK\x03\x04"
# What zipfile raises depends on which of the file's fields is damaged.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OSError)


class BackupError(Exception):
    """Raised when a backup or a restore cannot go on. The message is for the operator."""


@contextlib.contextmanager
def staging(parent: Path, settings: Settings) -> Iterator[Database]:
    """Opens a database in a private folder, from which files can be moved into `parent` atomically."""
    with tempfile.TemporaryDirectory(prefix=".rung-unfinished-", dir=parent) as folder:
        staged = Database(settings.model_copy(update={"data": Path(folder), "database_url": None}))
        with contextlib.closing(staged):
            yield staged


def pack(database: Path, secret: str | None, file: Path) -> None:
    # Learners' code repeats itself, so the quickest level does nearly as well as the best.
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        # The key comes first. Damage can hide a zip's last entry, which must not pass for a backup without a key.
        if secret:
            archive.writestr(SECRET, secret)
        database.chmod(0o600)  # unzip gives it this mode again
        archive.write(database, DATABASE)


def unpack(file: Path, database: Path) -> str | None:
    """Writes the database out, and returns the secret key. Every byte of both is checked against its checksum."""
    with file.open("rb") as source:
        start = source.read(len(_ZIP_START))
        if not start:
            raise BackupError(f"{file} is empty.")
        if start != _ZIP_START:
            raise BackupError(f"{file} is not a backup made by `rung backup`.")
        try:
            with zipfile.ZipFile(source) as archive:
                if sorted(archive.namelist()) not in ([DATABASE], [DATABASE, SECRET]):
                    raise BackupError(f"{file} is not a backup made by `rung backup`, or is damaged.")
                with archive.open(DATABASE) as packed, database.open("wb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
                return archive.read(SECRET).decode() if SECRET in archive.namelist() else None
        except _DAMAGE as error:
            # the fault lies with the disk, not the file
            if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
                raise
            reason = "its end is missing" if not zipfile.is_zipfile(source) else error
            raise BackupError(f"{file} is damaged: {reason}. Copy it again, or use another backup.") from None


def is_backup(file: Path) -> bool:
    with contextlib.suppress(*_DAMAGE):
        if file.is_file():
            with zipfile.ZipFile(file) as archive:
                return DATABASE in archive.namelist()
    return False


def stored_secret(settings: Settings) -> str | None:
    path = settings.data / SECRET
    return path.read_text().strip() if path.exists() else None


def seal(staged: Path) -> None:
    """Makes a finished file private and durable."""
    staged.chmod(0o600)
    _sync(staged)


def put_in_place(sealed: Path, target: Path) -> None:
    sealed.replace(target)
    _sync(target.parent)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
