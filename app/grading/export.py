"""What classes hold about one learner, for the export of their data."""

from sqlalchemy import Connection, select

from app.classes.models import Assignment, Class, Extension, Member, Override
from app.progress.transfer import Tables, as_json


def export(connection: Connection, learner_id: int | None) -> Tables:
    name = Class.name.label("class")
    assigned = select(name, Assignment.lesson).join_from(Class, Assignment)
    member = select(name, Member.name, Member.number, Member.email, Member.joined_at, Member.state).join_from(
        Class, Member
    )
    extensions = assigned.add_columns(Extension.due_at, Extension.extra_attempts).join(Extension)
    overrides = assigned.add_columns(Override.points, Override.reason, Override.by, Override.at).join(Override)
    return as_json(
        connection,
        {
            "classes": member.where(Member.learner_id == learner_id),
            "extensions": extensions.where(Extension.learner_id == learner_id),
            "overrides": overrides.where(Override.learner_id == learner_id),
        },
    )
