"""Gathers blocks into steps, with titles and ids from the headings."""

import itertools
import re
import unicodedata
from collections.abc import Callable, Container
from typing import Any

from app.authoring.importing import markdown, parts
from app.authoring.importing.assets import Assets
from app.authoring.importing.blocks import Block, Code, HiddenText, Question, Text, sources
from app.authoring.importing.cases import TestDefinitions
from app.authoring.importing.dependencies import Failure, StepDraft
from app.authoring.importing.examples import ImportContext, make_example
from app.authoring.importing.exercises import Exercise
from app.authoring.importing.regions import PLACEHOLDER
from app.authoring.importing.report import ExerciseOutcome, Topic
from app.authoring.importing.source import fenced, names
from app.authoring.importing.writer import BLOCK_KEYS

_LONGEST_ID = 40
_LABEL = re.compile(r"^[*_]*(?:<b>)?((?:Question|Exercise|Problem|Task|Part) [\w.]*\w)", re.MULTILINE)
_POINTS = re.compile(r" *[(\[][\d.]+ (points?|pts?|marks?)[)\]]", re.IGNORECASE)


def slug(text: str) -> str:
    # Python's `\w` takes in signs such as ² and ❶, and the pattern for ids does not. Most have a plain form.
    text = "".join(" " if unicodedata.category(sign) == "No" else sign for sign in unicodedata.normalize("NFKC", text))
    words = re.findall(r"[^\W_]+", re.sub(r"^[\d.\s]+(?=\D)|['\u2019]", "", text.lower()))
    lengths = itertools.accumulate(len(word) + 1 for word in words)
    return "-".join(word for word, length in zip(words, lengths, strict=True) if length <= _LONGEST_ID)


def unused(name: str, taken: Container[str]) -> str:
    choices = itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))
    return next(choice for choice in choices if choice not in taken)


def with_files(blocks: list[Block], assets: Assets) -> list[Block]:
    """Collects the files that the code names. Where one has to move, the code follows."""
    for block in blocks:
        for source in sources(block):
            assets.collect(source, block.cell)
    moved = assets.with_new_paths
    for block in blocks:
        if isinstance(block, Question):
            block.rewrite(lambda source, _: moved(source))
    return [Code(block.cell, moved(block.source)) if isinstance(block, Code) else block for block in blocks]


class StepBuilder:
    def __init__(self, blocks: list[Block], context: ImportContext, adapt_markdown: Callable[[int, str], str]) -> None:
        """`adapt_markdown` takes a cell's number and Markdown from that cell, and returns Markdown for a lesson."""
        self._blocks, self._context, self._adapt_markdown = blocks, context, adapt_markdown
        self._definitions = TestDefinitions(any("from nose" in source for block in blocks for source in sources(block)))
        self.title = ""
        self._drafts: list[StepDraft] = []
        self._heading = ""
        self._unused_heading = ""
        """This is the latest heading, for as long as no step has it as its title."""
        self._texts: list[str] = []
        self._comments: list[str] = []

    def steps(self) -> list[tuple[dict[str, Any], str]]:
        """Returns each step's keys, with a comment for the author."""
        for index, block in enumerate(self._blocks):
            if isinstance(block, Text):
                self._text(block)
            elif isinstance(block, HiddenText):
                self._hidden_text(block)
            elif isinstance(block, Question):
                self._question(block, self._blocks[index + 1 :])
            elif block.source:
                self._code(block)
        if self._texts or self._unused_heading or (self.title and not self._drafts):
            self._add(self._draft(0))
        self._recheck()
        return [(_finished(draft), draft.comment.strip()) for draft in self._drafts]

    def _hidden_text(self, block: HiddenText) -> None:
        """Keeps a hidden text as a comment. An answer ends its question, so it also ends the current step."""
        self._comments.append(f"Cell {block.cell}, which learners do not see:\n{block.text}")
        if self._texts:
            self._add(self._draft(block.cell, self._label()))
        elif self._drafts:
            self._drafts[-1].comment = f"{self._drafts[-1].comment}\n\n{self._comments.pop()}"

    def _label(self) -> str:
        """Finds a label such as "Question 2", with which questions often open in place of a heading."""
        labels = [] if self._unused_heading else _LABEL.findall("\n".join(self._texts))
        return str(labels[-1]) if labels else ""

    def _text(self, block: Text) -> None:
        for level, heading, text in markdown.sections(self._adapt_markdown(block.cell, block.markdown)):
            if level == 1 and not self.title and not self._heading:
                self.title = heading
            elif heading:
                if self._texts:
                    self._add(self._draft(block.cell))
                if self._unused_heading:
                    self._texts.append(f"## {heading}")
                self._heading, self._unused_heading = heading, self._unused_heading or heading
            if text.strip("-*_ \n"):
                self._texts.append(text)

    def _draft(self, cell: int, title: str = "", name: str = "") -> StepDraft:
        title = (
            title
            or self._unused_heading
            or self._heading
            or ("Example" if self._drafts and not self.title else "Introduction")
        )
        titles = {draft.keys["title"] for draft in self._drafts}
        topic = _POINTS.sub("", title) or title
        id = unused(slug(name) or slug(topic) or "step", {draft.keys["id"] for draft in self._drafts})
        numbered = itertools.chain([title], (f"{topic} ({number})" for number in itertools.count(2)))
        keys = {"id": id, "kind": "read", "title": next(choice for choice in numbered if choice not in titles)}
        above = [f"## {self._unused_heading}"] if self._unused_heading and self._unused_heading != title else []
        if text := "\n\n".join(above + self._texts):
            keys["text"] = text
        return StepDraft(cell, keys)

    def _add(self, draft: StepDraft) -> None:
        draft.comment = "\n\n".join(filter(None, [*self._comments, draft.comment.strip()]))
        self._drafts.append(draft)
        self._unused_heading, self._texts, self._comments = "", [], []

    def _code(self, block: Code) -> None:
        self._definitions.forget(names(block.source).binds)
        draft = self._draft(block.cell)
        if make_example(draft, block.source, self._context):
            self._add(draft)
        else:
            self._texts.append(fenced(block.source))

    def _question(self, question: Question, rest: list[Block]) -> None:
        draft = self._draft(question.cell, question.title or self._label(), question.name)
        if question.task:
            draft.keys["task"] = self._adapt_markdown(question.cell, question.task)
        failure = Exercise(draft, question, self._context, self._definitions, rest).make()
        if draft.keys["kind"] == "code":
            if question.points is not None and question.points != 1:
                draft.keys["points"] = min(question.points, 1e6)
            if failure:
                advice = "Later steps need it, so it stays a code step. Add `inspect` or `after` before you publish"
                self._context.report.note(question.cell, failure.topic, f"{failure.reason}. {advice}.")
                draft.comment += f"\nTODO: {failure.reason}. {advice}."
        elif failure:
            self._leave_unchecked(draft, question, failure)
        obstacle = failure.topic if failure else None
        outcome = ExerciseOutcome(
            question.cell, draft.keys["id"], question.solution is not None, question.by_hand, obstacle
        )
        self._context.report.exercises.append(outcome)
        self._add(draft)

    def _leave_unchecked(self, draft: StepDraft, question: Question, failure: Failure) -> None:
        """Makes a step without a check. The learner still gets the task, and an editor if the starter runs."""
        dependencies, trial = self._context.dependencies, self._context.trial
        starter = parts.whole(question).starter or PLACEHOLDER
        keys = draft.keys | {"kind": "example", "code": starter}
        chain = trial.chain_for(f"{starter}\n{question.solution or ''}")
        if failure.topic is not Topic.BY_HAND:
            dependencies.mark_unavailable(question.solution or starter, question.cell, failure)
        if trial.run(keys, chain).finished:
            division = parts.divide(question)
            draft.keys, draft.later = keys, names(division.given).later
            dependencies.add(draft, chain, set(names(division.given).binds) - set(names(division.solution).binds))
        else:
            draft.keys["task"] = f"{draft.keys.get('task', '')}\n\n{fenced(starter)}".lstrip()
        self._context.report.note(question.cell, failure.topic, f"{failure.reason}. The step is left without a check.")
        kept = [f"Not checked: {failure.reason}."]
        kept += [f"The notebook's solution:\n{question.solution}"] if question.solution else []
        kept += [f"The test in cell {test.cell}:\n{test.source}" for test in question.tests]
        draft.comment = "\n\n".join(kept)

    def _recheck(self) -> None:
        """Checks again each step that now runs after more steps than it was tried with, because chains were joined."""
        for draft in self._drafts:
            if draft.chain() == draft.tried_after:
                continue
            if any("limits" in before.keys for before in draft.chain()):
                draft.keys["limits"] = next(step.keys["limits"] for step in draft.chain() if "limits" in step.keys)
            if check_error := self._context.trial.check_error(draft.keys, draft.chain()):
                self._context.report.note(draft.cell, Topic.REVIEW, f"after the steps that it uses, {check_error}.")


def _finished(draft: StepDraft) -> dict[str, Any]:
    keys = _as_blocks(draft.keys) | ({"uses": draft.uses.keys["id"]} if draft.uses else {})
    return keys | ({"cases": list(map(_as_blocks, keys["cases"]))} if "cases" in keys else {})


def _as_blocks(keys: dict[str, Any]) -> dict[str, Any]:
    """Ends each text with a newline, so that it is written as a plain `|` block."""
    return {key: f"{value.rstrip()}\n" if key in BLOCK_KEYS and value else value for key, value in keys.items()}
