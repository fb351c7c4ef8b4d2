"""The `rung regrade` command, which checks stored attempts again."""

import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from app.cli.common import FOLDER, data_option, load_settings

if TYPE_CHECKING:
    from app.catalog.catalog import Catalog
    from app.catalog.models import Lesson
    from app.grading.regrader import Regrader
    from app.kinds.base import Step
    from app.settings import Settings
    from sandbox.client import RunnerClient


@click.command()
@click.argument("name", metavar="COURSE/LESSON[/STEP]")
@click.option("--lessons", type=FOLDER, help="The folder of courses.  [default: the one last served with this data]")
@data_option
@click.option("--only-raise", is_flag=True, help="Leave attempts that would score less as they are.")
@click.option("--dry-run", is_flag=True, help="Show whose grade would change, and change nothing.")
@click.option("--yes", is_flag=True, help="Apply the new verdicts without asking.")
def regrade(name: str, lessons: Path | None, data: Path | None, only_raise: bool, dry_run: bool, yes: bool) -> None:
    """Check everybody's stored attempts again, after a lesson is mended. Archived classes keep their grades.

    It shows whose grade would change before it asks. The former verdicts are kept, and a live server goes first.
    """
    from app.catalog.catalog import Catalog
    from app.checking.oracle import AuthorsResults
    from app.checking.store import DatabaseStore
    from app.cli.databases import opened, with_served_lessons
    from app.grading import regrade, regrade_report, sittings
    from app.grading.models import Assignment
    from app.grading.regrader import Regrader
    from app.server import server_file

    if not (dry_run or yes or sys.stdin.isatty()):
        raise click.UsageError("There is no terminal to ask at. Pass --dry-run or --yes.")
    settings = with_served_lessons(load_settings(lessons=lessons, data=data))
    server = server_file.read(settings.data)
    catalog = Catalog(settings.lessons)
    lesson, steps = _find(catalog, name)
    click.echo(f"Checking against {lesson.path}", err=True)
    with opened(settings) as database:
        sittings.current_plans(database, catalog, Assignment.lesson.in_(lesson.names))  # so that all their work is in
        with database.write() as connection:
            regrade_id = regrade.start(connection, catalog, lesson, steps)
        try:
            with _runner(settings, server.runner if server else None) as runner:
                known = AuthorsResults(DatabaseStore(database))
                _regrade_all(Regrader(database, settings, runner, known, regrade_id, lesson))
            with database.read() as connection:
                for line in regrade_report.lines(connection, catalog, regrade_id, lesson, only_raise=only_raise):
                    click.echo(line)
            if dry_run or not (yes or click.confirm("Apply the new verdicts?")):
                click.echo("Nothing has changed.")
                return
            lesson = regrade.require_sound(catalog, _find(catalog, name)[0])
            with database.write() as connection:
                regrade.apply(connection, regrade_id, lesson, only_raise=only_raise)
            click.echo("The new verdicts count. The former ones are kept.")
        finally:
            with database.write() as connection:
                regrade.discard(connection, regrade_id)


def _find(catalog: "Catalog", name: str) -> tuple["Lesson", list["Step"]]:
    from difflib import get_close_matches

    from app.catalog.loader import number_and_id

    course_id, lesson_id, step_id = [*name.strip("/").split("/", 2), "", ""][:3]
    if not (found := catalog.lesson(course_id, lesson_id)):
        problems = [problem for problem in catalog.problems() if not problem.warning]
        if problems:
            click.echo("\n".join(map(str, problems)), err=True)
        if any(number_and_id(problem.file)[1] == lesson_id for problem in problems):
            raise click.ClickException("The lesson cannot be regraded until its file is mended.")
        names = [lesson.name for course in catalog.courses() for lesson in course.ordered]
        hint = next((f"Did you mean {near}?" for near in get_close_matches(name, names, 1)), "Is --lessons right?")
        raise click.UsageError(f"There is no lesson {course_id}/{lesson_id}. {hint}")
    lesson = found[1]
    if step_id and step_id not in lesson.steps:
        raise click.UsageError(f'{lesson.name} has no step "{step_id}". It has: {", ".join(lesson.steps)}.')
    return lesson, [lesson.steps[step_id]] if step_id else list(lesson.steps.values())


@contextlib.contextmanager
def _runner(settings: "Settings", live: tuple[str, str] | None) -> Iterator["RunnerClient"]:
    """Connects to the server's runner, whose queue puts a regrade behind live checks, or else starts a runner."""
    from sandbox.client import RunnerClient
    from sandbox.launch import LocalRunner

    live = (settings.runner_url, settings.runner_token) if settings.runner_url else live
    if live:
        with contextlib.closing(RunnerClient(*live, settings.runner_ca)) as client:
            yield client
    else:
        with LocalRunner(settings.runner_config()) as runner:
            yield runner.client


def _regrade_all(regrader: "Regrader") -> None:
    from rich.console import Console
    from rich.progress import Progress

    from app.authoring.check import retry_if_busy
    from app.checking.verdict import BrokenStepError
    from app.grading.regrade import tally

    with regrader.database.read() as connection:
        total = tally(connection, regrader.regrade_id).total
    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task(f"Checking {total:,} attempts", total=total)
        try:
            while count := retry_if_busy(regrader.advance):
                bar.advance(task, count)
        except BrokenStepError as error:
            raise click.ClickException(f"A step is still broken: {error}. `rung check` tells more.") from None
