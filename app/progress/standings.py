"""A learner's best score and number of attempts at each step, over all that they have ever handed in."""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Executable, bindparam, func, select

from app.catalog.models import Lesson
from app.checking.verdict import passes
from app.kinds.base import Step
from app.progress.models import BestScore, Mark, Submission
from app.progress.submissions import IS_NEWEST_MARK
from app.storage.database import upsert

_ALL = select(BestScore.step, BestScore.kind, BestScore.score, BestScore.attempts, BestScore.last_at).where(
    BestScore.learner_id == bindparam("learner")
)
_SOME = _ALL.where(BestScore.step.in_(bindparam("keys", expanding=True)))


@dataclass(frozen=True)
class Standing:
    best_score: float = 0
    attempts: int = 0
    last_at: datetime = datetime.min

    @property
    def passed(self) -> bool:
        return bool(passes(self.best_score))

    def __add__(self, other: "Standing") -> "Standing":
        best, last = max(self.best_score, other.best_score), max(self.last_at, other.last_at)
        return Standing(best, self.attempts + other.attempts, last)


UNTRIED = Standing()


class StandingByKind(dict[str, Standing]):
    """The work under one key, by the kind of its answers. There are several if the step's kind has been changed."""

    @property
    def last_at(self) -> datetime:
        return max(standing.last_at for standing in self.values())


Standings = dict[str, StandingByKind]
"""By a step's key."""


def collect(rows: Iterable[Sequence[Any]]) -> Standings:
    """Each row has a key, a kind, and the three figures of a standing."""
    found: Standings = {}
    for key, kind, best, count, last in rows:
        found.setdefault(key, StandingByKind())[kind] = Standing(best, count, last)
    return found


def of_learner(connection: Connection, learner_id: int | None, keys: Sequence[str] | None = None) -> Standings:
    """For all the steps that the learner has tried, or only for these."""
    if learner_id is None:
        return {}
    return collect(connection.execute(_ALL if keys is None else _SOME, {"learner": learner_id, "keys": keys}))


def at_step(found: Standings, lesson: Lesson, step: Step) -> Standing:
    """The work under the step's key and its former ones, without the answers to any other kind of step."""
    kinds = step.answer_kinds
    used = [found[key][kind] for key in lesson.keys(step) if key in found for kind in kinds if kind in found[key]]
    return sum(used[1:], used[0]) if used else UNTRIED


def refresh(connection: Connection, places: Iterable[tuple[int, str]]) -> None:
    """Works out the summary for each learner and step again, from the marks. The caller has locked the learners."""
    if rows := [{"learner": learner_id, "key": key} for learner_id, key in places]:
        connection.execute(_summarise(connection.dialect.name), rows)


@functools.cache
def _summarise(dialect: str) -> Executable:
    summary = (
        select(Submission.learner_id, Submission.step, Submission.kind, func.coalesce(func.max(Mark.score), 0))
        .add_columns(func.count(), func.max(Submission.arrived_at))
        .join_from(Submission, Mark, IS_NEWEST_MARK)
        .where(Submission.learner_id == bindparam("learner"), Submission.step == bindparam("key"))
        .group_by(Submission.learner_id, Submission.step, Submission.kind)
    )
    place, figures = ["learner_id", "step", "kind"], ["score", "attempts", "last_at"]
    new = upsert(dialect, BestScore).from_select([*place, *figures], summary)
    return new.on_conflict_do_update(index_elements=place, set_={name: new.excluded[name] for name in figures})
