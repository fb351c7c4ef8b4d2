"""Runners whose results differ, as in the middle of an upgrade. Another hash seed stands for another library."""

import contextlib
import socket
from types import SimpleNamespace

import pytest

from sandbox.client import OtherVersionError, RunnerClient
from sandbox.config import RunnerConfig
from sandbox.launch import LocalRunner
from sandbox.pinning import PinnedRunner
from sandbox.protocol import Caller, Job
from tests.support.cluster import TOKEN, Proxy
from tests.support.site import Site

PROGRAM = "print(hash('rung'))"


@pytest.fixture(scope="module")
def mixed_url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mixed")
    with contextlib.ExitStack() as stack:
        listeners = [socket.create_server(("127.0.0.1", 0)) for _ in range(2)]
        for seed, listener in enumerate(listeners):
            config = RunnerConfig(folder / str(seed), slots=1, hash_seed=seed)
            stack.enter_context(LocalRunner(config, listener=listener, token=TOKEN))
        yield Proxy(stack, folder, [listener.getsockname()[1] for listener in listeners]).runner_url


@pytest.fixture
def client(mixed_url):
    with contextlib.closing(RunnerClient(mixed_url, TOKEN)) as client:
        yield client


def test_learners_are_judged_against_a_solution_from_their_own_runner(client, stack, tmp_path):
    site = stack.enter_context(contextlib.closing(Site(tmp_path, SimpleNamespace(client=client))))
    site.add(f'title: T\nsteps:\n- {{id: s, kind: code, solution: "{PROGRAM}"}}')
    guests = [site.browser() for _ in range(40)]
    assert [guest.check(PROGRAM)["passed"] for guest in guests] == [True] * 40
    assert {guest.progress()["c/l/s"]["attempts"] for guest in guests} == {1}
    assert len({guest.step("run", code=PROGRAM).json["stdout"] for guest in guests}) == 2


def test_a_pinned_runner_never_gives_a_result_from_another_version(client):
    runner, printed, others = PinnedRunner(client), set(), set()
    for number in range(40):
        try:
            printed.add(runner.run(Job(PROGRAM), Caller(str(number))).stdout)
        except OtherVersionError as error:
            others.add(error.fingerprint)
    assert len(printed) == len(others) == 1
    assert runner.fingerprint not in others
