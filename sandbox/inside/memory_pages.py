"""Makes forks cheap, and takes page faults off a run's path. Nothing here changes what any memory holds.

Kernels that lack a kind of advice refuse it, and then runs are only a little slower.
"""

import array
import ctypes
import marshal
import mmap
import os
import posix
from collections.abc import Callable, Iterator
from pathlib import Path

from sandbox.confine.kernel import MADV_COLLAPSE, MADV_POPULATE_READ, MADV_POPULATE_WRITE, libc

_PRESENT, _EXCLUSIVE = 1 << 63, 1 << 56  # bits of /proc/PID/pagemap
_HUGE_PAGE = 2 * 1024 * 1024
_PAGES_AT_ONCE = 64  # a job that arrives meanwhile waits for no more than this

PageRange = tuple[int, int, int]
"""A range of pages, as the address, the length and the advice to pass to madvise."""

_madvise = libc.madvise
_madvise.argtypes = (ctypes.c_size_t, ctypes.c_size_t, ctypes.c_int)


def use_huge_pages() -> None:
    """Merges memory into huge pages, for each of which a fork copies one table entry instead of 512."""
    for start, end, _, anonymous in _mappings():
        for address in (
            range(-(-start // _HUGE_PAGE) * _HUGE_PAGE, end - _HUGE_PAGE + 1, _HUGE_PAGE) if anonymous else ()
        ):
            entries = _page_map(address, address + _HUGE_PAGE)
            if sum(entry >= _PRESENT for entry in entries) > 0.75 * len(entries):  # the rest would be wasted
                _madvise(address, _HUGE_PAGE, MADV_COLLAPSE)


def touched_by(work: Callable[[], None]) -> list[PageRange]:
    """Returns the pages that a fork of this process copies or maps while it does `work`."""
    mappings = list(_mappings())
    reader, writer = os.pipe()
    if (child := posix.fork()) == 0:
        try:
            work()
            with open(writer, "wb") as pipe:
                marshal.dump([page_range for mapping in mappings for page_range in _touched(*mapping[:3])], pipe)
        finally:
            os._exit(0)
    os.close(writer)
    with open(reader, "rb") as pipe:
        answer = pipe.read()
    os.waitpid(child, 0)
    page_ranges: list[PageRange] = marshal.loads(answer) if answer else []
    return page_ranges


def touch(page_ranges: list[PageRange], interrupted: Callable[[], object]) -> None:
    for page_range in page_ranges:
        if interrupted():
            return
        _madvise(*page_range)


def _touched(start: int, end: int, writable: bool) -> Iterator[PageRange]:
    wanted, advice = (_PRESENT | _EXCLUSIVE, MADV_POPULATE_WRITE) if writable else (_PRESENT, MADV_POPULATE_READ)
    first = count = 0
    for index, entry in enumerate([*_page_map(start, end), 0]):
        is_wanted = entry & wanted == wanted
        if count and (not is_wanted or count == _PAGES_AT_ONCE):
            yield start + first * mmap.PAGESIZE, count * mmap.PAGESIZE, advice
            count = 0
        if is_wanted:
            first, count = first if count else index, count + 1


def _mappings() -> Iterator[tuple[int, int, bool, bool]]:
    """Yields each private mapping's start and end, whether it is writable, and whether no file stands behind it."""
    for line in Path("/proc/self/maps").read_text().splitlines():
        span, access, _, _, _, *name = line.split()
        start, end = (int(address, 16) for address in span.split("-"))
        if access[0] == "r" and access[3] == "p" and not (name and name[0].startswith("[v")):
            yield start, end, access[1] == "w", name in ([], ["[heap]"])


def _page_map(start: int, end: int) -> "array.array[int]":
    with open("/proc/self/pagemap", "rb", buffering=0) as file:
        return array.array("Q", os.pread(file.fileno(), (end - start) // mmap.PAGESIZE * 8, start // mmap.PAGESIZE * 8))
