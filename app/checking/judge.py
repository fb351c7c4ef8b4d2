"""Judges one run against what is expected of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from app.checking import asserts, endings, plots, printed, values
from app.checking.asserts import Equality
from app.checking.keys import Match, PlotPart
from app.checking.noise import Noise
from app.checking.verdict import Failure, Finding
from app.text.messages import gettext, sentences
from app.text.wording import quote
from sandbox import observations
from sandbox.observations import Observations
from sandbox.protocol import Ending, Job, RunResult


@dataclass(frozen=True)
class Expectation:
    text: str | None
    """None where output is not compared."""
    seen: Observations
    match: Match
    plot: Sequence[PlotPart] = ()
    calls: Mapping[int, str] = field(default_factory=dict)
    """What the inspected expressions in these places must print."""
    raises: str | None = None
    """What the program must raise: in `after` if `seen` has reached that, and otherwise before it."""
    equalities: Sequence[Equality] = field(default=(), repr=False)
    noise: Noise | None = field(default=None, repr=False)

    def fitted(self, job: Job) -> Job:
        """The job as it has to run, to be judged by this."""
        job = asserts.recording(job, self.equalities)
        return replace(job, inspect_input_at=self.seen.input_at) if job.inspect and job.stdin else job


def judge(expectation: Expectation, job: Job, result: RunResult) -> Finding | None:
    """None if the run passes."""
    watched = bool(job.after or job.inspect or job.plots)
    seen = observations.read(result) if watched else Observations()
    # As in plain Python, an assert that fails comes before whatever goes wrong below it.
    for equality, value in zip(expectation.equalities, seen.recorded, strict=False):
        if not equality.holds(value):
            return equality.failure(value, job)
    if finding := _wrong_ending(expectation, job, result, seen):
        return finding
    if seen.too_large:
        return Finding(Failure.VALUES, gettext("Your program's values or plots hold far more data than expected."))
    complete = len(seen.values) == len(job.inspect) and seen.reached_end
    if len(seen.recorded) < len(expectation.equalities) or (watched and not complete and not expectation.raises):
        return Finding(Failure.ENDING, gettext("Your program left before it could be checked. Let it run to its end."))

    match, noise = expectation.match, expectation.noise
    text = None if expectation.text is None else printed.difference(expectation.text, result, match, noise)
    if expectation.raises or (text and text.named):
        return text
    for place, (name, want, got) in enumerate(zip(job.inspect, expectation.seen.values, seen.values, strict=True)):
        finding = values.difference(name, want, got, match, noise)
        # Of a function that returns what it should print, the more useful thing to say is that it does not print.
        if not finding or (want is None and getattr(got, "kind", "") != "error"):
            finding = _wrong_call(expectation, job, result, place) or finding
        if finding:
            return Finding(text.failure, finding.sentence, finding.named, text.diff) if text else finding
    if expectation.plot and not text:
        return plots.difference(expectation.plot, expectation.seen.drawing, seen.drawing)
    return text


def _wrong_ending(expectation: Expectation, job: Job, result: RunResult, seen: Observations) -> Finding | None:
    due, error, sentence = expectation.raises, result.error, endings.sentence(job, result)
    if due and not sentence:
        return Finding(
            Failure.NO_ERROR,
            gettext("In this case your program should raise %(expected)s, and it does not.", expected=quote(due)),
        )
    if due and sentence and error and result.ending is Ending.RAISED:
        if not values.counts_as(due, error.bases):
            return Finding(
                Failure.ENDING,
                sentences(
                    gettext("In this case your program should raise %(expected)s.", expected=quote(due)), sentence
                ),
            )
        if _raised_in_place(expectation, seen):
            return None
    return Finding(Failure.ENDING, sentence) if sentence else None


def _raised_in_place(expectation: Expectation, seen: Observations) -> bool:
    """Whether the run got just as far as the solution's did. Without a solution, the line in `after` is not known."""
    want = expectation.seen
    same_line = want.raised_in_after in (None, seen.raised_in_after)
    return seen.reached_after == want.reached_after and same_line and len(seen.recorded) >= len(expectation.equalities)


def _wrong_call(expectation: Expectation, job: Job, result: RunResult, place: int) -> Finding | None:
    if place not in expectation.calls:
        return None
    finding = printed.difference(expectation.calls[place], result, expectation.match, expectation.noise, place)
    if finding is None:
        return None
    return replace(
        finding,
        sentence=sentences(
            gettext("%(call)s does not print what it should.", call=quote(job.inspect[place])), finding.sentence
        ),
    )
