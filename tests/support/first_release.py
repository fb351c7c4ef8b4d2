"""Release 0.1.0, taken from the repository's history, with a Python that imports its code and not today's."""

import subprocess
import sysconfig
import venv
from pathlib import Path

from app import paths

COMMIT = "e483cf2"


def install(folder: Path) -> Path:
    """Gives its interpreter, which shares today's libraries. It needs a clone with the whole history."""
    archive = subprocess.run(["git", "archive", COMMIT], cwd=paths.PACKAGE.parent, capture_output=True, check=True)
    (folder / "code").mkdir(parents=True)
    subprocess.run(["tar", "-x", "-C", folder / "code"], input=archive.stdout, check=True)
    venv.create(folder / "venv", symlinks=True)
    (site_packages,) = (folder / "venv").glob("lib/python*/site-packages")
    (site_packages / "release.pth").write_text(f"{folder / 'code'}\n{sysconfig.get_path('purelib')}\n")
    return folder / "venv/bin/python"
