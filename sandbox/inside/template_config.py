"""What the runner tells a template when it starts it, and how the two talk afterwards."""

import struct
from typing import NamedTuple

from sandbox.confine.files import Grant

# A request is a verb and a pid; every request gets one number back, in order.
REQUEST = struct.Struct("!ci")
REPLY = struct.Struct("!i")
FORK = b"F"  # comes with the spare's socket, stdout and stderr; the reply is its pid, or -1
REAP = b"R"  # the reply is the exit code


class TemplateConfig(NamedTuple):
    libraries: list[str]
    """Top-level packages to load and exercise."""
    heavier: list[str]
    """Packages that only a heavier template has loaded."""
    sys_path: list[str]
    scratch_root: str
    landlock_abi: int
    template_grants: list[Grant]
    spare_grants: list[Grant]
    seccomp_number: int
    counted_calls: bytes
    allow_list: bytes
