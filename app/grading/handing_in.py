"""Records a learner's answers and reveals, in their own history and in each sitting that they count in."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection

from app.grading import marks
from app.grading.marks import MarkSource, NewMark
from app.grading.models import SittingReveal
from app.grading.policy import LessonPolicy
from app.kinds.base import Step
from app.progress import reveals, submissions
from app.progress.quotas import ROW_BYTES, Charge, row_size
from app.progress.standings import Standing
from app.progress.submissions import NewSubmission
from app.storage.database import insert_unless_there, now
from app.text.messages import Message, gettext
from app.text.refusals import NotAllowedError


@dataclass(frozen=True)
class Lateness:
    is_late: bool
    """Whether the answer is late in any of the learner's classes."""
    notices: list[Message]
    """For each class in which the answer earns nothing, a sentence that says why."""


def admit(
    connection: Connection, policy: LessonPolicy, learner_id: int | None, step: Step, request_key: str | None
) -> tuple[Standing, bool]:
    """The standing so far, and whether this attempt is new. A new one is refused if none is left."""
    policy.load(connection)
    standing = policy.standing(connection, learner_id, step)
    key = policy.lesson.key(step)
    if request_key and standing.attempts and submissions.exists(connection, learner_id, key, request_key):
        return standing, False
    if policy.attempts_left(step, standing, connection) == 0:
        raise NotAllowedError(gettext("You have used all your attempts at this step."), attempts_left=0)
    return standing, True


def hand_in(
    connection: Connection,
    policy: LessonPolicy,
    learner_id: int,
    step: Step,
    new: NewSubmission,
    verdict: Mapping[str, Any],
    charge: Charge,
) -> Standing:
    """Stores the answer with its mark, and returns the standing afterwards. The caller has locked the learner."""
    had_sitting = policy.fresh_start is not None
    policy.load(connection, again=True)  # a lesson may have been assigned, or a class archived, while the code ran
    if had_sitting and policy.fresh_start is None:
        raise NotAllowedError(
            gettext("This assignment closed while your answer was being checked, so nothing was recorded.")
        )
    standing, is_new = admit(connection, policy, learner_id, step, new.request_key)
    if not is_new:
        return standing
    sitting_ids = _with_attempts_left(connection, policy, step, new.arrived_at)
    made_in = policy.sitting_id if policy.sitting_id in sitting_ids else min(sitting_ids, default=None)
    submission_id = submissions.add(connection, learner_id, new, made_in)
    marks.give(connection, [NewMark(submission_id, learner_id, new.step, verdict, sitting_ids)], MarkSource("check"))
    charge(row_size(json.dumps(new.answer)) + row_size(json.dumps([verdict["feedback"], verdict["symptom"]])))
    if policy.fresh_start not in (None, made_in):  # it arrived before this sitting opened, or counts only in another
        return standing
    return standing + Standing(verdict["score"], 1, new.arrived_at)


def record_reveal(
    connection: Connection, policy: LessonPolicy, learner_id: int, step: Step, what: str, charge: Charge
) -> None:
    """Only the first time counts, in each sitting. The caller has locked the learner."""
    key, at = policy.lesson.key(step), now()
    is_new = reveals.record(connection, learner_id, key, what)
    policy.load(connection, again=True)
    if rows := [{"sitting_id": id, "step": key, "what": what, "at": at} for id in policy.counting(at)]:
        connection.execute(insert_unless_there(connection.dialect.name, SittingReveal), rows)
    if is_new:
        charge(ROW_BYTES)


def lateness(policy: LessonPolicy, arrived_at: datetime) -> Lateness:
    live, counting = policy.sittings, policy.counting(arrived_at)
    late = [seat for seat in live.values() if seat.timing.is_late(arrived_at)]
    if late and len(late) == len(live):
        return Lateness(True, [gettext("This came after the due time. It is kept, and marked as late.")])
    notices = [
        gettext("This came after the due time in %(name)s. It is marked as late there.", name=seat.class_name)
        for seat in late
    ]
    notices += (
        gettext("This does not count in %(name)s, where the assignment has not opened yet.", name=seat.class_name)
        for id, seat in live.items()
        if id not in counting
    )
    if not live and (seat := policy.shown_seat):
        notices.append(gettext("%(name)s is archived, so this does not change your grade.", name=seat.class_name))
    return Lateness(bool(late), notices)


def _with_attempts_left(connection: Connection, policy: LessonPolicy, step: Step, arrived_at: datetime) -> list[int]:
    """The sittings that take this attempt. Attempts that one class has granted earn nothing in another."""
    counting = policy.counting(arrived_at)
    if not counting or policy.lesson.attempt_limit(step) is None:
        return list(counting)
    return [id for id, left in policy.attempts_left_in(connection, step, counting).items() if left]
