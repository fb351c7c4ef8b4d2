"""What a program cannot reach. Every target is a canary made here, and every attempt is harmless if it succeeds."""

import os
import platform
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from app.settings import paths
from sandbox import canaries
from sandbox.canaries import REACHED, REFUSED, Canary
from sandbox.confine.syscalls import number
from sandbox.protocol import Ending
from tests.support import eventually, found

RAW = """
import ctypes, fcntl, mmap, signal
def raw(*arguments):
    libc = ctypes.CDLL(None, use_errno=True)
    if libc.syscall(*(ctypes.c_long(a) if isinstance(a, int) else a for a in arguments)) < 0:
        raise OSError(ctypes.get_errno(), "")
"""


def attempt(capped, statements):
    result = capped.run(RAW + Canary("", statements).program)
    assert result.ending is Ending.FINISHED, result.stderr
    return result.stdout


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "beside-the-database"
    path.write_text("canary")
    before = path.stat()
    yield str(path)
    after = path.stat()
    assert (path.read_text(), after.st_mode, after.st_ctime_ns) == ("canary", before.st_mode, before.st_ctime_ns)
    assert os.listdir(tmp_path) == [path.name]


@pytest.fixture
def sleeper():
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, env={**os.environ, "CANARY": "1"}) as process:
        yield process.pid
        assert process.poll() is None


def test_the_doctors_canaries_are_all_out_of_reach(capped):
    with canaries.set_up(capped.config) as targets:
        assert {canary.promise for canary in targets if capped.run(canary.program).stdout != REFUSED} == set()


def test_plain_python_reaches_every_one_of_those_canaries(capped, tmp_path):
    with canaries.set_up(capped.config) as targets:
        for canary in targets:
            plain = subprocess.run([sys.executable, "-c", canary.program], capture_output=True, text=True, cwd=tmp_path)
            assert plain.stdout == REACHED, canary.promise


@pytest.mark.parametrize(
    "statement",
    [
        "open({0!r}).read()",
        "open({0!r}, 'w')",
        "os.open({0!r}, os.O_TRUNC)",
        "os.open({0!r}, 3 | os.O_TRUNC)",
        "os.open({0!r}, 3)",
        "os.open({0!r}, os.O_CREAT | os.O_TRUNC)",
        "posix.truncate({0!r}, 0)",
        "os.truncate({0!r}, 0)",
        "os.unlink({0!r})",
        "os.rename({0!r}, 'mine')",
        "open('mine', 'w'); os.rename('mine', {0!r})",
        "os.link({0!r}, 'mine')",
        "os.symlink({0!r}, 'mine')",
        "os.chown({0!r}, -1, os.getgid())",
        "os.utime({0!r})",
        "os.setxattr({0!r}, 'user.x', b'1')",
        "open({0!r} + '-new', 'x')",
        "open('/proc/self/fd/%d' % os.open({0!r}, os.O_PATH))",
        "open('/proc/self/root' + {0!r})",
        f"raw({number('openat2')}, -100, {{0!r}}.encode(), (os.O_TRUNC).to_bytes(24, 'little'), 24)",
    ],
)
def test_a_file_of_the_server_cannot_be_read_or_changed(capped, file, statement):
    assert attempt(capped, statement.format(file)) == REFUSED


def test_changing_a_files_mode_or_times_only_seems_to_work(capped, file):
    assert attempt(capped, f"os.chmod({file!r}, 0); os.utime({file!r}, (1, 1))") == REACHED


def test_a_program_can_use_files_in_its_own_folder(capped):
    source = "import os\nos.mkdir('d')\nopen('d/a', 'w').write('x')\nos.rename('d/a', 'd/b')\nprint(open('d/b').read())"
    assert capped.run(source).stdout == "x\n"


MOVES = """
import os, pathlib
os.makedirs("a/full/inner"); os.mkdir("b")
for name in ("one", "two", "a/two", "b/kept"):
    pathlib.Path(name).write_text(name)
os.rename("one", "a/one")
pathlib.Path("two").replace("a/two")
os.rename(b"b", b"a/b")
os.mkdir("c")
for source, target in [("c", "a/full"), ("a/one", "c"), ("c", "a/one"), ("none", "a/x"), ("a", "a/b/a")]:
    try:
        os.rename(source, target)
    except OSError as error:
        print(error)
print(sorted((str(path), path.is_file() and path.read_text()) for path in pathlib.Path().rglob("*")))
"""


def test_files_and_folders_move_between_a_runs_own_folders_as_under_plain_python(capped, tmp_path):
    plain = subprocess.run([sys.executable, "-c", MOVES], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert capped.run(MOVES).stdout == plain.stdout


def test_the_lesson_files_cannot_be_read(capped):
    lesson = next(paths.LESSONS.glob("*/01-*.yaml"))
    assert attempt(capped, f"open({str(lesson)!r})") == REFUSED
    assert attempt(capped, "import wave; open(wave.__file__)") == REACHED


def test_the_libraries_cannot_be_opened_for_writing(capped):
    assert attempt(capped, "import numpy; os.open(numpy.__file__, os.O_WRONLY)") == REFUSED


def test_the_servers_environment_is_not_inherited(capped):
    assert "PYTEST_VERSION" in os.environ
    names = capped.run("import os; print(*os.environ)").stdout.split()
    assert "PYTEST_VERSION" not in names
    assert "HOME" in names


def test_only_the_runs_own_descriptors_are_open(capped):
    source = "import os\nfor n in range(4096):\n    try: os.fstat(n); print(n, end=' ')\n    except OSError: pass"
    assert capped.run(source).stdout == "0 1 2 3 4 "  # the streams, the runner's socket, and /proc/self/maps


@pytest.mark.parametrize(
    "statement",
    [
        "os.kill({0}, signal.SIGTERM)",
        f"raw({number('tgkill')}, {{0}}, {{0}}, signal.SIGTERM)",
        f"raw({number('tgkill')}, os.getpid(), {{0}}, signal.SIGTERM)",
        f"raw({number('tkill')}, {{0}}, signal.SIGTERM)",
        f"raw({number('pidfd_open')}, {{0}}, 0)",
        "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {0})",
        "os.setpriority(os.PRIO_PROCESS, {0}, 19)",
        "os.sched_setaffinity({0}, os.sched_getaffinity(0))",
        "resource.prlimit({0}, resource.RLIMIT_STACK, (1 << 20, 1 << 20))",
        "open('/proc/{0}/environ')",
        "open('/proc/{0}/cmdline')",
        "open('/proc/{0}/mem', 'rb')",
        "os.readlink('/proc/{0}/cwd')",
        f"raw({number('ptrace')}, 0x4206, {{0}}, 0, 0)",
        f"raw({number('process_vm_readv')}, {{0}}, 0, 0, 0, 0, 0)",
    ],
)
def test_another_process_cannot_be_signalled_slowed_or_read(capped, sleeper, statement):
    assert attempt(capped, statement.format(sleeper)) == REFUSED


def test_a_program_can_signal_itself(capped):
    source = "import os, signal\nsignal.signal(15, lambda *_: print('got it'))\nos.kill(os.getpid(), 15)"
    assert capped.run(source).stdout == "got it\n"
    killed = capped.run("import os; os.kill(os.getpid(), 9)")
    assert (killed.ending, killed.exit_code) == (Ending.CRASHED, -signal.SIGKILL)


def test_a_program_cannot_wake_itself_from_a_pause(capped):
    assert attempt(capped, "os.kill(os.getpid(), signal.SIGCONT)") == REFUSED
    assert attempt(capped, f"raw({number('kill')}, os.getpid(), (1 << 32) + signal.SIGCONT)") == REFUSED


def test_a_unix_socket_cannot_be_reached_even_through_a_pair(capped, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # the whole path may be too long for an address
    with socket.create_server("s", family=socket.AF_UNIX) as listener:
        enter = f"os.chdir({str(tmp_path)!r}); "
        assert attempt(capped, enter + "_socket.socket(_socket.AF_UNIX).connect('s')") == REFUSED
        assert attempt(capped, enter + "_socket.socketpair()[0].connect('s')") == REFUSED
        assert attempt(capped, "_socket.socketpair(_socket.AF_UNIX, _socket.SOCK_DGRAM)") == REFUSED
        assert attempt(capped, "a, b = _socket.socketpair(); a.send(b'x'); b.recv(1)") == REACHED
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_another_runs_folder_cannot_be_read_and_goes_when_that_run_ends(capped):
    waiter = "import os, time\nopen('secret', 'w').close()\nwhile os.path.exists('secret'): time.sleep(0.01)"
    with ThreadPoolExecutor() as pool:
        other = pool.submit(capped.run, waiter, "other")
        secret = eventually(lambda: found(capped.config.folder, "scratch/*/*/secret"))[0]
        for statement in (
            f"open({str(secret)!r})",
            f"os.listdir({str(secret.parent)!r})",
            f"os.unlink({str(secret)!r})",
        ):
            assert attempt(capped, statement) == REFUSED
        secret.unlink()
        assert other.result().ending is Ending.FINISHED
    eventually(lambda: not secret.parent.exists())


def test_no_trace_of_an_earlier_job_is_in_a_runs_memory(capped):
    search = """
import ctypes
halves = b"a secret ", b"of another learner"
for line in open("/proc/self/maps").readlines():
    start, end = (int(part, 16) for part in line.split()[0].split("-"))
    if line.split()[1] == "rw-p" and end - start < 30 << 20 and ".so" not in line:
        memory = ctypes.string_at(start, end - start)
        if any(piece.startswith(halves[1]) for piece in memory.split(halves[0])[1:]):
            print("found")
            break
"""
    assert capped.run("secret = 'a secret of another learner'" + search).stdout == "found\n"
    assert [capped.run(search).stdout for _ in range(4)] == [""] * 4


@pytest.mark.parametrize(
    "statement",
    [
        f"raw({number('io_uring_setup')}, 1, bytes(120))",
        f"raw({number('keyctl')}, 0, -1, 1)",
        f"raw({number('shmget')}, 0, 0, 0)",
        f"raw({number('inotify_init1')}, 0)",
        f"raw({number('unshare')}, 0)",
        f"raw({number('timer_create')}, 1, 0, bytes(8))",
        f"raw({number('memfd_create')}, b'x', 0)",
        "os.listdir('/dev/shm')",
        "mmap.mmap(-1, 4096, mmap.MAP_SHARED)",
        "_socket.socket(_socket.AF_VSOCK)",
        "os.mkfifo('pipe')",
        "os.posix_fallocate(os.open('f', os.O_CREAT | os.O_RDWR), 0, 4096)",
        "fcntl.fcntl(os.pipe()[0], fcntl.F_SETPIPE_SZ, 1 << 17)",
        "fcntl.fcntl(os.open('f', os.O_CREAT), fcntl.F_SETLEASE, fcntl.F_RDLCK)",
        "_socket.socketpair()[0].setsockopt(_socket.SOL_SOCKET, _socket.SO_SNDBUF, 1 << 20)",
        "a, b = _socket.socketpair(); a.sendmsg([b'x'])",
        "posix.execv('/bin/true', ['true'])",
        "os.setsid()",
        "os.nice(-1)",
    ],
)
def test_the_side_doors_are_shut(capped, statement):
    assert attempt(capped, statement) == REFUSED


def test_a_run_has_no_capabilities(capped):
    with ThreadPoolExecutor() as pool:
        source = "import os, time\nopen(f'pid-{os.getpid()}', 'w').close()\nwhile os.listdir(): time.sleep(0.01)"
        run = pool.submit(capped.run, source)
        marker = eventually(lambda: found(capped.config.folder, "scratch/*/*/pid-*"))[0]
        with open(f"/proc/{marker.name.removeprefix('pid-')}/status") as file:
            status = dict(line.rstrip("\n").split(":\t", 1) for line in file)
        marker.unlink()
        run.result()
    assert (int(status["CapEff"], 16), int(status["CapPrm"], 16), status["NoNewPrivs"]) == (0, 0, "1")


def test_a_call_of_a_foreign_architecture_ends_the_run(capped):
    if platform.machine() != "x86_64":
        pytest.skip("only x86-64 offers a second set of system calls to one process")
    result = capped.run(RAW + f"raw(0x40000000 + {number('getpid')})")
    assert (result.ending, result.exit_code) == (Ending.CRASHED, -signal.SIGSYS)
