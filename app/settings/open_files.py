"""Shares out the process's limit on open files, which systemd sets to 1,024 unless it is raised."""

import resource

_ENOUGH = 65536
_FOR_OTHER_USES = 160  # the database, lesson files and the log


def raise_limit() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, _ENOUGH)), hard))


def most_waiting(threads: int) -> int:
    """How many requests may wait for runs. Each holds a thread, its client's connection and one to the runner."""
    return max(1, min(threads * 3 // 4, _for_connections() * 9 // 20))


def most_connections(threads: int) -> int:
    return _for_connections() - most_waiting(threads)


def _for_connections() -> int:
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0] - _FOR_OTHER_USES
