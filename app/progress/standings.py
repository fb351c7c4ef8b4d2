"""A learner's best score and number of attempts at each step, over all that they have ever handed in."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, Executable, bindparam, func, select

from app.checking.verdict import passes
from app.progress.models import BestScore, Mark, Submission
from app.progress.submissions import IS_NEWEST_MARK
from app.storage.database import upsert

_ALL = select(BestScore.step, BestScore.score, BestScore.attempts, BestScore.last_at).where(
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


def of_learner(
    connection: Connection, learner_id: int | None, keys: Sequence[str] | None = None
) -> dict[str, Standing]:
    """By step, for all the steps that the learner has tried, or only for these."""
    if learner_id is None:
        return {}
    rows = connection.execute(_ALL if keys is None else _SOME, {"learner": learner_id, "keys": keys})
    return {step: Standing(best, count, last) for step, best, count, last in rows}


def combined(by_step: Mapping[str, Standing], keys: Iterable[str]) -> Standing:
    return sum((by_step[key] for key in keys if key in by_step), UNTRIED)


def refresh(connection: Connection, places: Iterable[tuple[int, str]]) -> None:
    """Works out the summary for each learner and step again, from the marks. The caller has locked the learners."""
    if rows := [{"learner": learner_id, "key": key} for learner_id, key in places]:
        connection.execute(_summarise(connection.dialect.name), rows)


@functools.cache
def _summarise(dialect: str) -> Executable:
    summary = (
        select(Submission.learner_id, Submission.step, func.coalesce(func.max(Mark.score), 0))
        .add_columns(func.count(), func.max(Submission.arrived_at))
        .join_from(Submission, Mark, IS_NEWEST_MARK)
        .where(Submission.learner_id == bindparam("learner"), Submission.step == bindparam("key"))
        .group_by(Submission.learner_id, Submission.step)
    )
    place, figures = ["learner_id", "step"], ["score", "attempts", "last_at"]
    new = upsert(dialect, BestScore).from_select([*place, *figures], summary)
    return new.on_conflict_do_update(index_elements=place, set_={name: new.excluded[name] for name in figures})
