"""Reads exercises in which comments mark the learner's lines, and a later cell holds the whole solution."""

import re
import textwrap

from app.authoring.importing import regions
from app.authoring.importing.blocks import Question
from app.authoring.importing.notebook import Cell, tidy
from app.authoring.importing.source import has_code, indent_of

_LEAD = r"\s*#\W*(?:to ?do\W+)?"
_CODE = r"(?:(?:your|the|my) )?(?:code|solution|answer)"
_START = re.compile(
    rf"{_LEAD}(?:{_CODE} (?:starts?|begins?)\b|(?:start|begin)(?: of)? (?:your )?code\b"
    r"|(?:(?:write|put|add|enter|insert|type) )?your (?:code|solution|answer) (?:goes )?(?:here|below)\b)",
    re.IGNORECASE,
)
_END = re.compile(rf"{_LEAD}(?:{_CODE} (?:ends?|stops?)\b|end(?: of)? (?:your )?code\b)", re.IGNORECASE)
_SOLUTION = re.compile(
    r"[#*_ ]*(?:@title +)?(?:(?:sample|model|possible|suggested|example) )?(?:solutions?|answer)"
    r"(?: +(?:to|for) .*| *[\d.]*[#*_ ]*(?:[:(.-].*)?)",
    re.IGNORECASE,
)
_SOLUTION_TAGS = frozenset({"solution", "answer"})
_FOLDED_TAGS = frozenset({"hide-input", "hide_input", "hide-cell", "remove-input", "remove-cell"})
_GAP = re.compile(r"^[^#\n]*(\.\.\.|___|= *None\b|= *(#.*)?$|\bpass\b|NotImplementedError|return None)", re.MULTILINE)
_TITLE = re.compile(r"(?:exercise|question|problem|task|practice)\b[ \d.]*(?:[:-] *(?P<title>.+))?", re.IGNORECASE)
_RULE = re.compile(r"\s*#[#=*\-\s]*")
_LIST_ITEM = re.compile(r"(\d+[.)]|[-*]) ")
_LONGEST_TITLE = 60


def is_exercise(cell: Cell) -> bool:
    return cell.kind == "code" and not is_solution(cell) and any(map(_START.match, cell.source.split("\n")))


def invites_answer(cell: Cell) -> bool:
    """Whether a cell without markers can be the exercise that the solution after it belongs to."""
    titled = _TITLE.match(cell.source.lstrip("#=-* "))
    return cell.kind == "code" and not is_solution(cell) and bool(titled or is_unfinished(cell.source))


def is_unfinished(source: str) -> bool:
    return not has_code(source) or bool(_GAP.search(source))


def is_solution(cell: Cell) -> bool:
    """Whether a code cell is a solution, or a text cell announces one."""
    first = next((line for line in cell.source.split("\n") if not _RULE.fullmatch(line) and line[:2] != "%%"), "")
    announced = first.startswith("#" if cell.kind == "code" else ("#", "**")) and _SOLUTION.fullmatch(first.rstrip())
    return bool((announced and not _START.match(first)) or cell.tags & _SOLUTION_TAGS)


def is_folded(cell: Cell) -> bool:
    return cell.kind == "code" and bool(cell.tags & _FOLDED_TAGS)


def points_below(cell: Cell) -> bool:
    """Whether the task offers the next cell's output as the goal, which makes that cell its solution."""
    return bool(re.search(r"#.*\b(output|result)\b.*\b(cell below|(next|following) cell)", cell.source, re.IGNORECASE))


def solution_in(cell: Cell) -> str:
    lines = cell.source.split("\n")
    if lines[0].startswith("#") and _SOLUTION.fullmatch(lines[0].rstrip()):
        del lines[0]
    return _unmarked(lines)


def question(cell: Cell, solution: str | None) -> Question:
    lines = cell.source.split("\n")
    lead = next((at for at, line in enumerate(lines) if has_code(line) or _START.match(line)), len(lines))
    comments, lines = lines[:lead], lines[lead:]
    if solution is not None:  # a solution often repeats the task's comments
        kept = solution.split("\n")
        while kept and (kept[0] in comments or not kept[0]):
            del kept[0]
        solution = "\n".join(kept)

    starts = [at for at, line in enumerate(lines) if _START.match(line)]
    ends = [at for at, line in enumerate(lines) if _END.match(line) and starts and at > starts[-1]]
    first, last = starts[0] if starts else 0, ends[0] if ends else len(lines)
    inside = lines[first:last]
    if solution is None and not is_unfinished("\n".join(inside)):
        solution, inside = _unmarked(lines), _emptied(inside)
    title, task = _task(comments)
    return Question(
        cell.number,
        starter=_starter(inside),
        solution=solution,
        head="\n".join(lines[:first]),
        tail="\n".join(lines[last + 1 :]),
        title=title,
        task=task,
    )


def _unmarked(lines: list[str]) -> str:
    return tidy("\n".join(line for line in lines if not (_START.match(line) or _END.match(line))))


def _emptied(lines: list[str]) -> list[str]:
    """Returns the lines without the answers that stand between the markers."""
    kept, inside = [], False
    for line in lines:
        if not inside or _END.match(line):
            kept.append(line)
        inside = bool(_START.match(line)) or (inside and not _END.match(line))
    return kept


def _starter(lines: list[str]) -> str:
    kept = []
    for at, line in enumerate(lines):
        if _START.match(line):
            following = next((other for other in lines[at + 1 :] if has_code(other) or _END.match(other)), "")
            kept += (
                [indent_of(line) + regions.PLACEHOLDER]
                if has_code(following)
                else regions.placeholder([indent_of(line) + "x"])
            )
        elif not _END.match(line):
            kept.append(line)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(kept)).rstrip()


def _task(comments: list[str]) -> tuple[str, str]:
    """Turns an exercise's leading comments into a title, and a task in Markdown."""
    lines = [re.sub(r"^\s*#+ ?|\s#+\s*$", "", line).rstrip() * (not _RULE.fullmatch(line)) for line in comments]
    lines = tidy("\n".join(lines)).split("\n")
    title = ""
    if found := _TITLE.fullmatch(lines[0].strip("=-* ")):
        title = found["title"] or found[0]
        title = title[0].upper() + title[1:]
        if len(title) > _LONGEST_TITLE:
            title, lines[0] = "", title
        else:
            del lines[0]
    written: list[str] = []
    for line in textwrap.dedent("\n".join(lines)).split("\n"):
        before = written[-1] if written else ""
        item, after_item = _LIST_ITEM.match(line.lstrip()), _LIST_ITEM.match(before.lstrip())
        # Markdown runs lines together, so one that starts something new needs an empty line above it.
        continues = (line[:1].islower() and not before.endswith((":", "."))) or (line[:1] == " " and not item)
        if before and line and not continues and not (item and (after_item or before[0] == " ")):
            written.append("")
        written.append(_escaped(line if before and written[-1] else line.lstrip()))
    return title, tidy("\n".join(written))


def _escaped(line: str) -> str:
    """Escapes a comment for Markdown, because its stars mean multiplication and its underscores belong to names."""
    parts = re.split(r"(`[^`]*`)", line)
    parts[::2] = (re.sub(r"\b(__\w+__)", r"`\1`", re.sub(r"(?<=\S)\*|\*(?=\S)", r"\\*", part)) for part in parts[::2])
    return "".join(parts)
