"""Builds the seccomp filters that restrict which system calls a run may make.

A spare loads two filters. The first hands a few calls to the runner, which counts them (`runner/syscall_gate.py`). The
second is the allow-list; it comes last because it forbids the call that passes the first one's listener out.
Where both speak, the kernel takes the stricter answer.

Every argument test names what is allowed. The kernel reads only 32 bits of most arguments and a filter sees 64,
so a test for "anything but X" could be dodged.
"""

import errno
import fcntl
import mmap
import os
import resource
import socket
import termios
from collections.abc import Iterator

import pyseccomp as seccomp
from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, NE, NOTIFY, Arg

from sandbox.confine import kernel

Rule = tuple[int, str, tuple[Arg, ...]]

_SUCCEED = ERRNO(0)
_O_TMPFILE_BIT = os.O_TMPFILE & ~os.O_DIRECTORY
_MAP_TYPE = 0x0F
_SOCKET_TYPE = 0x0F
_PR_SET_NAME, _PR_GET_NAME = 15, 16
_FICLONE = 0x40049409
# VM, FS, FILES, SIGHAND, THREAD: a thread that shares its descriptors, so the cap on them holds.
_CLONE_THREAD = 0x100 | 0x200 | 0x400 | 0x800 | 0x10000
# SYSVSEM, SETTLS, PARENT_SETTID, CHILD_CLEARTID, DETACHED, CHILD_SETTID
_CLONE_HARMLESS = 0x40000 | 0x80000 | 0x100000 | 0x200000 | 0x400000 | 0x1000000

# Left off on purpose:
# - socket, connect, bind, sendmsg: the network, other processes' sockets, and descriptors parked in flight.
# - io_uring: a ring can open sockets without calling socket().
# - execve, fork, vfork, ptrace, process_vm_*, pidfd_*, unshare, setns: a run is one process, alone.
# - truncate, open, creat, openat2: Landlock 1 and 2 let them empty any file.
# - chown, setxattr, link, symlink, mknod, inotify: Landlock does not guard them all, and nobody needs them.
# - memfd_create, fallocate, setsockopt, splice, System V and POSIX IPC, keyrings: memory or disk that no limit
#   counts, or that outlives the run.
# - timer_create: its SIGCONT would wake a paused run.
_ALLOWED = """
    read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek sendfile
    close close_range dup dup2 dup3 pipe pipe2 eventfd2 ftruncate
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents64 getcwd chdir fchdir umask mkdir mkdirat rmdir unlink unlinkat rename renameat
    brk munmap mremap mprotect
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2
    recvfrom getsockname getpeername getsockopt shutdown
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu exit exit_group
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack
    kill tgkill alarm setitimer getitimer pause restart_syscall
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times
    getpid getppid gettid getuid geteuid getgid getegid getresuid getresgid getgroups getpgrp
    getrusage getrlimit getrandom uname sysinfo
""".split()  # noqa: SIM905

# These calls report success and do nothing. They would do harm on shared files or a shared disk, but sqlite3 and
# shutil.copy2 expect them to work.
_FAKED = ("chmod", "fchmod", "fchmodat", "flock", "fsync", "fdatasync", "msync")


def number(name: str) -> int:
    """Returns the system call's number on this architecture, which is negative if it has none."""
    return int(seccomp.resolve_syscall(seccomp.Arch.NATIVE, name))


def counted_calls() -> bytes:
    rules: list[Rule] = [(NOTIFY, name, ()) for name in ("clone", "mkdir", "mkdirat", "kill", "tgkill")]
    rules += [(NOTIFY, "openat", (Arg(2, MASKED_EQ, bit, bit),)) for bit in (os.O_CREAT, _O_TMPFILE_BIT)]
    return _compile(ALLOW, rules)


def open_listener() -> int:
    """Gives the calling thread a filter that allows everything, and returns the filter's listener."""
    kernel.forbid_new_privileges()
    return kernel.load_filter(number("seccomp"), _compile(ALLOW, []), listener=True)


def allow_list() -> bytes:
    return _compile(ERRNO(errno.EPERM), list(_rules()))


def _rules() -> Iterator[Rule]:
    yield from ((ALLOW, name, ()) for name in _ALLOWED)
    yield from ((_SUCCEED, name, ()) for name in _FAKED)

    # Landlock 1 and 2 let O_TRUNC empty a file that is opened without write access.
    for flags in (os.O_WRONLY, os.O_RDWR):
        yield ALLOW, "openat", (Arg(2, MASKED_EQ, os.O_ACCMODE, flags),)
    yield ALLOW, "openat", (Arg(2, MASKED_EQ, os.O_ACCMODE | os.O_TRUNC, os.O_RDONLY),)
    yield ALLOW, "renameat2", (Arg(4, EQ, 0),)
    # utimensat pretends to succeed only with explicit times. Without them, Path.touch takes success to mean that the
    # file exists.
    yield _SUCCEED, "utimensat", (Arg(2, NE, 0),)
    for name in ("listxattr", "llistxattr", "flistxattr"):
        yield ERRNO(errno.ENOTSUP), name, ()

    # Shared anonymous memory outlives the mapping that RLIMIT_AS counts.
    yield ALLOW, "mmap", (Arg(3, MASKED_EQ, _MAP_TYPE, mmap.MAP_PRIVATE),)
    yield ALLOW, "mmap", (Arg(3, MASKED_EQ, _MAP_TYPE | mmap.MAP_ANONYMOUS, mmap.MAP_SHARED),)
    # MADV_PAGEOUT and similar advice are refused, because they would push the shared libraries out of memory.
    populate = (kernel.MADV_POPULATE_READ, kernel.MADV_POPULATE_WRITE)
    advice = (mmap.MADV_NORMAL, mmap.MADV_DONTNEED, kernel.MADV_FREE, kernel.MADV_HUGEPAGE, *populate)
    yield from _one_of(ALLOW, "madvise", 2, *advice)

    yield ALLOW, "clone", (Arg(0, MASKED_EQ, ~_CLONE_HARMLESS & 0xFFFFFFFF, _CLONE_THREAD),)
    # The flags of clone3 are in memory, where a filter cannot see them. On ENOSYS the C library falls back to clone.
    yield ERRNO(errno.ENOSYS), "clone3", ()
    yield from _one_of(ALLOW, "prctl", 0, _PR_SET_NAME, _PR_GET_NAME)
    yield ALLOW, "prlimit64", (Arg(0, EQ, 0), Arg(2, EQ, 0))
    yield ALLOW, "prlimit64", (Arg(0, EQ, 0), Arg(1, EQ, resource.RLIMIT_STACK))

    # F_SETOWN, leases and F_SETPIPE_SZ are refused. Locks only pretend to succeed, because real ones on shared files
    # would affect other runs.
    commands = (
        fcntl.F_DUPFD,
        fcntl.F_DUPFD_CLOEXEC,
        fcntl.F_GETFD,
        fcntl.F_SETFD,
        fcntl.F_GETFL,
        fcntl.F_SETFL,
    )
    yield from _one_of(ALLOW, "fcntl", 1, *commands, fcntl.F_GETLK, kernel.F_ADD_SEALS)
    yield from _one_of(_SUCCEED, "fcntl", 1, fcntl.F_SETLK, fcntl.F_SETLKW)
    yield from _one_of(ALLOW, "ioctl", 1, termios.FIONBIO, termios.FIONREAD, termios.FIOCLEX, termios.FIONCLEX)
    yield from _one_of(ERRNO(errno.ENOTTY), "ioctl", 1, termios.TCGETS, termios.TIOCGWINSZ)
    # Both can make copies that share their blocks, which the disk limit would miss. Path.copy falls back to a plain
    # copy only on these errors.
    yield from _one_of(ERRNO(errno.EOPNOTSUPP), "ioctl", 1, _FICLONE)
    yield ERRNO(errno.EXDEV), "copy_file_range", ()

    # asyncio wakes itself through a connected pair, which can reach nothing else.
    stream = Arg(1, MASKED_EQ, _SOCKET_TYPE, socket.SOCK_STREAM)
    yield ALLOW, "socketpair", (Arg(0, EQ, socket.AF_UNIX), stream)
    yield ALLOW, "sendto", (Arg(4, EQ, 0),)


def _one_of(action: int, name: str, argument: int, *values: int) -> Iterator[Rule]:
    return ((action, name, (Arg(argument, EQ, value),)) for value in values)


def _compile(default: int, rules: list[Rule]) -> bytes:
    syscall_filter = seccomp.SyscallFilter(default)
    syscall_filter.set_attr(seccomp.Attr.ACT_BADARCH, seccomp.KILL_PROCESS)
    for action, name, arguments in rules:
        if number(name) >= 0:
            syscall_filter.add_rule(action, name, *arguments)
    with open(kernel.memory_file(), "w+b") as file:
        syscall_filter.export_bpf(file)
        file.seek(0)
        return file.read()
