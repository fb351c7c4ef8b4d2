"""What the templates of classes may call."""

from app.classes import clock, members
from app.classes.members import Student
from app.classes.models import Class
from app.kinds.base import answer_text
from app.teaching.addresses import blueprint
from app.web.services import services

blueprint.add_app_template_filter(clock.shown, "local")
blueprint.add_app_template_filter(clock.as_typed)
blueprint.add_app_template_filter(answer_text)


@blueprint.app_template_filter()
def points(value: float) -> str:
    return f"{round(value, 2):.10g}"


@blueprint.app_template_global()
def waiting_in(class_: Class) -> list[Student]:
    with services().database.read() as connection:
        return members.waiting(connection, class_.id)
