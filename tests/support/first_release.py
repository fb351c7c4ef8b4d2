"""Release 0.1.0, taken from the repository's history. It runs on today's Python and libraries."""

import os
import subprocess
import sysconfig
import venv
from dataclasses import dataclass
from pathlib import Path

from app.settings import paths

COMMIT = "e483cf2"


@dataclass(frozen=True)
class FirstRelease:
    interpreter: Path
    """Imports the release's code instead of today's, also in the sandbox, which takes no PYTHONPATH."""

    @classmethod
    def unpacked_in(cls, folder: Path) -> "FirstRelease":
        """It needs a clone with the whole history."""
        archive = subprocess.check_output(["git", "archive", COMMIT], cwd=paths.PACKAGE.parent)
        (code := folder / "code").mkdir(parents=True)
        subprocess.run(["tar", "-x", "-C", code], input=archive, check=True)
        venv.create(folder / "venv", symlinks=True)
        (site_packages,) = folder.glob("venv/lib/python*/site-packages")
        libraries = sysconfig.get_path("purelib")
        # The sandbox asks `site` where the libraries are.
        lines = [str(code), libraries, f"import site; site.getsitepackages = lambda *_, found={[libraries]!r}: found"]
        (site_packages / "release.pth").write_text("\n".join(lines))
        return cls(folder / "venv/bin/python")

    def python(self, *arguments: str | Path, cwd: Path, **variables: str) -> None:
        subprocess.run([self.interpreter, *arguments], cwd=cwd, env={**os.environ, **variables}, check=True)
