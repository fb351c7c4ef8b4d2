"""The kernel calls that Python's standard library lacks, at least in portable builds such as conda's and uv's."""

import ctypes
import os
import signal
import struct

libc = ctypes.CDLL(None, use_errno=True)

_PR_SET_PDEATHSIG, _PR_SET_NO_NEW_PRIVS = 1, 38
_CAPABILITY_VERSION_3 = 0x20080522
_SECCOMP_SET_MODE_FILTER = 1
_SECCOMP_FILTER_FLAG_NEW_LISTENER = 1 << 3
_BPF_INSTRUCTION_BYTES = 8
_MFD_CLOEXEC, _MFD_ALLOW_SEALING = 1, 2
_PIDFD_SEND_SIGNAL, _PIDFD_OPEN = 424, 434  # the same on every architecture

F_ADD_SEALS = 1033
SEAL_SIZE_AND_CONTENT = 2 | 4 | 8
MADV_FREE, MADV_HUGEPAGE, MADV_POPULATE_READ, MADV_POPULATE_WRITE, MADV_COLLAPSE = 8, 14, 22, 23, 25


class _BpfProgram(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def _checked(result: int, call: str) -> int:
    if result < 0:
        number = ctypes.get_errno()
        raise OSError(number, f"{call}: {os.strerror(number)}")
    return result


def memory_file() -> int:
    return _checked(libc.memfd_create(b"rung", _MFD_CLOEXEC | _MFD_ALLOW_SEALING), "memfd_create")


def open_process(pid: int) -> int:
    """Returns a descriptor that stands for this process even if its pid is reused, and is readable once it ends."""
    return _checked(libc.syscall(_PIDFD_OPEN, pid, 0), "pidfd_open")


def signal_process(descriptor: int, number: signal.Signals) -> None:
    _checked(libc.syscall(_PIDFD_SEND_SIGNAL, descriptor, int(number), None, 0), "pidfd_send_signal")


def die_with_parent(parent: int, by: signal.Signals = signal.SIGKILL) -> None:
    _checked(libc.prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(by), 0, 0, 0), "prctl")
    if os.getppid() != parent:  # it died before we asked
        os._exit(1)


def drop_capabilities() -> None:
    """Drops all capabilities. Root keeps its uid, as another user could not import from a Python in root's home."""
    header = ctypes.create_string_buffer(struct.pack("Ii", _CAPABILITY_VERSION_3, 0))
    _checked(libc.capset(header, bytes(24)), "capset")


def forbid_new_privileges() -> None:
    """Without capabilities, a thread must do this before it may load a seccomp filter."""
    _checked(libc.prctl(_PR_SET_NO_NEW_PRIVS, *map(ctypes.c_ulong, (1, 0, 0, 0))), "prctl")


def load_filter(seccomp_number: int, bpf: bytes, *, listener: bool = False) -> int:
    """Load a compiled seccomp filter. libseccomp would compile it anew in every spare."""
    program = _BpfProgram(len(bpf) // _BPF_INSTRUCTION_BYTES, bpf)
    flags = _SECCOMP_FILTER_FLAG_NEW_LISTENER if listener else 0
    result = libc.syscall(seccomp_number, _SECCOMP_SET_MODE_FILTER, flags, ctypes.byref(program))
    return _checked(result, "seccomp")
