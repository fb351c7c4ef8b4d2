"""Keeps one template alive, with a few spares ready."""

import asyncio
import logging
from collections import deque
from collections.abc import Coroutine
from pathlib import Path
from typing import Any

from sandbox.config import RunnerConfig
from sandbox.inside.template_config import TemplateConfig
from sandbox.protocol import RunnerError
from sandbox.runner import scratch
from sandbox.runner.spare import Spare
from sandbox.runner.template import Template

log = logging.getLogger(__name__)

_RETRY_SECONDS = 1
_REPLY_SECONDS = 0.002


class Pool:
    def __init__(self, template_config: TemplateConfig, config: RunnerConfig) -> None:
        self._template_config = template_config
        self._config = config
        self._size = config.slot_count
        self._template: Template | None = None
        self._restarter: asyncio.Task[None] | None = None
        self._spares: deque[asyncio.Task[Spare]] = deque()
        self._open = False
        self._in_use = 0
        self._background_tasks: set[asyncio.Task[None]] = set()

    @property
    def healthy(self) -> bool:
        return self._open and self._template is not None and not self._template.gone.is_set()

    async def start(self) -> None:
        await self._start_template()
        self._restarter = asyncio.create_task(self._keep_alive())

    async def stop(self) -> None:
        if self._restarter:
            self._restarter.cancel()
            await asyncio.wait([self._restarter])
        await self._stop_template()

    async def take(self) -> Spare:
        """Returns the spare that has waited longest. The caller gives it back with `release`."""
        for _ in range(self._size + 1):
            if not self.healthy:
                raise RunnerError("The sandbox is restarting.")
            # A spare that failed to start a while ago, as on a full disk, says nothing about the present.
            self._spares = deque(
                starting for starting in self._spares if not (starting.done() and starting.exception())
            )
            # While spares are left, forking waits for `release`, so that it does not compete with the run.
            self._refill(2 if self._in_use else 1)
            starting = self._spares.popleft()
            self._in_use += 1
            try:
                spare = await asyncio.shield(starting)
            except BaseException:
                self._in_use -= 1
                self._in_background(self._cancel(starting))
                raise
            if spare.alive:
                return spare
            self.release(spare)
        raise RunnerError("Spare processes are dying before they get a job.")

    def release(self, spare: Spare) -> None:
        self._in_use -= 1
        self._in_background(self._replace(spare))

    async def _replace(self, spare: Spare) -> None:
        """Forks a new spare and discards the used one, after a pause that lets the run's reply go out first."""
        await asyncio.sleep(_REPLY_SECONDS)
        if self.healthy:
            self._refill(self._size)
        await spare.discard()

    def warm_next(self) -> None:
        """Warms only the spare that is next in line, because warming costs memory."""
        if self._spares:
            self._spares[0].add_done_callback(self._warm)

    def _warm(self, starting: asyncio.Task[Spare]) -> None:
        if self._spares and self._spares[0] is starting and not starting.exception():
            starting.result().warm()

    def _refill(self, size: int) -> None:
        assert self._template
        while len(self._spares) < size:
            self._spares.append(asyncio.create_task(self._make_spare(self._template)))

    async def _make_spare(self, template: Template) -> Spare:
        spare = Spare(template)
        try:
            await spare.start(Path(self._template_config.scratch_root))
        except (OSError, RunnerError) as error:
            self._in_background(spare.discard())
            log.warning("A process for runs could not be made: %s", error)
            if isinstance(error, OSError):
                raise scratch.as_runner_error(error) from error
            raise
        return spare

    async def _cancel(self, starting: asyncio.Task[Spare]) -> None:
        try:
            spare = await starting
        except RunnerError:
            return
        await spare.discard()

    def _in_background(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._background_tasks.add(task)
        task.add_done_callback(self._background_tasks.discard)

    async def _start_template(self) -> None:
        self._template = await Template.start(self._template_config, self._config)
        self._open = True
        self._refill(self._size)
        self.warm_next()

    async def _stop_template(self) -> None:
        self._open = False
        while self._spares:
            self._in_background(self._cancel(self._spares.popleft()))
        while self._background_tasks:
            await asyncio.wait(self._background_tasks)
        if self._template:
            await self._template.stop()

    async def _keep_alive(self) -> None:
        while self._template:
            await self._template.gone.wait()
            log.warning(
                "The template for %s has stopped; starting another.", ", ".join(self._template_config.libraries)
            )
            await self._stop_template()
            try:
                await self._start_template()
            except (OSError, RunnerError):
                await asyncio.sleep(_RETRY_SECONDS)
