"""How one runner is set up."""

import os
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class RunnerConfig:
    folder: Path
    """This folder holds the runs' scratch folders and matplotlib's font cache. It must be on a disk."""
    hidden: tuple[Path, ...] = ()
    """Folders among the libraries that runs must not read."""
    private: tuple[Path, ...] = ()
    """Folders that must lie outside all that runs can read, or the runner refuses to start."""
    preload: tuple[str, ...] = ()
    slots: int | None = None
    """How many runs go on at once. By default, one for each core."""
    queue_size: int = 4096
    paused_memory_mb: int = 2048
    hash_seed: int = 0
    """The hash seed is fixed, so that sets print in the same order every time."""
    landlock_abi: int | None = None
    """Use no more of Landlock than this version offers, as on an older kernel."""

    @property
    def slot_count(self) -> int:
        return self.slots or len(os.sched_getaffinity(0))
