"""Works out what a run may read: Python, its libraries and what they load."""

import os
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path

from landlockpy import AccessFS

from sandbox.confine.files import READ, Grant

_SYSTEM = (
    "/etc/ld.so.cache",
    "/etc/mime.types",
    "/usr/lib/locale/C.utf8",  # the locale that LANG names, under its two spellings
    "/usr/lib/locale/C.UTF-8",
    "/usr/share/zoneinfo",
    "/usr/share/fonts",
    "/usr/local/share/fonts",
    "/dev/urandom",
)


def library_folders() -> list[Path]:
    """Returns a run's `sys.path`. Folders from `.pth` files stay out, as an editable install adds a whole checkout."""
    stdlib = Path(sysconfig.get_path("stdlib"))
    extensions = Path(sysconfig.get_config_var("DESTSHARED"))
    user = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    return _existing([stdlib, stdlib / "lib-dynload", extensions, *user, *site.getsitepackages()])


def readable_roots() -> list[Path]:
    mapped = (line.split(maxsplit=5)[-1] for line in Path("/proc/self/maps").read_text().splitlines())
    system_libraries = {Path(path).parent for path in mapped if Path(path).name.startswith(("libc.", "libc-"))}
    # Interpreters that bring their own shared libraries, as conda's and uv's do, keep them here.
    bundled = Path(sys.base_prefix, "lib").glob("*.so*")
    # This is `zoneinfo.TZPATH` in a run, which does not get our PYTHONTZPATH. conda's lies under its own prefix.
    time_zones = filter(os.path.isabs, (sysconfig.get_config_var("TZPATH") or "").split(os.pathsep))
    roots = _existing([*library_folders(), *system_libraries, *_SYSTEM, *bundled, *time_zones])
    return [root for root in roots if not any(other in root.parents for other in roots)]


def grants(roots: Iterable[Path], hidden: Iterable[Path] = ()) -> list[Grant]:
    """Returns grants of read access to `roots`, but not to the files in `hidden`."""
    holes = [hole.resolve() for hole in hidden]
    return [grant for root in roots for grant in _grants_without(root, holes)]


def foreign_packages() -> list[Path]:
    """Returns the base interpreter's `site-packages`, which lies inside its standard library, unless it is in use."""
    folder = Path(sysconfig.get_path("stdlib"), "site-packages").resolve()
    return [] if folder in library_folders() else [folder]


def exposes(granted: Iterable[Grant], folder: Path) -> Path | None:
    """Returns the granted path through which a run could read files in `folder`, if there is one."""
    folder = folder.resolve()
    for name, access in granted:
        path = Path(name)
        if access & AccessFS.READ_FILE and (folder.is_relative_to(path) or path.is_relative_to(folder)):
            return path
    return None


def _grants_without(path: Path, holes: list[Path]) -> Iterator[Grant]:
    """Grants a tree without its `holes`. Landlock grants only whole trees, so this goes branch by branch."""
    if any(path.is_relative_to(hole) for hole in holes):
        return
    if any(hole.is_relative_to(path) for hole in holes):
        yield str(path), int(AccessFS.READ_DIR)  # imports list the folder
        for child in path.iterdir():
            if not child.is_symlink():
                yield from _grants_without(child, holes)
    else:
        yield str(path), int(READ if path.is_dir() else AccessFS.READ_FILE)


def _existing(paths: Iterable[str | Path]) -> list[Path]:
    resolved = (Path(path).resolve() for path in paths)
    return list(dict.fromkeys(path for path in resolved if path.exists()))
