"""The JSON Schema of lesson files, and the reference tables that are made from it."""

import json
from collections.abc import Iterator
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue, models_json_schema
from pydantic_core import core_schema

from app.catalog.models import CourseFile, LessonFile
from app.checking.spec import Spec
from app.kinds import KINDS
from app.kinds.base import Step

Schema = dict[str, Any]


class _EditorSchemaGenerator(GenerateJsonSchema):
    """Describes files as an editor's YAML parser sees them, and with the short forms that we accept."""

    def str_schema(self, schema: core_schema.StringSchema) -> JsonSchemaValue:
        described = super().str_schema(schema)
        if "pattern" in described:  # \w is ASCII only in editors
            described["pattern"] = r"^[^\s/]+$"
        return {**described, "type": ["string", "number", "boolean"]}  # we keep 1.10 and True as text

    def function_before_schema(self, schema: core_schema.BeforeValidatorFunctionSchema) -> JsonSchemaValue:
        """Allows bare text too, because each "before" validator lets it stand for a list or an option."""
        return {"anyOf": [super().function_before_schema(schema), {"type": ["string", "number", "boolean"]}]}

    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def schema() -> Schema:
    models: list[type[Spec]] = [LessonFile, CourseFile, *KINDS.values()]
    _, whole = models_json_schema([(model, "validation") for model in models], schema_generator=_EditorSchemaGenerator)
    definitions = whole["$defs"]
    for name, model in KINDS.items():
        definitions[model.__name__]["properties"]["kind"] = {"const": name, "description": model.__doc__}
    lesson = definitions.pop("LessonFile")
    lesson["properties"]["steps"]["items"] = {
        "type": "object",
        "required": ["id", "kind"],
        "properties": {"id": {}, "kind": {"enum": list(KINDS)}},
        "allOf": [
            {
                "if": {"required": ["kind"], "properties": {"kind": {"const": name}}},
                "then": {"$ref": f"#/$defs/{model.__name__}"},
            }
            for name, model in KINDS.items()
        ],
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **lesson,
        "title": "Rung lesson",
        "$defs": definitions,
    }


def schema_text() -> str:
    return json.dumps(schema(), indent=2) + "\n"


def reference() -> str:
    """Returns the reference tables of docs/lesson-format.md, as Markdown."""
    whole = schema()
    definitions = whole["$defs"]
    shared = set(Step.model_fields)
    code = definitions["CodeStep"]
    sections = [
        ("`course.yaml`", definitions["CourseFile"], set()),
        ("A lesson", whole, set()),
        ("Every step", {**code, "description": ""}, code["properties"].keys() - shared | {"kind"}),
        *((f"`kind: {name}`", definitions[model.__name__], shared) for name, model in KINDS.items()),
        *(
            (f"An item of `{key}`", definitions[name], set())
            for key, name in (("cases", "Case"), ("mistakes", "Mistake"), ("options", "Option"))
        ),
        *(
            (f"`{key}`", definitions[name], set())
            for key, name in (("match", "Match"), ("limits", "StepLimits"), ("figure", "Figure"))
        ),
    ]
    return "\n\n".join(part for section in sections for part in _section(*section)) + "\n"


def _section(title: str, model: Schema, left_out: set[str]) -> Iterator[str]:
    yield f"### {title}"
    if model.get("description"):
        yield model["description"]
    rows = []
    for key, field in model["properties"].items():
        if key not in left_out:
            default = "required" if key in model.get("required", ()) else _default(field)
            meaning = " ".join(field["description"].split())
            rows.append(f"| `{key}` | {default} | {meaning}{_choices(field)} |")
    if rows:
        yield "\n".join(["| Key | Default | Meaning |", "|---|---|---|", *rows])


def _default(field: Schema) -> str:
    value = field.get("default")
    return "" if value in (None, "", []) or isinstance(value, dict) else f"`{json.dumps(value).strip(chr(34))}`"


def _choices(field: Schema) -> str:
    if "enum" in field:
        return f" One of {', '.join(f'`{choice}`' for choice in field['enum'])}."
    return "".join(map(_choices, [*field.get("anyOf", ()), *filter(None, [field.get("items")])]))
