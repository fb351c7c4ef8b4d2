"""A runner's figures for Prometheus.

Every run passes through exactly one runner, so these add up rightly however many web processes there are.
"""

import time

from aiohttp import web
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, Info
from prometheus_client.exposition import choose_encoder

from sandbox.protocol import Caller, Ending, Job, RunnerError, RunResult
from sandbox.runner.runner import Runner

_SECONDS = (0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120)


class Metrics:
    def __init__(self, runner: Runner, slots: int) -> None:
        self._runner = runner
        self._registry = registry = CollectorRegistry()
        Info("rung_runner", "Python and the libraries", registry=registry).info({"fingerprint": runner.fingerprint})
        Gauge("rung_healthy", "1 while runs can start", registry=registry).set_function(lambda: runner.healthy)
        Gauge("rung_slots", "Runs that can go on at once", registry=registry).set(slots)
        Gauge("rung_queue_depth", "Jobs waiting or running", registry=registry).set_function(lambda: runner.jobs)
        self._waits = Histogram("rung_wait_seconds", "From arrival to first turn", buckets=_SECONDS, registry=registry)
        self._times = Histogram("rung_run_seconds", "From first turn to result", buckets=_SECONDS, registry=registry)
        endings = Counter("rung_runs", "Runs, by how they ended", ["ending"], registry=registry)
        self._endings = {ending: endings.labels(ending.value) for ending in Ending}
        self._refusals = Counter("rung_refusals", "Jobs whose callers were told to try again", registry=registry)

    async def run(self, job: Job, caller: Caller) -> RunResult:
        """Calls `Runner.run`, and records the job's times and its ending."""
        arrived = started = time.perf_counter()

        def on_first_turn() -> None:
            nonlocal started
            started = time.perf_counter()
            self._waits.observe(started - arrived)

        with self._refusals.count_exceptions(RunnerError):
            result = await self._runner.run(job, caller, on_first_turn)
        self._times.observe(time.perf_counter() - started)
        self._endings[result.ending].inc()
        return result

    async def respond(self, request: web.BaseRequest) -> web.StreamResponse:
        if request.path != "/metrics":
            return web.Response(status=404, text="This port offers only /metrics.")
        encode, content_type = choose_encoder(request.headers.get("Accept", ""))
        return web.Response(body=encode(self._registry), headers={"Content-Type": content_type})
