"""One plain sentence for each way in which a run can end badly."""

import builtins
import signal

from app.checking import explanations
from app.checking.verdict import Failure
from app.text.messages import Message, gettext, ngettext, sentences, verbatim
from app.text.wording import quote
from sandbox.protocol import MIB, Ending, Job, Limit, Raised, RunResult

_LONGEST_MESSAGE = 200


def sentence(job: Job, result: RunResult) -> Message | None:
    """None for a run that finished."""
    if result.limit:
        return _limit(job, result.limit)
    if error := result.error:
        if error.type == "SystemExit":
            return gettext("Your program left early, through `exit`.")
        return _raised(job, error)
    if result.ending is Ending.FINISHED:
        return None
    if result.exit_code < 0:
        name = signal.strsignal(-result.exit_code) or "unknown signal"
        return gettext("Python itself crashed while running your program (%(signal)s).", signal=name.lower())
    return gettext("Your program ended abruptly, with exit code %(exit_code)s.", exit_code=result.exit_code)


def _raised(job: Job, error: Raised) -> Message:
    if error.type == "AssertionError" and explanations.in_locked_lines(error, job):
        failed = gettext("The check on line %(line)s fails.", line=error.line or 0)
        return sentences(failed, verbatim(error.message[:_LONGEST_MESSAGE]))
    explanation = explanations.explain(error, job) if error.message else None
    if explanation or not error.message:
        where = (
            gettext("%(error)s on line %(line)s.", error=error.type, line=error.line)
            if error.line
            else gettext("%(error)s.", error=error.type)
        )
        return sentences(where, explanation)
    text = quote(error.message, _LONGEST_MESSAGE)
    if error.line:
        return gettext("%(error)s on line %(line)s: %(text)s", error=error.type, line=error.line, text=text)
    return gettext("%(error)s: %(text)s", error=error.type, text=text)


def on_hidden_case(result: RunResult) -> Message:
    """A program can put anything into a message, or into the name of an exception of its own, so neither is given."""
    if result.ending is Ending.OUT_OF_TIME:
        return gettext("On a hidden case your program runs out of time.")
    if result.ending is Ending.OUT_OF_MEMORY:
        return gettext("On a hidden case your program runs out of memory.")
    if result.limit:
        return gettext("On a hidden case your program produces too much output.")
    if not result.error:
        return gettext("On a hidden case your program ends too early.")
    if result.error.type == "AssertionError":
        return Failure.ASSERT.on_hidden_case
    if isinstance(getattr(builtins, result.error.type, None), type):
        return gettext("On a hidden case your program raises %(error)s.", error=quote(result.error.type))
    return gettext("On a hidden case your program raises an error.")


def _limit(job: Job, limit: Limit) -> Message:
    limits = job.limits
    return {
        Limit.CPU: gettext(
            "Your program was still running after %(cpu_seconds)s seconds. Does the loop ever end?",
            cpu_seconds=f"{limits.cpu_seconds:g}",
        ),
        Limit.WALL: gettext(
            "Your program was still waiting after %(wall_seconds)s seconds. Does it sleep or wait?",
            wall_seconds=f"{limits.wall_seconds:g}",
        ),
        Limit.MEMORY: gettext(
            "Your program needed more than %(memory_mb)s MB of memory. Does something keep growing?",
            memory_mb=limits.memory_mb,
        ),
        Limit.OUTPUT: gettext(
            "Your program printed more than %(size)s MB. Does the loop ever end?", size=f"{limits.output_bytes / MIB:g}"
        ),
        Limit.FIGURES: ngettext(
            "Your program drew more than %(count)s figure, or too large a one.",
            "Your program drew more than %(count)s figures, or too large a one.",
            limits.figures,
        ),
        Limit.DISK: gettext("Your program wrote more than %(disk_mb)s MB of files.", disk_mb=limits.disk_mb),
    }[limit]
