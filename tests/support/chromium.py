"""Finds the machine's Chromium, and gives it the same wide font on every machine."""

import os
import shutil
from pathlib import Path
from xml.sax.saxutils import escape

import matplotlib

from tests.support import unavailable

# The headless shell has the same engine as the others, and opens a window for a quarter of their processor time.
_PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser")
_FONTCONFIG = """<fontconfig>
  <dir>{folder}</dir>
  <cachedir>{folder}/cache</cachedir>
  <alias><family>system-ui</family><prefer><family>DejaVu Sans</family></prefer></alias>
  <alias><family>sans-serif</family><prefer><family>DejaVu Sans</family></prefer></alias>
  <alias><family>monospace</family><prefer><family>DejaVu Sans Mono</family></prefer></alias>
</fontconfig>
"""


def program() -> str:
    return next(filter(None, map(shutil.which, _PROGRAMS)), None) or unavailable("Chromium is not installed")


def environment_with_wide_font(folder: Path) -> dict[str, str]:
    """Hides the system's fonts behind DejaVu, which matplotlib ships. Few systems have a wider font for their pages."""
    for font in Path(matplotlib.get_data_path(), "fonts/ttf").glob("DejaVuSans*.ttf"):
        shutil.copy(font, folder)
    (folder / "fonts.conf").write_text(_FONTCONFIG.format(folder=escape(str(folder))))
    return {**os.environ, "FONTCONFIG_FILE": str(folder / "fonts.conf")}
