"""What one learner has stored at the steps on a page. Each kind of record is read once, for all of the steps."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from sqlalchemy import Connection

from app.grading.policy import LessonPolicy
from app.kinds.base import Step
from app.kinds.runnable import EditableStep
from app.progress import drafts, submissions
from app.progress.submissions import Past

K = TypeVar("K")
V = TypeVar("V")


class SavedWork:
    def __init__(self, policy: LessonPolicy, steps: Sequence[Step]) -> None:
        self._policy = policy
        self._lesson = policy.lesson
        self._steps = steps
        self._records: dict[str, Any] = {}
        self._inherited: dict[str, str | None] = {}

    def revealed(self, step: Step) -> set[str]:
        by_key = self._once("reveals", self._policy.revealed)
        return {what for key in self._lesson.keys(step) for what in by_key.get(key, ())}

    def last_check(self, step: Step) -> Past | None:
        learner_id = self._policy.visitor.learner_id
        found = self._once("checks", lambda connection, keys: submissions.latest(connection, learner_id, keys))
        places = ((key, kind) for key in self._lesson.keys(step) for kind in step.answer_kinds)
        return max((found[place] for place in places if place in found), key=lambda past: past.at, default=None)

    def draft(self, step: Step, *, latest: bool = False) -> drafts.Version:
        """The draft or else the last attempt, with the revision on which the next save builds.

        With `latest`, a newer attempt wins. Not so in the step's own editor, where a stale tab's check would replace
        the draft.
        """
        learner_id = self._policy.visitor.learner_id
        found = self._once("drafts", lambda connection, keys: drafts.by_key(connection, learner_id, keys))
        own = (found[key] for key in self._lesson.keys(step) if key in found)
        stored = max(own, key=lambda row: row.saved_at, default=None)
        code = stored.code if stored else None
        checked = self.last_check(step) if latest or not stored else None
        if checked and isinstance(checked.answer, str) and (not stored or checked.at > stored.saved_at):
            code = checked.answer
        return drafts.Version(code, stored.revision if stored else 0)

    def starting_code(self, step: EditableStep) -> str:
        """The learner's latest code from the steps that this one continues, or else the starter."""
        code, earlier = None, step.continued(self._lesson.steps)
        while earlier and not (code := self.draft(earlier, latest=True).code):
            if earlier.id in self._inherited:  # so that a page goes through a long chain only once
                code = self._inherited[earlier.id]
                break
            earlier = earlier.continued(self._lesson.steps)
        self._inherited[step.id] = code
        return code or step.opening_code

    def _once(self, name: str, read: Callable[[Connection, Sequence[str]], dict[K, V]]) -> dict[K, V]:
        if self._policy.visitor.learner_id is None:
            return {}
        if name not in self._records:
            with self._policy.database.read() as connection:
                self._records[name] = read(connection, self._keys())
        records: dict[K, V] = self._records[name]
        return records

    def _keys(self) -> list[str]:
        """Of the steps, and of those that they continue."""
        needed: dict[str, Step] = {}
        for first in self._steps:
            step: Step | None = first
            while step and step.id not in needed:
                needed[step.id] = step
                step = step.continued(self._lesson.steps) if isinstance(step, EditableStep) else None
        return [key for step in needed.values() for key in self._lesson.keys(step)]
