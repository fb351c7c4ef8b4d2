"""Takes a job through the queue, onto a spare, to its result."""

import asyncio
import contextlib
import dataclasses
import functools
from collections.abc import AsyncIterator, Callable

from sandbox.config import RunnerConfig
from sandbox.protocol import Caller, Job, RunnerError, RunResult, UnsafeHostError
from sandbox.runner import choice, host, scratch
from sandbox.runner.pool import Pool
from sandbox.runner.queue import Queue, Ticket
from sandbox.runner.run import Run, StartAgainError

_IDLE_SECONDS = 0.01


class Runner:
    def __init__(self, config: RunnerConfig, pools: list[Pool]) -> None:
        self._config = config
        self._pools = pools
        self._queue = Queue(config)
        self._idle_timer: asyncio.TimerHandle | None = None
        self.fingerprint = f"{host.fingerprint()}-{config.hash_seed}"

    @property
    def healthy(self) -> bool:
        return all(pool.healthy for pool in self._pools)

    @property
    def jobs(self) -> int:
        """The number of jobs that are waiting or running."""
        return len(self._queue)

    async def run(self, job: Job, caller: Caller, on_first_turn: Callable[[], None] = lambda: None) -> RunResult:
        try:
            with self._queue.ticket(caller) as ticket:
                async with asyncio.timeout(self._config.job_timeout_seconds + job.limits.wall_seconds):
                    await ticket.turn.wait()
                    on_first_turn()
                    return await self._run_to_the_end(job, ticket)
        except TimeoutError:
            raise RunnerError("Many programs are waiting to run.") from None
        finally:
            if self._idle_timer:
                self._idle_timer.cancel()
            self._idle_timer = asyncio.get_running_loop().call_later(_IDLE_SECONDS, self._warm_spares)

    def _warm_spares(self) -> None:
        """Warms the next spares if the runner is idle. Warming takes more processor time than it saves."""
        if not self.jobs:
            for pool in self._pools:
                pool.warm_next()

    async def _run_to_the_end(self, job: Job, ticket: Ticket) -> RunResult:
        pool = self._pools[choice.choose(job)]
        while True:
            await ticket.turn.wait()
            spare = await pool.take()
            run = Run(spare, job, functools.partial(self._queue.note_time, ticket))
            try:
                await run.start()
                ticket.run = run
                return await run.result()
            except StartAgainError as again:
                next_pool = self._pools[choice.FULL] if again.heavier else pool
            finally:
                ticket.run = None
                pool.release(spare)
            pool = next_pool


@contextlib.asynccontextmanager
async def start_runner(config: RunnerConfig) -> AsyncIterator[Runner]:
    """Starts the templates and yields a runner. Raises UnsafeHostError if code cannot be confined here."""
    host.landlock_abi()
    config = dataclasses.replace(config, folder=config.folder.absolute())  # templates work in another folder
    templates = [list(libraries) for libraries in choice.TEMPLATES]
    full = templates[choice.FULL]
    full += config.preload
    async with contextlib.AsyncExitStack() as stack:
        template_config = host.make_template_config(
            config, stack.enter_context(scratch.root_in(config.folder / "scratch"))
        )
        pools = []
        for libraries in templates:
            with_libraries = template_config._replace(libraries=libraries, heavier=sorted(set(full) - set(libraries)))
            pools.append(Pool(with_libraries, config))
            stack.push_async_callback(pools[-1].stop)
        for outcome in await asyncio.gather(*(pool.start() for pool in pools), return_exceptions=True):
            if outcome:
                raise UnsafeHostError("The sandbox's Python could not start; its error is above.") from outcome
        yield Runner(config, pools)
