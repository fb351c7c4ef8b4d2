"""The reference parts of the docs agree with the code."""

import re

import pytest

from app.authoring.schema import reference
from app.cli import main
from app.settings import Settings, paths

ROOT = paths.PACKAGE.parent


def doc(name):
    return (ROOT / "docs" / name).read_text()


def test_the_lesson_reference_is_current():
    assert doc("lesson-format.md").endswith(reference()), "run scripts/update-docs"


def test_every_setting_is_documented_and_no_other():
    documented = set(re.findall(r"^\| `RUNG_(\w+)`", doc("operating.md"), re.MULTILINE))
    assert documented == {name.upper() for name in Settings.model_fields}


def test_every_command_is_in_the_readme():
    assert [name for name in main.commands if f"`rung {name}" not in (ROOT / "README.md").read_text()] == []


def test_every_api_route_is_documented(site):
    rules = (rule.rule for rule in site.app.url_map.iter_rules() if rule.rule.startswith("/api/"))
    names = (re.sub("<int[^>]*>", "N", rule.replace("/api/steps/<course>/<lesson>/<step>", "S")) for rule in rules)
    assert [name for name in names if f" {name}`" not in doc("api.md")] == []


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda path: path.name)
def test_links_between_pages_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", page.read_text())
    assert [link for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", prose) if not (page.parent / link).exists()] == []
