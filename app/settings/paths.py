"""Where the files that ship with Rung are: inside the package once installed, beside it in a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent
_SHIPPED = PACKAGE / "shipped" if (PACKAGE / "shipped").is_dir() else PACKAGE.parent

LESSONS = _SHIPPED / "lessons"
MIGRATIONS = _SHIPPED / "migrations"
