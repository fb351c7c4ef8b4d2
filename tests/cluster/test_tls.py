"""Jobs and the token travel only to a runner whose certificate is right."""

import contextlib
import os
import subprocess
import sys

import pytest

from sandbox.client import CertificateError, RunnerClient
from sandbox.protocol import Caller, Job, RunnerError
from tests.support.cluster import DEPLOY, TOKEN, Proxy, runner_certificate


def test_a_runner_and_the_proxy_run_jobs_over_tls_and_not_without(cluster):
    for port in (cluster.proxy.jobs_port, cluster.runners[0].port):
        with contextlib.closing(RunnerClient(f"https://localhost:{port}", TOKEN, cluster.tls / "ca.pem")) as client:
            assert client.run(Job("print(1)"), Caller("test")).stdout == "1\n"
        with contextlib.closing(RunnerClient(f"http://localhost:{port}", TOKEN)) as client, pytest.raises(RunnerError):
            client.check_health()


def test_a_certificate_for_another_name_or_from_an_unknown_authority_is_refused(cluster, tmp_path):
    port = cluster.runners[0].port
    for host, authority in [
        ("127.0.0.1", cluster.tls / "ca.pem"),
        ("localhost", runner_certificate(tmp_path) / "ca.pem"),
        ("localhost", None),
    ]:
        client = RunnerClient(f"https://{host}:{port}", TOKEN, authority)
        with contextlib.closing(client), pytest.raises(CertificateError):
            client.check_health()


def test_the_proxy_refuses_runners_from_another_authority(cluster, stack, tmp_path):
    other = runner_certificate(tmp_path / "other")
    proxy = Proxy(stack, tmp_path, [runner.port for runner in cluster.runners], other)
    client = RunnerClient(proxy.runner_url, TOKEN, other / "ca.pem")
    with contextlib.closing(client), pytest.raises(RunnerError, match="not answering"):
        client.run(Job("print(1)"), Caller("test"))


def test_the_containers_health_check_speaks_tls_to_a_runner_that_does(cluster):
    environment = os.environ | {
        "RUNG_BIND": f"127.0.0.1:{cluster.runners[0].port}",
        "RUNG_RUNNER_TOKEN": TOKEN,
        "RUNG_RUNNER_CERTIFICATE": str(cluster.tls / "runners.pem"),
    }
    command = [sys.executable, "-I", DEPLOY / "healthcheck.py"]
    assert subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60).stdout == "ok\n"
