"""Splits a cell into what learners see and what nbgrader and otter keep from them: solutions, tests and seeds."""

import ast
import re
import textwrap

from app.authoring.importing.blocks import Question
from app.authoring.importing.delimiters import HIDDEN_TESTS, MARK_SCHEME, SOLUTION
from app.authoring.importing.notebook import tidy
from app.authoring.importing.source import has_code, indent_of, statements, without_comment

PLACEHOLDER = "# Your code here"

# otter's marks for a single line. In capitals, `# SOLUTION` counts whatever follows it.
_SOLUTION_LINE = re.compile(r"# ?(SOLUTION|(?i:SOLUTION( NO PROMPT)?)\s*$)")
_SEED_LINE = re.compile(r"# ?SEED\s*$", re.IGNORECASE)
_PROMPT_EDGE = re.compile(r"#\s*(?P<edge>BEGIN|END) PROMPT\W*$", re.IGNORECASE)
_NO_PROMPT = re.compile(r"SOLUTION NO PROMPT", re.IGNORECASE)
_TARGET = r"""[\w.]++(\[[\w'", :-]*\])*+"""
_ASSIGNMENT = re.compile(rf"\s*{_TARGET}(,\s*{_TARGET})*\s*=(?!=)")
_SEEDING = re.compile(r"seed|rng|random", re.IGNORECASE)


def has_solution(source: str) -> bool:
    """Whether the source has a solution mark. A line that ends in a lower-case `# solution` does not count."""
    lines = source.split("\n")
    marked_line = any("SOLUTION" in line and _SOLUTION_LINE.search(line) and has_code(line) for line in lines)
    return marked_line or bool(SOLUTION.inside(lines))


def question(cell: int, source: str) -> Question:
    lines = source.split("\n")
    inside = SOLUTION.inside(lines)
    starter: list[str] = []
    solution: list[str] = []
    seeds: list[str] = []
    region: list[str] = []
    head: int | None = None
    in_prompt = False
    for at, line in enumerate(lines):
        edge, marked = _PROMPT_EDGE.search(line), _SOLUTION_LINE.search(line)
        if head is None and (at in inside or edge or marked):
            head = len(starter)
        shown: list[str] = []
        if edge and ('"""' in line or "'''" in line):  # a prompt is a string that only the starter has, unquoted
            in_prompt, solved = edge["edge"].upper() == "BEGIN", []
        elif at in inside:
            solved = SOLUTION.code_on(line)
        elif _SEED_LINE.search(line) and (seed := _with_public_seed(line)):
            seeds.append(seed.strip())
            solved = []
        elif edge or marked or _SEED_LINE.search(line):
            solved = [without_comment(line)] if has_code(line) else []
            shown = [_blanked(line)] if marked and has_code(line) and not _NO_PROMPT.search(line) else []
        else:
            shown = solved = [line]
        starter += shown
        solution += [] if in_prompt else solved
        if at in inside:
            region.append(line)
            if at + 1 not in inside:
                starter += [] if _NO_PROMPT.search(region[0]) else placeholder(region)
                region = []
    top, rest = "\n".join(starter[: head or 0]), "\n".join(starter[head or 0 :])
    return Question(cell, rest.rstrip(), tidy("\n".join(solution)), head=top, setup="\n".join(seeds))


def without_line_marks(source: str) -> str:
    """Removes the single lines that otter removes from a cell that holds no solution, and replaces any seed."""
    kept: list[str] = []
    for line in source.split("\n"):
        if _SEED_LINE.search(line):
            kept += filter(None, [_with_public_seed(line)])
        elif not (_PROMPT_EDGE.search(line) or re.search("# ?SOLUTION", line)):
            kept.append(line)
    return tidy("\n".join(kept))


def _with_public_seed(line: str) -> str:
    """Returns the line with another seed, since learners can read `setup`. A line that sets no seed gives ""."""
    body = statements(line.strip())
    if len(body) != 1 or not _SEEDING.search(without_comment(line)):
        return ""
    constants = [node for node in ast.walk(body[0]) if isinstance(node, ast.Constant)]
    for constant in constants:
        constant.value = 1 if constant.value == 0 else 0
    return indent_of(line) + ast.unparse(body[0])


def placeholder(region: list[str]) -> list[str]:
    indent = next((indent_of(line) for line in region if has_code(line)), indent_of(region[0]))
    return [f"{indent}...  {PLACEHOLDER}" if indent else PLACEHOLDER]


def _blanked(line: str) -> str:
    target = _ASSIGNMENT.match(line)
    return f"{target[0]} ..." if target else f"{indent_of(line)}..."


def hidden_tests(source: str) -> tuple[str, str]:
    """Returns what learners see of a cell, and the cell's hidden tests."""
    shown, hidden = HIDDEN_TESTS.split(source)
    code = (kept for line in hidden.split("\n") for kept in HIDDEN_TESTS.code_on(line))
    return shown, tidy(textwrap.dedent("\n".join(code)))


def written_answer(markdown: str) -> tuple[str, str]:
    """Returns what learners see of a text, and the text's answer, hidden tests and mark scheme."""
    hidden = []
    for marks in (SOLUTION, HIDDEN_TESTS, MARK_SCHEME):
        markdown, region = marks.split(markdown)
        hidden.append(region)
    return markdown, "\n".join(filter(None, hidden))
