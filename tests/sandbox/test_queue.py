"""Who runs when."""

import contextlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from sandbox.config import RunnerConfig
from sandbox.launch import LocalRunner
from sandbox.pinning import PinnedRunner
from sandbox.protocol import MIB, Caller, Ending, Job, JobCancelledError, Limit, Limits, RunnerError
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


def test_the_next_job_of_a_request_keeps_the_requests_place(tickets):
    queue = queue_of(slots=1)
    with queue.ticket(Caller("first")):
        waiting = tickets(queue, Caller("a", arrived_at=2), Caller("b", arrived_at=3), Caller("c", arrived_at=1))
        assert [queue.place(name) for name in ("first", "a", "b", "c", "nobody")] == [0, 2, 3, 1, None]
    assert running(waiting) == [False, False, True]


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


def test_a_quick_run_does_not_wait_for_thirty_endless_loops(sandbox):
    endless = Job("open('started', 'w').close()\nwhile True: pass", limits=Limits(cpu_seconds=0.7))
    with ThreadPoolExecutor(30) as pool:
        loops = [pool.submit(sandbox.client.run, endless, Caller(f"looper-{n}")) for n in range(30)]
        eventually(lambda: len(found(sandbox.config.folder, "scratch/*/*/started")) >= 20)
        assert sandbox.client.run(Job("print(1)"), Caller("quick")).stdout == "1\n"
        assert sum(loop.done() for loop in loops) < 15
        # Each waited far longer than its wall limit, and that did not count.
        assert {loop.result().limit for loop in loops} == {Limit.CPU}


def test_a_run_that_has_done_real_work_is_paused_and_never_restarted_however_much_memory_it_holds(tmp_path):
    source = f"""
import os, time
held = bytearray({100 * MIB})
time.sleep(0.7)
open(f"pid-{{os.getpid()}}", "w").close()
while os.listdir(): time.sleep(0.01)
print(os.getpid())
"""
    with LocalRunner(RunnerConfig(tmp_path, slots=1, paused_memory_mb=64)) as runner, ThreadPoolExecutor() as pool:
        slow = pool.submit(runner.client.run, Job(source, limits=AMPLE), Caller("slow"))
        first = eventually(lambda: found(tmp_path, "scratch/*/*/pid-*"))[0]
        assert runner.client.run(Job("print(1)"), Caller("quick")).stdout == "1\n"
        first.unlink()
        assert f"pid-{slow.result().stdout.strip()}" == first.name


def test_when_paused_runs_fill_their_memory_every_program_still_finishes(tmp_path):
    job = Job("import time\nwhile time.process_time() < 0.4: pass\nprint('done')", limits=AMPLE)
    with LocalRunner(RunnerConfig(tmp_path, slots=1, paused_memory_mb=40)) as runner, ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda number: runner.client.run(job, Caller(f"learner-{number}")), range(8)))
    assert [(result.ending, result.stdout) for result in results] == [(Ending.FINISHED, "done\n")] * 8


def test_cancelling_a_request_spares_its_retry_which_has_the_same_time_of_arrival(sandbox):
    waiting = Job("open('waiting', 'w').close()\nimport os, time\nwhile os.listdir(): time.sleep(0.01)", limits=AMPLE)
    ada, left, retry = Caller("ada", arrived_at=1), PinnedRunner(sandbox.client), PinnedRunner(sandbox.client)
    with ThreadPoolExecutor() as pool:
        first = pool.submit(left.run, waiting, ada)
        (first_file,) = eventually(lambda: found(sandbox.config.folder, "scratch/*/*/waiting"))
        second = pool.submit(retry.run, waiting, ada)
        (second_file,) = eventually(lambda: set(found(sandbox.config.folder, "scratch/*/*/waiting")) - {first_file})
        left.cancel()
        with pytest.raises(JobCancelledError):
            first.result()
        second_file.unlink()
        assert second.result().ending is Ending.FINISHED
    assert sandbox.client.place(ada) is None


def test_a_cancellation_that_overtakes_its_job_still_ends_it(sandbox):
    caller = Caller("ada", request="overtaken")
    sandbox.client.cancel(caller)
    with pytest.raises(JobCancelledError):
        sandbox.client.run(Job("print(1)"), caller)
