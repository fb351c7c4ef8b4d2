"""Checks that this host can confine code, and works out the configuration of the templates."""

import errno
import hashlib
import os
import platform
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import landlockpy
from landlockpy.flags import LATEST_ABI

from sandbox import inside
from sandbox.config import RunnerConfig
from sandbox.confine import paths
from sandbox.inside.template_config import TemplateConfig
from sandbox.protocol import UnsafeHostError


def landlock_abi() -> int:
    try:
        return min(landlockpy.abi_version(), LATEST_ABI)
    except OSError as error:
        raise UnsafeHostError(
            f"This kernel ({platform.release()}) offers no Landlock: {error.strerror}. Rung needs Linux 5.13 or "
            'later with "landlock" in its lsm= boot list. gVisor has no Landlock, and Docker blocks it before 23.'
        ) from None


def fingerprint() -> str:
    """Returns a hash of whatever could change a job's result: Python, the libraries and the code that runs jobs."""
    digest = hashlib.sha256(f"{sys.version} {platform.machine()}".encode())
    for folder in paths.library_folders():
        digest.update(" ".join(sorted(path.name for path in folder.glob("*.*-info"))).encode())
    for path in sorted(Path(inside.__file__).parent.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def make_template_config(config: RunnerConfig, scratch_root: Path) -> TemplateConfig:
    """Returns the configuration that all templates share. Its libraries are left empty, since those differ."""
    abi = landlock_abi()
    try:
        from sandbox.confine import syscalls  # pyseccomp looks for the C library as it is imported
    except RuntimeError:
        raise UnsafeHostError("libseccomp is missing. Install your system's libseccomp2 package.") from None
    _require_listener(syscalls.open_listener)

    roots = paths.readable_roots()
    # A process may open only what all its Landlock layers allow. The template loads the long list, which leaves out the
    # hidden folders, once. Each spare adds the short list only to give up /proc and the other scratch folders.
    without_hidden = paths.grants(roots, [*config.hidden, *paths.foreign_packages()])
    for folder in (*config.private, config.folder):
        if through := paths.exposes(without_hidden, folder):
            raise UnsafeHostError(f"Learners' programs may read {through}, which overlaps {folder}. Move the latter.")
    return TemplateConfig(
        libraries=[],
        heavier=[],
        sys_path=[str(folder) for folder in paths.library_folders()],
        scratch_root=str(scratch_root),
        landlock_abi=min(abi, config.landlock_abi or abi),
        template_grants=without_hidden,
        spare_grants=paths.grants(roots),
        seccomp_number=syscalls.number("seccomp"),
        counted_calls=syscalls.counted_calls(),
        allow_list=syscalls.allow_list(),
    )


def _require_listener(open_listener: Callable[[], int]) -> None:
    """Each run needs a seccomp listener, and the kernel gives none to a process that has inherited one."""
    try:
        with ThreadPoolExecutor(1) as thread:  # the trial's filter ends with its thread
            os.close(thread.submit(open_listener).result())
    except OSError as error:
        if error.errno == errno.EBUSY:
            raise UnsafeHostError(
                "Another program holds the one seccomp listener that Linux allows, so start Rung outside that sandbox "
                "or container or, on WSL2, set networkingMode=nat in .wslconfig and run `wsl --shutdown`."
            ) from None
        raise UnsafeHostError(f"This host refuses seccomp listeners ({error.strerror}).") from None
