"""Commands for those who write lessons."""

import json
import shlex
import sys
from pathlib import Path
from typing import TextIO

import click

from app.cli.common import FOLDER, bind_option, load_settings, plain_errors, throwaway_data


@click.command()
@click.argument("path", type=click.Path(exists=True, path_type=Path), required=False, metavar="[DIR]")
@click.option("--json", "as_json", is_flag=True, help="Print the problems as JSON.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
def check(path: Path | None, as_json: bool, strict: bool) -> None:
    """Test lessons in the sandbox.

    DIR holds courses, or is one course or one lesson file. By default it is the shipped courses.
    """
    from rich.console import Console
    from rich.progress import Progress

    from app.authoring.check import check_lessons, started_runners
    from app.catalog.catalog import Catalog

    only = path if path and path.is_file() else None
    with plain_errors(), throwaway_data() as data:
        settings = load_settings(lessons=only.parent if only else path, data=data)
        catalog = Catalog(settings.lessons)
        problems = [problem for problem in catalog.problems() if only in (None, problem.file)]
        lessons = [lesson for course in catalog.courses() for lesson in course.ordered if only in (None, lesson.path)]
        if not lessons and not problems:
            raise click.ClickException(
                f"There are no lessons in {only or settings.lessons}. Start one with `rung new`."
            )
        steps = sum(len(lesson.steps) for lesson in lessons)
        if lessons:
            bar = Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())
            with bar:
                task = bar.add_task("Checking", total=steps)
                with started_runners(settings) as runners:
                    problems += check_lessons(lessons, catalog, settings, runners, lambda: bar.advance(task))

    warnings = sum(problem.warning for problem in problems)
    errors = len(problems) - warnings
    if as_json:
        listed = [{**vars(problem), "file": str(problem.file)} for problem in sorted(problems)]
        click.echo(json.dumps({"lessons": len(lessons), "steps": steps, "problems": listed}, indent=2))
    else:
        for problem in sorted(problems):
            click.echo(str(problem))
        click.echo(f"Lessons: {len(lessons)}. Steps: {steps}. Errors: {errors}. Warnings: {warnings}.")
        if unread := {problem.file for problem in problems} - {lesson.path for lesson in lessons}:
            click.echo(f"Files that did not load, and so were not run: {len(unread)}. Mend them and check again.")
    sys.exit(1 if errors or (strict and warnings) else 0)


@click.command()
@click.argument("course", type=click.Path(file_okay=False, path_type=Path), metavar="COURSE_DIR")
@click.argument("title", required=False)
def new(course: Path, title: str | None) -> None:
    """Start a lesson that already passes, and its course if that is new."""
    from app.authoring.new import start_lesson

    with plain_errors():
        written = start_lesson(course, title or "First steps")
    for path in written:
        click.echo(f"Wrote {path}")
    click.echo(f"Edit it while you watch: rung preview {shlex.quote(str(course))}")


@click.command()
@click.argument("file", type=click.File("w", encoding="utf-8"), default="-")
def schema(file: TextIO) -> None:
    """Write the JSON Schema of lesson files, with which editors complete and check them."""
    from app.authoring.schema import schema_text

    file.write(schema_text())


@click.command()
@click.argument("folder", type=FOLDER, default=".", metavar="[DIR]")
@bind_option
def preview(folder: Path, bind: str | None) -> None:
    """Try your lessons in the browser as you write them.

    Pages reload when you save, and show problems, hidden cases and the solution's results. Progress is thrown away.
    """
    from app.server.supervisor import supervise

    with plain_errors(), throwaway_data() as data:
        settings = load_settings(lessons=folder, data=data, bind=bind, guests=True)
        # A preview never uses a real database or secret key, even if the environment names them.
        supervise(settings.model_copy(update={"database_url": None, "secret_key": None}), preview=True)
