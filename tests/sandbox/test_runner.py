"""The runner as a process: starting, refusing to start, coming back, and leaving nothing behind."""

import contextlib
import os
import subprocess
import sys
import sysconfig
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from sandbox.child import StartError
from sandbox.client import RunnerClient
from sandbox.config import RunnerConfig
from sandbox.launch import LocalRunner, require_linux
from sandbox.protocol import Caller, Ending, Job, Limit, Limits, RunnerError, UnsafeHostError
from sandbox.runner import choice
from tests.sandbox.patience import AMPLE
from tests.support import eventually, found, has_ended

ME = Caller("test")
SLEEPER = Job("import os, time\nopen(f'pid-{os.getpid()}', 'w').close()\ntime.sleep(50)", limits=AMPLE)


@pytest.fixture
def own(tmp_path):
    with LocalRunner(RunnerConfig(tmp_path, slots=2)) as runner:
        yield runner


def announced(folder):
    marker = eventually(lambda: found(folder, "scratch/*/*/pid-*"))[0]
    return psutil.Process(int(marker.name.removeprefix("pid-")))


def spares_at_rest(runner):
    """Waits until the runner has nothing left to do: all its processes sleep, and none has woken since a last look."""
    top = psutil.Process(runner.child.process.pid)

    def look():
        return {each: (each.status(), each.num_ctx_switches()) for each in (top, *top.children(recursive=True))}

    def resting():
        with contextlib.suppress(psutil.NoSuchProcess):
            before = look()
            time.sleep(0.05)  # longer than the runner puts off any chore
            return before == look() and {status for status, _ in before.values()} == {psutil.STATUS_SLEEPING}

    eventually(resting)
    return [spare for template in top.children() for spare in template.children()]


def works(runner):
    try:
        return runner.client.run(Job("import os; print(1)"), ME).stdout == "1\n"
    except RunnerError:
        return False


def test_a_caller_without_the_token_is_refused(runner):
    stranger = RunnerClient(runner.address, "wrong")
    with pytest.raises(RunnerError, match="token"):
        stranger.run(Job("print(1)"), ME)
    stranger.close()


def test_a_program_that_terminates_itself_has_crashed(run):
    assert run("import signal; signal.raise_signal(signal.SIGTERM)").ending is Ending.CRASHED


@pytest.mark.parametrize(
    "kill",
    [psutil.Process.kill, psutil.Process.terminate, lambda run: run.parent().kill()],
    ids=["run", "run, politely", "template"],
)
def test_a_kill_from_outside_is_our_trouble_and_the_runner_recovers(own, tmp_path, kill):
    with ThreadPoolExecutor() as pool:
        in_flight = pool.submit(own.client.run, SLEEPER, ME)
        kill(announced(tmp_path))
        with pytest.raises(RunnerError):
            in_flight.result()
    eventually(lambda: works(own))
    eventually(lambda: not found(tmp_path, "scratch/*/*/pid-*"))


def test_spares_that_die_while_idle_cost_no_run(own):
    idle = spares_at_rest(own)
    assert len(idle) == 6
    for spare in idle:
        spare.kill()
    eventually(lambda: all(map(has_ended, idle)))
    assert works(own)


def test_a_killed_runner_takes_its_runs_along_and_the_next_clears_their_folders(own, tmp_path):
    with ThreadPoolExecutor() as pool:
        in_flight = pool.submit(own.client.run, SLEEPER, ME)
        run = announced(tmp_path)
        own.child.process.kill()
        with pytest.raises(RunnerError):
            in_flight.result()
    eventually(lambda: has_ended(run))
    own.child.process.wait()
    own.start()
    own.wait_until_ready()
    assert works(own)
    assert not found(tmp_path, "scratch/*/*/pid-*")


def test_on_a_starved_core_every_program_gets_the_ending_that_it_would_have_alone(own):
    core = min(os.sched_getaffinity(0))
    for spare in spares_at_rest(own):
        spare.cpu_affinity([core])
    hog = f"import os, time\nos.sched_setaffinity(0, [{core}])\nos.close(1)\nwhile time.process_time() < 5: pass"
    with contextlib.ExitStack() as stack:
        # In a session of its own the hog would get only its own group's share, so four of them.
        for _ in range(4):
            process = subprocess.Popen([sys.executable, "-c", hog], stdout=subprocess.PIPE, start_new_session=True)
            stack.enter_context(process)
            stack.callback(process.kill)
            process.stdout.read()  # until it is on the core
        limits = Limits(cpu_seconds=0.5, wall_seconds=1)
        assert own.client.run(Job("while True: pass", limits=limits), ME).limit is Limit.CPU
        honest = """
import threading, time
def work():
    while time.thread_time() < 0.35: pass
threading.Thread(target=work).start()
"""
        assert own.client.run(Job(honest, limits=limits), ME).ending is Ending.FINISHED


def test_a_private_folder_among_the_libraries_is_refused(tmp_path):
    inside = Path(sysconfig.get_path("purelib"), "numpy", "lessons")
    with (
        pytest.raises(StartError, match=r"may read .*overlaps .*numpy/lessons"),
        LocalRunner(RunnerConfig(tmp_path, private=(inside,))),
    ):
        pass


def test_a_hidden_folder_among_the_libraries_is_cut_out_of_them(tmp_path):
    packages = Path(sysconfig.get_path("purelib"))
    with LocalRunner(RunnerConfig(tmp_path, hidden=(packages / "flask",))) as runner:
        assert runner.client.run(Job(f"open('{packages}/flask/app.py')"), ME).error.type == "PermissionError"
        assert runner.client.run(Job("import jinja2"), ME).ending is Ending.FINISHED


def test_scratch_in_memory_is_refused():
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder, pytest.raises(StartError, match="tmpfs"):
        LocalRunner(RunnerConfig(Path(folder))).__enter__()


def test_a_system_without_landlock_is_refused_by_name(monkeypatch):
    monkeypatch.setattr("sys.platform", "darwin")
    monkeypatch.setattr("platform.system", lambda: "Darwin")
    with pytest.raises(UnsafeHostError, match="macOS has no Landlock"):
        require_linux()


def test_an_extra_library_can_be_preloaded(tmp_path, run):
    loaded = "import sys; print('jinja2' in sys.modules)"
    assert run(loaded).stdout == "False\n"
    with LocalRunner(RunnerConfig(tmp_path, preload=("jinja2",))) as runner:
        assert runner.client.run(Job(loaded), ME).stdout == "True\n"


@pytest.mark.parametrize(
    ("source", "template"),
    [
        ("print(1)", 0),
        ("import math, numpy as np  # arrays\nfrom collections import Counter", 0),
        ("import pandas as pd", 1),
        ("from sklearn.cluster import KMeans", 2),
        ("import math; import scipy", 2),
        ("if True: import scipy", 2),
        ("import xml", 2),
        ("import sys\nprint(len(sys.modules))", 2),
    ],
)
def test_in_doubt_the_full_template_is_taken(source, template):
    assert choice.choose(Job(source)) == template


def test_ten_thousand_mixed_runs_leak_nothing(own, tmp_path):
    common = [
        "print(input())",
        "1 / 0",
        "open('f', 'w').write('x')",
        "import sys\nsys.exit(3)",
        "def (",
        "bytearray(1 << 40)",
    ]
    rare = [
        "import os; os.abort()",
        "while True: pass",
        "print('x' * 2_000_000)",
        "import threading; threading.Thread().start()",
        "import pandas\nprint(pandas.Series([1]).sum())",
        "import os; os.makedirs('a/b/c'); os.write(3, b'junk!')",
    ]
    jobs = [Job(source, "in", Limits(cpu_seconds=0.05)) for source in common * 32 + rare + ["print(1)"] * 2]
    assert {choice.choose(job) for job in jobs} == set(range(len(choice.TEMPLATES)))
    runner = psutil.Process(own.child.process.pid)

    def work(rounds):
        with ThreadPoolExecutor(4) as pool:
            results = list(
                pool.map(
                    lambda pair: own.client.run(pair[1], Caller(str(pair[0] % 50))).ending, enumerate(jobs * rounds)
                )
            )
        own.client.close()
        return results

    def holdings():
        lasting = [runner, *runner.children()]
        return (
            len(runner.children(recursive=True)),
            sum(p.num_fds() for p in lasting),
            len(found(tmp_path, "scratch/**/*")),
        )

    def memory():
        return sum(process.memory_full_info().rss for process in (runner, *runner.children())) / 2**20

    work(2)
    eventually(lambda: holdings()[::2] == (9, 7))  # three templates with two spares each
    spares_at_rest(own)
    held, used = holdings(), memory()
    endings = work(50)
    assert (len(endings), set(endings)) == (10_000, set(Ending))
    eventually(lambda: holdings() == held)
    assert memory() - used < 16
