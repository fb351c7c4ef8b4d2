import contextlib
from dataclasses import replace

import pytest

from app.settings import paths
from sandbox.config import RunnerConfig
from sandbox.launch import LocalRunner
from sandbox.protocol import Caller, Job
from tests.sandbox.patience import AMPLE


@contextlib.contextmanager
def patient_runner(folder, landlock_abi=None):
    """Its `run` allows ample time, and takes any other limits as keywords."""
    config = RunnerConfig(folder, hidden=(paths.LESSONS,), landlock_abi=landlock_abi, slots=2)
    with LocalRunner(config) as runner:
        runner.config = config
        runner.run = lambda source, caller="test", **limits: runner.client.run(
            Job(source, "", replace(AMPLE, **limits)), Caller(caller)
        )
        yield runner


@pytest.fixture(scope="session")
def sandbox(tmp_path_factory):
    """A runner on the newest Landlock that the kernel has."""
    with patient_runner(tmp_path_factory.mktemp("sandbox")) as runner:
        yield runner


@pytest.fixture(scope="module", params=[1, 2, 4, None], ids=lambda abi: f"landlock-{abi or 'newest'}")
def capped(request, tmp_path_factory):
    """A runner that uses no more of Landlock than an older kernel has."""
    if request.param is None:
        yield request.getfixturevalue("sandbox")
    else:
        with patient_runner(tmp_path_factory.mktemp("capped"), request.param) as runner:
            yield runner
