"""The life of a spare process, which confines itself, waits for one job, runs it and exits."""

import os
import resource
import socket
import sys
import traceback
from typing import NoReturn

from landlockpy import AccessFS

from sandbox import frames
from sandbox.confine import files, kernel
from sandbox.inside import channel, memory_pages
from sandbox.inside.program import Program
from sandbox.inside.streams import Streams
from sandbox.inside.template_config import TemplateConfig

_DESCRIPTORS = 64  # each can hold a kernel buffer, which no memory limit counts


def run(
    template_config: TemplateConfig,
    streams: Streams,
    hot_pages: list[memory_pages.PageRange],
    template: int,
    descriptors: list[int],
) -> NoReturn:
    """Runs a newly forked spare. It never returns into the template's loop, whatever goes wrong."""
    exit_code = 1
    try:
        kernel.die_with_parent(template)
        _take_descriptors(*descriptors)
        scratch = os.fsdecode(channel.receive()[1])
        _enter_scratch_folder(scratch)
        _confine(template_config, scratch)
        channel.send(frames.READY)
        kind, payload = channel.receive()
        if kind == frames.WARM:
            memory_pages.touch(hot_pages, interrupted=channel.has_message)
            kind, payload = channel.receive()
        exit_code = Program(frames.read_job(payload), streams).run()
        # Exiting takes milliseconds of processor time, so the spare waits until the runner has replied and ends it.
        channel.receive()
    except EOFError:
        pass  # the runner has let us go
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(exit_code)


def _take_descriptors(runner: int, stdout: int, stderr: int) -> None:
    os.dup2(kernel.memory_file(), 0)
    os.dup2(stdout, 1)
    os.dup2(stderr, 2)
    os.dup2(runner, channel.DESCRIPTOR)
    # Portable builds of Python close a range one number at a time, so it must not be longer than need be.
    os.closerange(channel.DESCRIPTOR + 1, max(map(int, os.listdir("/proc/self/fd"))) + 1)


def _enter_scratch_folder(scratch: str) -> None:
    os.chdir(scratch)
    os.environ["HOME"] = os.environ["TMPDIR"] = scratch
    sys.path.insert(0, scratch)
    # `random` reseeds itself after a fork; numpy's global generator would repeat itself in every run.
    sys.modules["numpy.random"].seed()


def _confine(template_config: TemplateConfig, scratch: str) -> None:
    # threadpoolctl reads this file. It is kept open because a rule on a /proc file lasts only while its inode does.
    maps = "/proc/self/maps"
    os.open(maps, os.O_PATH)
    own = [(maps, AccessFS.READ_FILE), (scratch, files.SCRATCH)]
    files.restrict(template_config.landlock_abi, [*template_config.spare_grants, *own])
    resource.setrlimit(resource.RLIMIT_NOFILE, (_DESCRIPTORS, _DESCRIPTORS))

    listener = kernel.load_filter(template_config.seccomp_number, template_config.counted_calls, listener=True)
    runner = socket.socket(fileno=channel.DESCRIPTOR)
    socket.send_fds(runner, [b"."], [listener])
    runner.detach()
    os.close(listener)
    kernel.load_filter(template_config.seccomp_number, template_config.allow_list)
