"""Uses Landlock to restrict which files a process may open."""

import os
from collections.abc import Iterable

from landlockpy import AccessFS, Ruleset
from landlockpy.flags import fs_for_abi, net_for_abi, scope_for_abi

READ = AccessFS.READ_FILE | AccessFS.READ_DIR
# A scratch folder holds only plain files and folders, and no links, devices, pipes or sockets.
SCRATCH = (
    READ
    | AccessFS.WRITE_FILE
    | AccessFS.TRUNCATE
    | AccessFS.MAKE_REG
    | AccessFS.MAKE_DIR
    | AccessFS.REMOVE_FILE
    | AccessFS.REMOVE_DIR
    | AccessFS.REFER
)
_NULL = AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE

Grant = tuple[str, int]


def restrict(abi: int, grants: Iterable[Grant]) -> None:
    """Deny this process all that Landlock version `abi` can deny, but for `grants`. Sets no_new_privs."""
    with Ruleset(
        handled_fs=fs_for_abi(abi),
        handled_net=net_for_abi(abi),
        scoped=scope_for_abi(abi),
        best_effort=False,
    ) as ruleset:
        ruleset.allow_path(os.devnull, _NULL)
        for path, access in grants:
            ruleset.allow_path(path, AccessFS(access))
        ruleset.restrict()
