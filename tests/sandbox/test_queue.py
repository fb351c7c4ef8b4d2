"""Who runs when."""

import contextlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from sandbox.config import RunnerConfig
from sandbox.launch import LocalRunner
from sandbox.protocol import MIB, Caller, Ending, Job, Limit, Limits, RunnerError
from sandbox.runner.queue import Queue
from tests.sandbox.patience import AMPLE
from tests.support import eventually, found


@pytest.fixture
def tickets():
    with contextlib.ExitStack() as stack:
        yield lambda queue, *callers: [stack.enter_context(queue.ticket(caller)) for caller in callers]


def queue_of(**config):
    return Queue(RunnerConfig(Path(), **config))


def running(tickets):
    return [ticket.turn.is_set() for ticket in tickets]


def test_a_learner_runs_one_job_at_a_time(tickets):
    assert running(tickets(queue_of(slots=2), Caller("a"), Caller("a"), Caller("b"))) == [True, False, True]


def test_learners_take_turns(tickets):
    queue = queue_of(slots=1)
    with queue.ticket(Caller("a")):
        waiting = tickets(queue, Caller("a"), Caller("b"))
    assert running(waiting) == [False, True]


def test_background_work_gets_only_a_slot_that_nobody_wants(tickets):
    queue = queue_of(slots=2)
    regrade, slow = tickets(queue, Caller("regrade", background=True), Caller("a", guest=True))
    queue.note_time(slow, 9)
    assert running([regrade, slow]) == [True, True]
    with queue.ticket(Caller("b", guest=True)) as live:
        assert running([regrade, slow, live]) == [False, True, True]
    assert running([regrade]) == [True]


def test_a_slow_run_yields_to_a_new_one_even_of_the_same_learner(tickets):
    queue = queue_of(slots=1)
    (slow,) = tickets(queue, Caller("a"))
    queue.note_time(slow, 1)
    with queue.ticket(Caller("a")) as quick:
        assert running([slow, quick]) == [False, True]
    assert running([slow]) == [True]


def test_guests_get_half_the_slots_and_whatever_is_left(tickets):
    queue = queue_of(slots=2)
    guests = tickets(queue, Caller("a", guest=True), Caller("b", guest=True))
    assert running(guests) == [True, True]
    assert running(guests + tickets(queue, Caller("c"))) == [True, False, True]


def test_the_queue_is_bounded_for_all_for_guests_and_for_each_learner(tickets):
    queue = queue_of(slots=1, queue_size=12)
    for callers, refused in (
        ([Caller(name, guest=True) for name in "abc"], Caller("d", guest=True)),
        ([Caller("e")] * 8, Caller("e")),
        ([Caller("f")], Caller("g")),
    ):
        tickets(queue, *callers)
        with pytest.raises(RunnerError):
            tickets(queue, refused)


def test_a_quick_run_finishes_before_any_of_thirty_endless_loops(sandbox):
    endless = Job("open('started', 'w').close()\nwhile True: pass", limits=Limits(cpu_seconds=0.7))
    with ThreadPoolExecutor(30) as pool:
        loops = [pool.submit(sandbox.client.run, endless, Caller(f"looper-{n}")) for n in range(30)]
        eventually(lambda: len(found(sandbox.config.folder, "scratch/*/*/started")) == 30)
        assert sandbox.client.run(Job("print(1)"), Caller("quick")).stdout == "1\n"
        assert not any(loop.done() for loop in loops)
        # Each waited far longer than its wall limit, and that did not count.
        assert {loop.result().limit for loop in loops} == {Limit.CPU}


def test_a_paused_run_that_holds_too_much_memory_starts_afresh_and_still_finishes(tmp_path):
    source = f"""
import os, time
held = bytearray({100 * MIB})
time.sleep(0.2)
open(f"pid-{{os.getpid()}}", "w").close()
while os.listdir(): time.sleep(0.01)
print(os.getpid())
"""
    with LocalRunner(RunnerConfig(tmp_path, slots=1, paused_memory_mb=64)) as runner, ThreadPoolExecutor() as pool:
        slow = pool.submit(runner.client.run, Job(source, limits=AMPLE), Caller("slow"))
        first = eventually(lambda: found(tmp_path, "scratch/*/*/pid-*"))[0]
        runner.client.run(Job("print(1)"), Caller("quick"))
        (second,) = eventually(lambda: set(found(tmp_path, "scratch/*/*/pid-*")) - {first})
        second.unlink()
        assert slow.result().ending is Ending.FINISHED
        assert f"pid-{slow.result().stdout.strip()}" == second.name != first.name
