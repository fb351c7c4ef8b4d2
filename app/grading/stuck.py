"""Where a class is stuck: for each step of an assignment, who passed, after how many tries, and what goes wrong."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from sqlalchemy import Connection, String, func, select, type_coerce

from app.checking.verdict import passes
from app.grading import sittings
from app.grading.models import Entry, Sitting
from app.grading.plans import CountedStep, GradingPlan
from app.progress.models import Mark, Submission
from app.text.messages import Message

_COMMONEST = 5


@dataclass
class WrongAnswerGroup:
    """Wrong answers with the same symptom or, where there is none, with the same message."""

    symptom: str | None
    learners: set[int] = field(default_factory=set)
    attempts: int = 0
    # The rest is of the latest attempt, which serves as the example.
    mark_id: int = 0
    learner_id: int = 0
    feedback: Message | None = None
    answer: object = None


@dataclass
class StepReport:
    counted: CountedStep
    tries: Counter[int] = field(default_factory=Counter)
    """How many attempts each student made, up to their first pass."""
    passed: set[int] = field(default_factory=set)
    groups: dict[str | None, WrongAnswerGroup] = field(default_factory=dict)

    @property
    def stuck(self) -> set[int]:
        """Those who have tried, and not passed."""
        return self.tries.keys() - self.passed

    @property
    def pass_rate(self) -> float:
        """The share of the students who have tried the step that have passed it."""
        return len(self.passed) / len(self.tries) if self.tries else 0

    @property
    def attempts_to_pass(self) -> float | None:
        return statistics.median(self.tries[learner] for learner in self.passed) if self.passed else None

    @property
    def commonest(self) -> list[WrongAnswerGroup]:
        """The wrong answers that most students gave. A student who tries a hundred times counts once."""
        return sorted(self.groups.values(), key=lambda one: (-len(one.learners), -one.attempts))[:_COMMONEST]


def report(connection: Connection, plan: GradingPlan) -> list[StepReport]:
    """What a student tries after passing a step is left out."""
    reports = [StepReport(counted) for counted in plan.steps]
    by_key = defaultdict(list)
    for one in reports:
        for key in one.counted.keys:
            by_key[key].append(one)
    # A mark from release 0.1.0 has no id for its message, so there the wording has to do.
    alike = func.coalesce(Mark.symptom, Mark.feedback_id, type_coerce(Mark.feedback, String))
    query = (
        select(Entry.mark_id, Sitting.learner_id, Entry.step, Entry.score, Mark.symptom, alike)
        .join_from(Entry, Sitting)
        .join(Mark, Mark.id == Entry.mark_id)
        .where(Entry.sitting_id.in_(sittings.of_students(plan)), Entry.step.in_(by_key))
        .order_by(Entry.arrived_at)
    )
    for mark_id, learner, key, score, symptom, in_common in connection.execute(query).all():
        for one in by_key[key]:
            if learner in one.passed:
                continue
            one.tries[learner] += 1
            if passes(score):
                one.passed.add(learner)
                continue
            if (group := one.groups.get(in_common)) is None:
                group = one.groups[in_common] = WrongAnswerGroup(symptom)
            group.learners.add(learner)
            group.attempts += 1
            group.mark_id, group.learner_id = mark_id, learner
    _add_examples(connection, [group for one in reports for group in one.commonest])
    return reports


def _add_examples(connection: Connection, groups: list[WrongAnswerGroup]) -> None:
    query = select(Mark.id, Mark.feedback, Submission.answer).join_from(Mark, Submission)
    rows = {row.id: row for row in connection.execute(query.where(Mark.id.in_([group.mark_id for group in groups])))}
    for group in groups:
        if row := rows.get(group.mark_id):
            group.feedback, group.answer = row.feedback, row.answer
