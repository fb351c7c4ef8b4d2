"""Turns IPython's additions into plain Python, where there is a way."""

import ast
import re

from app.authoring.importing.notebook import tidy
from app.authoring.importing.report import Report, Topic
from app.authoring.importing.source import indent_of

_AROUND_PYTHON = ("time", "timeit", "capture", "prun", "expect", "python", "python3")
_SETTINGS = ("matplotlib", "config", "load_ext", "reload_ext", "autoreload", "xmode", "precision")
_CELL_MAGIC = re.compile(r"(?:\s*#.*\n)*\s*%%(?P<name>\w+)(?P<rest>.*)\n?")
_LINE_MAGIC = re.compile(r"\s*(?P<target>[\w, ]+=\s*)?(?:%+ ?(?P<name>[a-zA-Z]\w*)(?P<rest>.*)|!(?!=).*)")
_HELP = re.compile(r"\s*(\?+[\w.*]+|[\w.*]+\?+)\s*")
_TIMER_OPTIONS = re.compile(r"^(\s+-[nrp] ?\d+|\s+-[oqtc]\b)*\s*")
_DISPLAY_IMPORT = re.compile(r"^from IPython(\.core)?\.display import display *(\n|$)", re.MULTILINE)
_MOST_MAGICS = 200


def other_language(source: str) -> str | None:
    """Returns the name of the cell magic, such as `bash`, that hands the whole cell to another language."""
    found = _CELL_MAGIC.match(source)
    return found["name"] if found and found["name"] not in (*_AROUND_PYTHON, "writefile", "file") else None


def plain_python(source: str, cell: int, report: Report) -> str:
    if other_language(source):
        return source
    if found := _CELL_MAGIC.match(source):
        body = source[found.end() :]
        if found["name"] not in _AROUND_PYTHON:
            report.note(cell, Topic.MAGIC, f"`%%{found['name']}` is replaced by Python that writes the file.")
            return _writing(found["rest"].split() or ["file"], body)
        report.note(cell, Topic.MAGIC, f"`%%{found['name']}` is removed, and the code under it is kept.")
        source = source[: source.rindex("%%", 0, found.start("name"))] + body

    # Only a line that the parser stumbles on can be a magic, which spares strings and wrapped `%` operators.
    lines = _DISPLAY_IMPORT.sub("", source).split("\n")
    for _ in range(_MOST_MAGICS):
        index = _first_error(lines)
        if index is None or (replacement := _replacement(lines[index], cell, report)) is None:
            break
        lines[index : index + 1] = replacement
    return tidy("\n".join(lines))


def _first_error(lines: list[str]) -> int | None:
    try:
        ast.parse("\n".join(lines), "<lesson>")
    except SyntaxError as error:
        return min(error.lineno or 1, len(lines)) - 1
    except (ValueError, RecursionError, MemoryError):
        pass
    return None


def _replacement(line: str, cell: int, report: Report) -> list[str] | None:
    if "\xa0" in line:  # code pasted from a web page brings these along, and Python refuses them
        report.note(cell, Topic.REVIEW, "no-break spaces in the code are replaced by ordinary ones.")
        return [line.replace("\xa0", " ")]
    indent = indent_of(line)
    disabled = [f"{indent}{'pass  ' if indent else ''}# {line.strip()}"]
    if _HELP.fullmatch(line):
        report.note(cell, Topic.MAGIC, "help with `?` is commented out. Python has `help()`.")
        return disabled
    if not (found := _LINE_MAGIC.fullmatch(line)):
        return None
    name = found["name"]
    if name in ("time", "timeit") and found["rest"].strip():
        report.note(cell, Topic.MAGIC, f"`%{name}` is removed, so its statement runs once, untimed.")
        return [indent + (found["target"] or "") + _TIMER_OPTIONS.sub("", found["rest"])]
    if name in _SETTINGS:
        report.note(cell, Topic.MAGIC, f"`%{name}` is removed, as Rung does not need it.")
        return disabled if indent else []
    if name in (None, "run", "load", "pip", "conda"):
        what = f"`%{name}`" if name else "a `!` command"
        report.note(cell, Topic.SCRIPT, f"{what} is commented out, as a run cannot start other programs.")
    else:
        report.note(cell, Topic.MAGIC, f"`%{name}` is commented out, as it works only in IPython.")
    return disabled


def _writing(arguments: list[str], body: str) -> str:
    mode = "a" if "-a" in arguments else "w"
    text = body.replace("\\", "\\\\").replace('"""', r"\"\"\"")
    path = arguments[-1].strip("\"'")
    return f'with open({path!r}, "{mode}") as file:\n    file.write("""\\\n{text}\n""")'
