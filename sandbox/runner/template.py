"""The runner's handle on one template process."""

import asyncio
import contextlib
import marshal
import os
import signal
import socket
import sys
from collections import deque
from collections.abc import Sequence
from pathlib import Path

import sandbox
from sandbox.config import RunnerConfig
from sandbox.confine import kernel
from sandbox.inside.template_config import FORK, REAP, REPLY, REQUEST, TemplateConfig
from sandbox.protocol import RunnerError

ENVIRONMENT = {
    # These make a program print the same text on every run and host.
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "LANG": "C.UTF-8",
    "TZ": "UTC",
    "COLUMNS": "80",
    "LINES": "24",
    # The libraries use one thread, because KMeans results differ between multi-threaded runs.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "JOBLIB_MULTIPROCESSING": "0",
    # Otherwise each thread reserves 64 MiB of the memory limit for its own heap.
    "MALLOC_ARENA_MAX": "1",
}

_BOOT = "import sys; sys.path += sys.argv[2:]; from sandbox.inside.template import main; main()"


class Template:
    def __init__(
        self, process: asyncio.subprocess.Process, control: socket.socket, template_config: TemplateConfig
    ) -> None:
        self.has_heavier = bool(template_config.heavier)
        self._process = process
        self._control = control
        self._replies: deque[asyncio.Future[int]] = deque()
        self._loop = asyncio.get_running_loop()
        self.gone = asyncio.Event()
        control.setblocking(False)
        self._loop.add_reader(control, self._on_reply)

    @classmethod
    async def start(cls, template_config: TemplateConfig, config: RunnerConfig) -> "Template":
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        environment = {
            **ENVIRONMENT,
            "HOME": template_config.scratch_root,
            "MPLBACKEND": "module://sandbox.inside.figures",
            "MPLCONFIGDIR": str(config.folder / "matplotlib"),
            "PYTHONHASHSEED": str(config.hash_seed),
        }
        with theirs, open(kernel.memory_file(), "w+b") as stdin:
            stdin.write(marshal.dumps(tuple(template_config)))
            stdin.seek(0)
            # Python's -I option is not used, because it would ignore the hash seed.
            arguments = ["-s", "-P", "-c", _BOOT, str(theirs.fileno()), *template_config.sys_path]
            process = await asyncio.create_subprocess_exec(
                sys.executable,
                *arguments,
                str(Path(sandbox.__file__).parent.parent),
                stdin=stdin,
                stdout=asyncio.subprocess.DEVNULL,
                env=environment,
                cwd=template_config.scratch_root,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # no terminal, and no Ctrl+C from it
            )
        template = cls(process, ours, template_config)
        try:
            await template._next_reply()
        except BaseException:
            await template.stop()
            raise
        return template

    async def fork(self, descriptors: Sequence[int]) -> int:
        pid = await self._request(FORK, 0, descriptors)
        if pid < 0:
            raise RunnerError("The host refused to start another process.")
        return pid

    async def reap(self, pid: int) -> int:
        """Returns the exit code of a spare that has ended. Until this is called, no other process can get its pid."""
        return await self._request(REAP, pid, ())

    async def stop(self) -> None:
        self._mark_gone()
        if self._process.returncode is None:
            with contextlib.suppress(ProcessLookupError):  # Process.kill would race asyncio to reap it
                os.kill(self._process.pid, signal.SIGKILL)
        await self._process.wait()

    def _request(self, verb: bytes, pid: int, descriptors: Sequence[int]) -> asyncio.Future[int]:
        try:
            socket.send_fds(self._control, [REQUEST.pack(verb, pid)], descriptors)
        except OSError as error:
            self._mark_gone()
            raise RunnerError("A template has stopped.") from error
        return self._next_reply()

    def _next_reply(self) -> asyncio.Future[int]:
        self._replies.append(self._loop.create_future())
        return self._replies[-1]

    def _on_reply(self) -> None:
        try:
            reply = self._control.recv(REPLY.size)
        except ConnectionError:
            reply = b""
        if not reply:
            self._mark_gone()
        elif not (waiting := self._replies.popleft()).done():
            waiting.set_result(REPLY.unpack(reply)[0])

    def _mark_gone(self) -> None:
        if self.gone.is_set():
            return
        self.gone.set()
        self._loop.remove_reader(self._control)
        self._control.close()
        for waiting in self._replies:
            if not waiting.done():
                waiting.set_exception(RunnerError("A template has stopped."))
