"""The life of a template process, which loads the libraries once and then forks and reaps spares on request."""

import contextlib
import gc
import marshal
import os
import posix
import resource
import socket
import sys
from pathlib import Path

from sandbox import frames
from sandbox.confine import files, kernel
from sandbox.inside import channel, libraries, memory_pages, shims, spare
from sandbox.inside.program import Program
from sandbox.inside.streams import Streams
from sandbox.inside.template_config import FORK, REPLY, REQUEST, TemplateConfig
from sandbox.protocol import Job

_NICENESS = 5  # pages and the runner come before runs


def main() -> None:
    """Runs the template. Its configuration arrives on stdin, and the first argument is its socket to the runner."""
    control = socket.socket(fileno=int(sys.argv[1]))
    template_config = TemplateConfig(*marshal.loads(sys.stdin.buffer.read()))
    sys.path[:] = template_config.sys_path
    streams = Streams()
    libraries.load(template_config.libraries)
    shims.install(template_config, streams)
    _confine(template_config)
    gc.collect()
    gc.freeze()  # or a collection in a fork would write to, and so copy, every object's page
    hot_pages: list[memory_pages.PageRange] = []
    with contextlib.suppress(OSError):  # a kernel may be built without pagemap
        memory_pages.use_huge_pages()
        hot_pages = memory_pages.touched_by(lambda: _run_sample_job(template_config, streams))

    control.send(REPLY.pack(0))
    while True:
        request, descriptors, _, _ = socket.recv_fds(control, REQUEST.size, 3)
        if not request:
            os._exit(0)
        verb, pid = REQUEST.unpack(request)
        if verb == FORK:
            control.send(REPLY.pack(_fork(template_config, streams, hot_pages, descriptors)))
        else:
            control.send(REPLY.pack(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])))


def _confine(template_config: TemplateConfig) -> None:
    """Applies the part of the confinement that is the same for all spares, so that it costs time only once."""
    os.nice(_NICENESS)
    Path("/proc/self/oom_score_adj").write_text("1000")  # short of memory, the kernel ends a run first
    # A core limit of 1, unlike 0, also stops dumps that are piped to a crash reporter.
    core = 0 if resource.getrlimit(resource.RLIMIT_CORE)[1] == 0 else 1
    resource.setrlimit(resource.RLIMIT_CORE, (core, core))
    resource.setrlimit(resource.RLIMIT_SIGPENDING, (64, 64))
    kernel.drop_capabilities()
    shared = [("/proc", files.READ), (template_config.scratch_root, files.SCRATCH)]
    files.restrict(template_config.landlock_abi, [*template_config.template_grants, *shared])


def _run_sample_job(template_config: TemplateConfig, streams: Streams) -> None:
    """Does what a typical run does, with its output discarded, to find the pages that runs use."""
    os.dup2(kernel.memory_file(), 0)
    os.dup2(1, channel.DESCRIPTOR)
    libraries.warm_up(template_config.libraries)
    payload = frames.job_frame(Job("for n in range(2): print(f'{n:.1f}', [n], input())", "a\nb"))
    Program(frames.read_job(payload[frames.HEADER.size :]), streams).run()


def _fork(
    template_config: TemplateConfig, streams: Streams, hot_pages: list[memory_pages.PageRange], descriptors: list[int]
) -> int:
    template = os.getpid()
    try:
        pid = posix.fork()  # os.fork now only explains that programs cannot fork
    except OSError:
        pid = -1
    if pid == 0:
        spare.run(template_config, streams, hot_pages, template, descriptors)
    for descriptor in descriptors:
        os.close(descriptor)
    return pid
