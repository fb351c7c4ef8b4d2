"""The ways into a class, each of which also gives the newcomer their sittings."""

from collections.abc import Sequence

from sqlalchemy import Connection

from app.catalog.catalog import Catalog
from app.classes import enrolment, members
from app.classes.enrolment import Placement
from app.classes.models import Class
from app.grading import plans, sittings
from app.text.messages import gettext
from app.text.refusals import ConflictError


def join(connection: Connection, catalog: Catalog, class_id: int, learner_id: int, name: str) -> None:
    assigned = plans.of_class(connection, catalog, class_id)
    guarded = any(plan.is_guarded and plan.timing.has_opened for plan in assigned)
    members.join(connection, class_id, learner_id, name, guarded_lesson_has_opened=guarded)
    sittings.bring_up_to_date(connection, assigned, [learner_id])


def decide(connection: Connection, catalog: Catalog, class_id: int, learner_ids: Sequence[int], *, admit: bool) -> int:
    """Gives the number for whom it holds."""
    if not (count := members.decide(connection, class_id, learner_ids, admit=admit)):
        raise ConflictError(gettext("Nothing has changed, because none of the ticked is waiting any more."))
    sittings.open_for_class(connection, catalog, class_id, learner_ids)
    return count


def enrol(connection: Connection, catalog: Catalog, class_: Class, placements: Sequence[Placement]) -> list[int]:
    """Gives the accounts that it made."""
    before = set(connection.scalars(members.ids_in(class_.id)))
    made = enrolment.enrol(connection, class_, placements)
    if newcomers := set(connection.scalars(members.ids_in(class_.id))) - before:
        sittings.open_for_class(connection, catalog, class_.id, list(newcomers))
    return made
