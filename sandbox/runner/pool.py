"""Keeps one template alive, with a few spares ready."""

import asyncio
import logging
from collections import deque
from collections.abc import Coroutine
from pathlib import Path
from typing import Any

from sandbox.config import RunnerConfig
from sandbox.inside.plan import Plan
from sandbox.protocol import RunnerError
from sandbox.runner import scratch
from sandbox.runner.spare import Spare
from sandbox.runner.template import Template

log = logging.getLogger(__name__)

_RETRY_SECONDS = 1
_REPLY_SECONDS = 0.002


class Pool:
    def __init__(self, plan: Plan, config: RunnerConfig) -> None:
        self._plan = plan
        self._config = config
        self._size = config.slot_count
        self._template: Template | None = None
        self._keeper: asyncio.Task[None] | None = None
        self._stock: deque[asyncio.Task[Spare]] = deque()
        self._open = False
        self._out = 0
        self._chores: set[asyncio.Task[None]] = set()

    @property
    def healthy(self) -> bool:
        return self._open and self._template is not None and not self._template.gone.is_set()

    async def start(self) -> None:
        await self._start_template()
        self._keeper = asyncio.create_task(self._keep_alive())

    async def stop(self) -> None:
        if self._keeper:
            self._keeper.cancel()
            await asyncio.wait([self._keeper])
        await self._stop_template()

    async def take(self) -> Spare:
        """Returns the spare that has waited longest. The caller gives it back with `release`."""
        for _ in range(self._size + 1):
            if not self.healthy:
                raise RunnerError("The sandbox is restarting.")
            # A spare that failed to start a while ago, as on a full disk, says nothing about the present.
            self._stock = deque(order for order in self._stock if not (order.done() and order.exception()))
            # While spares are left, forking waits for `release`, so that it does not compete with the run.
            self._restock(2 if self._out else 1)
            order = self._stock.popleft()
            self._out += 1
            try:
                spare = await asyncio.shield(order)
            except BaseException:
                self._out -= 1
                self._later(self._cancel(order))
                raise
            if spare.alive:
                return spare
            self.release(spare)
        raise RunnerError("Spare processes are dying before they get a job.")

    def release(self, spare: Spare) -> None:
        self._out -= 1
        self._later(self._replace(spare))

    async def _replace(self, spare: Spare) -> None:
        """Forks a new spare and discards the used one, after a pause that lets the run's reply go out first."""
        await asyncio.sleep(_REPLY_SECONDS)
        if self.healthy:
            self._restock(self._size)
        await spare.discard()

    def warm_next(self) -> None:
        """Warms only the spare that is next in line, because warming costs memory."""
        if self._stock:
            self._stock[0].add_done_callback(self._warm)

    def _warm(self, order: asyncio.Task[Spare]) -> None:
        if self._stock and self._stock[0] is order and not order.exception():
            order.result().warm()

    def _restock(self, size: int) -> None:
        assert self._template
        while len(self._stock) < size:
            self._stock.append(asyncio.create_task(self._make_spare(self._template)))

    async def _make_spare(self, template: Template) -> Spare:
        spare = Spare(template)
        try:
            await spare.start(Path(self._plan.scratch_root))
        except (OSError, RunnerError) as error:
            self._later(spare.discard())
            log.warning("A process for runs could not be made: %s", error)
            if isinstance(error, OSError):
                raise scratch.trouble(error) from error
            raise
        return spare

    async def _cancel(self, order: asyncio.Task[Spare]) -> None:
        try:
            spare = await order
        except RunnerError:
            return
        await spare.discard()

    def _later(self, chore: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(chore)
        self._chores.add(task)
        task.add_done_callback(self._chores.discard)

    async def _start_template(self) -> None:
        self._template = await Template.start(self._plan, self._config)
        self._open = True
        self._restock(self._size)
        self.warm_next()

    async def _stop_template(self) -> None:
        self._open = False
        while self._stock:
            self._later(self._cancel(self._stock.popleft()))
        while self._chores:
            await asyncio.wait(self._chores)
        if self._template:
            await self._template.stop()

    async def _keep_alive(self) -> None:
        while self._template:
            await self._template.gone.wait()
            log.warning("The template for %s has stopped; starting another.", ", ".join(self._plan.libraries))
            await self._stop_template()
            try:
                await self._start_template()
            except (OSError, RunnerError):
                await asyncio.sleep(_RETRY_SECONDS)
