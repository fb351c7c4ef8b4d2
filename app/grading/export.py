"""What classes hold about one learner, for the export of their data."""

from sqlalchemy import Connection, Executable, or_, select

from app.classes.models import Class, Member
from app.grading.models import Assignment, Override, Sitting
from app.progress.export import Tables, as_record


def export(connection: Connection, learner_id: int | None) -> Tables:
    name = Class.name.label("class")
    assigned = select(name, Assignment.lesson).join_from(Class, Assignment)
    member = select(name, Member.name, Member.number, Member.email, Member.joined_at, Member.state).join_from(
        Class, Member
    )
    extensions = assigned.add_columns(Sitting.due_at, Sitting.extra_attempts).join(Sitting)
    extensions = extensions.where(or_(Sitting.due_at.is_not(None), Sitting.extra_attempts > 0))
    overrides = assigned.add_columns(Override.points, Override.reason, Override.by, Override.at).join(Override)
    queries: dict[str, Executable] = {
        "classes": member.where(Member.learner_id == learner_id),
        "extensions": extensions.where(Sitting.learner_id == learner_id),
        "overrides": overrides.where(Override.learner_id == learner_id),
    }
    return {table: list(map(as_record, connection.execute(query))) for table, query in queries.items()}
