"""Where a class is stuck: for each step of an assignment, who passed, after how many tries, and what goes wrong."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from sqlalchemy import Connection, select

from app.checking.verdict import passes
from app.grading import sittings
from app.grading.models import Entry, Sitting
from app.grading.plans import Counted, Plan
from app.progress.models import Mark, Submission

_COMMONEST = 5


@dataclass
class Stumble:
    """Wrong answers that are alike."""

    symptom: str | None
    learners: set[int] = field(default_factory=set)
    attempts: int = 0
    # Of the latest, which serves as the example:
    attempt_id: int = 0
    learner_id: int = 0
    feedback: str | None = None
    answer: object = None


@dataclass
class StepReport:
    counted: Counted
    tries: Counter[int] = field(default_factory=Counter)
    """By student, up to their first pass."""
    passed: set[int] = field(default_factory=set)
    stumbles: dict[str | None, Stumble] = field(default_factory=dict)

    @property
    def stuck(self) -> set[int]:
        """Those who have tried, and not passed."""
        return self.tries.keys() - self.passed

    @property
    def pass_rate(self) -> float:
        """Of those who have tried."""
        return len(self.passed) / len(self.tries) if self.tries else 0

    @property
    def attempts_to_pass(self) -> float | None:
        return statistics.median(self.tries[learner] for learner in self.passed) if self.passed else None

    @property
    def commonest(self) -> list[Stumble]:
        """Those that most students made: one who tries a hundred times is still one."""
        return sorted(self.stumbles.values(), key=lambda one: (-len(one.learners), -one.attempts))[:_COMMONEST]


def report(connection: Connection, plan: Plan) -> list[StepReport]:
    """What a student tries after passing a step is left out."""
    reports = [StepReport(counted) for counted in plan.steps]
    by_key = defaultdict(list)
    for one in reports:
        for key in one.counted.keys:
            by_key[key].append(one)
    query = (
        select(Entry.submission_id, Sitting.learner_id, Entry.step, Entry.score, Mark.symptom, Mark.feedback)
        .join_from(Entry, Sitting)
        .join(Mark, Mark.id == Entry.mark_id)
        .where(Entry.sitting_id.in_(sittings.of_students(plan)), Entry.step.in_(by_key))
        .order_by(Entry.arrived_at)
    )
    for attempt_id, learner, key, score, symptom, feedback in connection.execute(query).all():
        for one in by_key[key]:
            if learner in one.passed:
                continue
            one.tries[learner] += 1
            if passes(score):
                one.passed.add(learner)
                continue
            stumble = one.stumbles.get(symptom or feedback) or Stumble(symptom)
            one.stumbles[symptom or feedback] = stumble
            stumble.learners.add(learner)
            stumble.attempts += 1
            stumble.attempt_id, stumble.learner_id, stumble.feedback = attempt_id, learner, feedback

    shown = {stumble.attempt_id: stumble for one in reports for stumble in one.commonest}
    for attempt_id, answer in connection.execute(
        select(Submission.id, Submission.answer).where(Submission.id.in_(shown))
    ):
        shown[attempt_id].answer = answer
    return reports
