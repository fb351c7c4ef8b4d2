"""The ways into a class, each of which also gives the newcomer their sittings."""

from collections.abc import Sequence

from sqlalchemy import Connection, delete, select, update

from app.accounts import links
from app.catalog.catalog import Catalog
from app.classes import enrolment, members, roster_accounts
from app.classes.enrolment import Placement
from app.classes.models import Class
from app.grading import archiving, marks, plans, sittings
from app.grading.models import Assignment, Override, Sitting
from app.text.messages import gettext
from app.text.refusals import ConflictError


def join(connection: Connection, catalog: Catalog, class_id: int, learner_id: int, name: str) -> None:
    assigned = plans.of_class(connection, catalog, class_id)
    guarded = any(plan.is_guarded and plan.timing.has_opened for plan in assigned)
    members.join(connection, class_id, learner_id, name, guarded_lesson_has_opened=guarded)
    sittings.bring_up_to_date(connection, assigned, [learner_id])


def decide(connection: Connection, catalog: Catalog, class_id: int, learner_ids: Sequence[int], *, admit: bool) -> None:
    members.decide(connection, class_id, learner_ids, admit=admit)
    sittings.open_for_class(connection, catalog, class_id, learner_ids)


def enrol(connection: Connection, catalog: Catalog, class_: Class, placements: Sequence[Placement]) -> list[int]:
    """Gives the accounts that it made."""
    before = set(connection.scalars(members.ids_in(class_.id)))
    made = enrolment.enrol(connection, class_, placements)
    if newcomers := set(connection.scalars(members.ids_in(class_.id))) - before:
        sittings.open_for_class(connection, catalog, class_.id, list(newcomers))
    return made


def require_link_admits(connection: Connection, learner_id: int) -> None:
    """A first link is a way into a class, and archiving closes it. A link for a forgotten password still works."""
    classes = roster_accounts.classes_of(connection, learner_id)
    if classes and all(one.archived for one in classes) and roster_accounts.has_free_seats(connection, learner_id):
        raise ConflictError(
            gettext(
                "%(name)s is archived, so this link no longer admits anybody. Ask your teacher.", name=classes[-1].name
            )
        )


def take_seats(connection: Connection, catalog: Catalog, token: str, learner_id: int) -> int:
    """A student who has an account takes the place of the one that a roster made for them. Gives one of its classes.

    An archived class keeps the account that it has.
    """
    stand_in = links.spend(connection, token).id
    require_link_admits(connection, stand_in)
    class_ids = [class_.id for class_ in roster_accounts.classes_of(connection, stand_in) if not class_.archived]
    for class_id in class_ids:
        archiving.lock_for_change(connection, class_id)
    roster_accounts.take_seats(connection, stand_in, learner_id, class_ids)
    for class_id in class_ids:
        sittings.open_for_class(connection, catalog, class_id, [learner_id])

    assigned = select(Assignment.id).where(Assignment.class_id.in_(class_ids))
    given = Sitting.learner_id == stand_in, Sitting.assignment_id.in_(assigned)
    for row in connection.execute(select(Sitting).where(*given)).all():
        own = Sitting.learner_id == learner_id, Sitting.assignment_id == row.assignment_id
        not_extended = Sitting.due_at.is_(None), Sitting.extra_attempts == 0
        extension = {"due_at": row.due_at, "extra_attempts": row.extra_attempts}
        connection.execute(update(Sitting).where(*own, *not_extended).values(extension))
    connection.execute(delete(Sitting).where(*given))
    overridden = Override.learner_id == stand_in, Override.assignment_id.in_(assigned)
    connection.execute(update(Override).where(*overridden).values(learner_id=learner_id))
    marks.note_change(connection, Sitting.learner_id == learner_id, Sitting.assignment_id.in_(assigned))
    roster_accounts.drop_if_in_no_class(connection, stand_in)
    return max(class_ids)
