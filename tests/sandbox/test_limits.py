"""Each limit, beside an honest program that stays under it. Every greedy program ends by itself, too.

Landlock enforces none of the limits, so one version of it is enough here.
"""

import pytest

from app.authoring.check import retry_if_busy
from sandbox.confine.syscalls import number
from sandbox.protocol import MIB, Ending, Limit
from tests.support import eventually

SPIN = "import time\nwhile time.process_time() < {}: pass\nprint('done')"
THREADS = """
import threading
threading.stack_size(1 << 16)
stop, started = threading.Event(), 0
try:
    for _ in range(200):
        threading.Thread(target=stop.wait).start()
        started += 1
except RuntimeError:
    pass
stop.set()
print(started)
"""


def test_an_endless_loop_runs_out_of_time(sandbox):
    result = sandbox.run("print('so far')\n" + SPIN.format(5), cpu_seconds=0.2)
    assert (result.ending, result.limit, result.stdout) == (Ending.OUT_OF_TIME, Limit.CPU, "so far\n")
    assert sandbox.run(SPIN.format(0.1)).stdout == "done\n"


def test_ignoring_signals_does_not_buy_time(sandbox):
    source = "import signal\nsignal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())\n" + SPIN.format(5)
    assert sandbox.run(source, cpu_seconds=0.1).limit is Limit.CPU


def test_threads_share_the_time_limit(sandbox):
    source = """
import hashlib, threading, time
def work():
    while time.process_time() < 5: hashlib.sha256(bytes(1 << 20))
for _ in range(4): threading.Thread(target=work).start()
"""
    assert sandbox.run(source, cpu_seconds=0.2).limit is Limit.CPU


@pytest.mark.parametrize(
    "source", ["import time; time.sleep(30)", "import os; os.closerange(0, 9); __import__('time').sleep(30)"]
)
def test_a_sleeper_runs_out_of_wall_time(sandbox, source):
    # If it has to wait for a core on its way to sleep, the runner rightly asks for another try.
    assert retry_if_busy(lambda: sandbox.run(source, wall_seconds=0.5)).limit is Limit.WALL
    assert sandbox.run("import time; time.sleep(0.05)").ending is Ending.FINISHED


@pytest.mark.parametrize("imports", ["", "import pandas\n", "import sklearn\n"])
def test_every_template_leaves_the_same_memory(sandbox, imports):
    assert sandbox.run(imports + "import numpy\nnumpy.empty(500 << 20, 'u1')").ending is Ending.FINISHED
    assert sandbox.run(imports + "import numpy\nnumpy.empty(524 << 20, 'u1')").ending is Ending.OUT_OF_MEMORY


def test_memory_used_up_in_small_pieces_is_still_reported(sandbox):
    result = sandbox.run("kept = []\nfor n in range(3_000_000): kept.append([n])", memory_mb=32)
    assert result.ending is Ending.OUT_OF_MEMORY


def test_the_memory_limit_cannot_be_raised(sandbox):
    source = "import resource\nresource.setrlimit(resource.RLIMIT_AS, (-1, -1))"
    assert sandbox.run(source).error.type == "ValueError"


def test_page_tables_count_as_memory(sandbox):
    source = """
import ctypes, time
libc = ctypes.CDLL(None)
libc.mmap.restype = ctypes.c_void_p
for n in range(6000):  # each lone page costs two pages of tables
    address = libc.mmap(ctypes.c_void_p((1 << 44) + (n << 30)), 4096, 3, 0x22, -1, 0)
    ctypes.memset(address, 1, 1)
time.sleep(30)
"""
    assert sandbox.run(source).limit is Limit.MEMORY


def test_threads_cannot_outlive_the_main_thread_unwatched(sandbox):
    source = f"""
import ctypes, threading, time
threading.Thread(target=lambda: (time.sleep(30), print("still here"))).start()
ctypes.CDLL(None).syscall({number("exit")}, 0)
"""
    assert sandbox.run(source).stdout == ""


@pytest.mark.parametrize("write", ["print()", "print('x' * 999, file=sys.stderr)", "os.write(1, bytes(999))"])
def test_a_flood_of_output_is_cut_off(sandbox, write):
    result = sandbox.run(f"import os, sys\nfor _ in range(2_000_000): {write}")
    assert (result.ending, result.limit) == (Ending.TOO_MUCH_OUTPUT, Limit.OUTPUT)


def test_output_up_to_the_limit_arrives_whole(sandbox):
    assert len(sandbox.run(f"print('x' * {MIB - 1})").stdout) == MIB
    assert sandbox.run(f"print('x' * {MIB})").limit is Limit.OUTPUT


def test_figures_are_counted(sandbox):
    source = "import matplotlib.pyplot as plt\nfor _ in range({}):\n    plt.figure(figsize=(1, 1))\n    plt.show()"
    assert len(sandbox.run(source.format(20)).figures) == 20
    assert sandbox.run(source.format(21)).limit is Limit.FIGURES


@pytest.mark.parametrize(
    "write",
    [
        "open(str(n), 'wb').write(bytes(1 << 20))",
        "f = open(str(n), 'w+b'); f.truncate(1 << 20); m = mmap.mmap(f.fileno(), 0); m[:] = bytes(1 << 20); m.close()",
        "kept.append(tempfile.TemporaryFile()); kept[-1].write(bytes(1 << 20))",
    ],
    ids=["files", "mapped", "unnamed"],
)
def test_disk_use_is_limited(sandbox, write):
    source = f"import mmap, tempfile, time\nkept = []\nfor n in range({{}}):\n    {write}\ntime.sleep({{}})"
    assert sandbox.run(source.format(4, 0.2), disk_mb=8).ending is Ending.FINISHED
    assert sandbox.run(source.format(24, 30), disk_mb=8).limit is Limit.DISK


@pytest.mark.parametrize("create", ["open(str(n), 'w').close()", "os.mkdir(str(n))"])
def test_files_are_counted(sandbox, create):
    source = f"import os\ntry:\n    for n in range(1100): {create}\nexcept OSError:\n    print(len(os.listdir()))"
    assert sandbox.run(source).stdout == "1000\n"


def test_one_file_can_be_opened_more_often_than_the_limit_on_files(sandbox):
    assert sandbox.run("for _ in range(2500): open('log', 'a').close()").ending is Ending.FINISHED


def test_threads_are_counted(sandbox):
    assert sandbox.run(THREADS).stdout == "63\n"  # and the main thread


def test_any_number_of_threads_can_run_one_after_another(sandbox):
    source = (
        "import threading\nfor _ in range(200):\n    thread = threading.Thread()\n    thread.start()\n    thread.join()"
    )
    assert sandbox.run(source).ending is Ending.FINISHED


def test_descriptors_are_counted(sandbox):
    assert "Too many open files" in sandbox.run("import os\nfor _ in range(40): os.pipe()").error.message
    assert sandbox.run("import os\nfor _ in range(20): os.pipe()").ending is Ending.FINISHED


def test_stdin_cannot_be_used_as_memory(sandbox):
    assert sandbox.run("import os; os.write(0, b'x')").error.type == "PermissionError"


def test_a_deep_and_locked_tree_is_cleared_away(sandbox):
    source = """
import os
print(os.getcwd())
os.mkdir("locked", 0)
for _ in range(990):
    os.mkdir("d" * 100, 0o300)
    os.chdir("d" * 100)
"""
    result = sandbox.run(source)
    assert result.ending is Ending.FINISHED
    folder = sandbox.config.folder / result.stdout.strip()
    eventually(lambda: not folder.exists())
