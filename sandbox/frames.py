"""The messages on a spare's socket: a kind, a length, then that many bytes."""

import marshal
import struct

from sandbox.protocol import File, Job, Prelude

HEADER = struct.Struct("!cI")

# From the runner.
SCRATCH = b"D"  # the path of the spare's folder
WARM = b"W"  # there is time to get ready
JOB = b"J"  # marshalled, which is safe in this direction only

# From the spare, before it has a job.
READY = b"R"

# From the run.
PROMPT = b"P"  # SPAN of the prompt in stdout, then the line that answered it
CALL = b"C"  # two numbers as in SPAN: the length of stdout, and 1 + the place of the expression that starts, or 0
FIGURE = b"F"  # SPAN (empty) of its place in stdout, then a PNG
TABLE = b"T"  # SPAN of a printed table in stdout, then JSON for drawing it
STDERR = b"S"  # two numbers as in SPAN: the lengths of stdout and stderr after a write to stderr
HEAVIER = b"H"  # the program needs a library that this template has not loaded
OBSERVATIONS = b"O"  # JSON, which the runner passes on unread
PLOT_DATA = b"N"  # the numbers of the plots in the observations, also passed on unread
END = b"E"  # JSON: how the program ended

SPAN = struct.Struct("!II")


def frame(kind: bytes, payload: bytes = b"") -> bytes:
    return HEADER.pack(kind, len(payload)) + payload


def job_frame(job: Job) -> bytes:
    fields = {
        **vars(job),
        "preludes": [vars(prelude) for prelude in job.preludes],
        "files": [vars(file) for file in job.files],
    }
    del fields["limits"]  # the runner enforces them
    return frame(JOB, marshal.dumps(fields))


def read_job(payload: bytes) -> Job:
    fields = marshal.loads(payload)
    fields["preludes"] = tuple(Prelude(**prelude) for prelude in fields["preludes"])
    fields["files"] = tuple(File(**file) for file in fields["files"])
    return Job(**fields)
