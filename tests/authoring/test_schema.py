import json

import jsonschema
import pytest
import yaml
from click.testing import CliRunner

from app.cli import main
from app.settings import paths


@pytest.fixture(scope="module")
def validator():
    schema = json.loads(CliRunner().invoke(main, ["schema"]).output)
    jsonschema.Draft202012Validator.check_schema(schema)
    return jsonschema.Draft202012Validator(schema)


def test_every_shipped_lesson_fits_the_schema_as_an_editor_reads_it(validator):
    lessons = [*paths.LESSONS.glob("*/[0-9]*.yaml"), paths.PACKAGE.parent / "tests/browser/tour/1-kinds.yaml"]
    assert len(lessons) > 30
    assert [
        (path.name, error.message)
        for path in lessons
        for error in validator.iter_errors(yaml.safe_load(path.read_text()))
    ] == []


@pytest.mark.parametrize(
    "step",
    [{"kind": "read", "hnits": []}, {"kind": "quiz"}, {"kind": "choice"}, {"kind": "code", "cases": [{"expcted": 1}]}],
)
def test_a_slip_does_not_fit(validator, step):
    assert not validator.is_valid({"title": "T", "steps": [{"id": "s", **step}]})
