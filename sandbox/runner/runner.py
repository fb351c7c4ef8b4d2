"""Takes a job through the queue, onto a spare, to its result."""

import asyncio
import contextlib
import dataclasses
import functools
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator

from sandbox.config import RunnerConfig
from sandbox.protocol import Caller, Ending, Job, JobCancelledError, RunnerError, RunResult, UnsafeHostError
from sandbox.runner import choice, host, scratch
from sandbox.runner.lanes import Ticket
from sandbox.runner.pool import Pool
from sandbox.runner.queue import Queue
from sandbox.runner.run import Run, StartAgainError

_IDLE_SECONDS = 0.01
_FORK_SECONDS = 60
_CANCELLATIONS_REMEMBERED = 1000


class Runner:
    def __init__(self, config: RunnerConfig, pools: list[Pool]) -> None:
        self._config = config
        self._pools = pools
        self._queue = Queue(config)
        self._cancellations: dict[Caller, set[asyncio.Timeout]] = {}
        self._cancelled_requests: deque[str] = deque(maxlen=_CANCELLATIONS_REMEMBERED)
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
        if caller.request in self._cancelled_requests:
            raise JobCancelledError
        try:
            async with asyncio.timeout(None) as cancellation:
                with self._queue.ticket(caller) as ticket, self._cancellable(caller, cancellation):
                    await ticket.turn.wait()
                    on_first_turn()
                    return await self._run_to_the_end(job, ticket)
        except TimeoutError:
            if cancellation.expired():
                raise JobCancelledError from None
            raise RunnerError("No process could be made for the program.") from None
        finally:
            if self._idle_timer:
                self._idle_timer.cancel()
            self._idle_timer = asyncio.get_running_loop().call_later(_IDLE_SECONDS, self._warm_spares)

    def cancel(self, caller: Caller) -> None:
        if caller.request:  # a cancellation can overtake its job, which comes on another connection
            self._cancelled_requests.append(caller.request)
        for cancellation in self._cancellations.pop(caller, ()):
            cancellation.reschedule(0)

    def place(self, caller: Caller) -> int | None:
        return self._queue.place(caller.name)

    @contextlib.contextmanager
    def _cancellable(self, caller: Caller, cancellation: asyncio.Timeout) -> Iterator[None]:
        theirs = self._cancellations.setdefault(caller, set())
        theirs.add(cancellation)
        try:
            yield
        finally:
            theirs.remove(cancellation)
            if not self._cancellations.get(caller):
                self._cancellations.pop(caller, None)

    def _warm_spares(self) -> None:
        """Warms the next spares if the runner is idle. Warming takes more processor time than it saves."""
        if not self.jobs:
            for pool in self._pools:
                pool.warm_next()

    async def _run_to_the_end(self, job: Job, ticket: Ticket) -> RunResult:
        pool = self._pools[choice.choose(job)]
        while True:
            await ticket.turn.wait()
            async with asyncio.timeout(_FORK_SECONDS):
                spare = await pool.take()
            run = Run(spare, job, functools.partial(self._queue.note_time, ticket))
            try:
                await run.start()
                ticket.run = run
                result = await run.result()
                self._queue.note_end(ticket, run.seconds, out_of_time=result.ending is Ending.OUT_OF_TIME)
                return result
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
