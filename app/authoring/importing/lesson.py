"""Gathers blocks into steps, with titles and ids from the headings."""

import itertools
import re
import unicodedata
from collections.abc import Callable, Container
from typing import Any

from app.authoring.importing import markdown, parts
from app.authoring.importing.assets import Assets
from app.authoring.importing.blocks import Block, Code, Question, Secret, Text, sources
from app.authoring.importing.cases import Helpers
from app.authoring.importing.examples import Workshop, make_example
from app.authoring.importing.exercises import Exercise
from app.authoring.importing.regions import PLACEHOLDER
from app.authoring.importing.report import Outcome, Topic
from app.authoring.importing.source import fenced, names
from app.authoring.importing.state import Draft, Failure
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


class Builder:
    def __init__(self, blocks: list[Block], shop: Workshop, fit: Callable[[int, str], str]) -> None:
        """`adapt_markdown` takes a cell's number and Markdown from that cell, and returns Markdown for a lesson."""
        self._blocks, self._shop, self._fit = blocks, shop, fit
        self._helpers = Helpers(any("from nose" in source for block in blocks for source in sources(block)))
        self.title = ""
        self._drafts: list[Draft] = []
        self._heading = ""
        self._unshown = ""
        """This is the latest heading, for as long as no step has it as its title."""
        self._texts: list[str] = []
        self._comments: list[str] = []

    def steps(self) -> list[tuple[dict[str, Any], str]]:
        """Returns each step's keys, with a comment for the author."""
        for index, block in enumerate(self._blocks):
            if isinstance(block, Text):
                self._text(block)
            elif isinstance(block, Secret):
                self._secret(block)
            elif isinstance(block, Question):
                self._question(block, self._blocks[index + 1 :])
            elif block.source:
                self._code(block)
        if self._texts or self._unshown or (self.title and not self._drafts):
            self._add(self._draft(0))
        self._recheck()
        return [(_finished(draft), draft.comment.strip()) for draft in self._drafts]

    def _secret(self, block: Secret) -> None:
        """Keeps a hidden text as a comment. An answer ends its question, so it also ends the current step."""
        self._comments.append(f"Cell {block.cell}, which learners do not see:\n{block.text}")
        if self._texts:
            self._add(self._draft(block.cell, self._label()))
        elif self._drafts:
            self._drafts[-1].comment = f"{self._drafts[-1].comment}\n\n{self._comments.pop()}"

    def _label(self) -> str:
        """Finds a label such as "Question 2", with which questions often open in place of a heading."""
        labels = [] if self._unshown else _LABEL.findall("\n".join(self._texts))
        return str(labels[-1]) if labels else ""

    def _text(self, block: Text) -> None:
        for level, heading, text in markdown.sections(self._fit(block.cell, block.markdown)):
            if level == 1 and not self.title and not self._heading:
                self.title = heading
            elif heading:
                if self._texts:
                    self._add(self._draft(block.cell))
                if self._unshown:
                    self._texts.append(f"## {heading}")
                self._heading, self._unshown = heading, self._unshown or heading
            if text.strip("-*_ \n"):
                self._texts.append(text)

    def _draft(self, cell: int, title: str = "", name: str = "") -> Draft:
        title = (
            title
            or self._unshown
            or self._heading
            or ("Example" if self._drafts and not self.title else "Introduction")
        )
        titles = {draft.keys["title"] for draft in self._drafts}
        topic = _POINTS.sub("", title) or title
        id = unused(slug(name) or slug(topic) or "step", {draft.keys["id"] for draft in self._drafts})
        numbered = itertools.chain([title], (f"{topic} ({number})" for number in itertools.count(2)))
        keys = {"id": id, "kind": "read", "title": next(choice for choice in numbered if choice not in titles)}
        above = [f"## {self._unshown}"] if self._unshown and self._unshown != title else []
        if text := "\n\n".join(above + self._texts):
            keys["text"] = text
        return Draft(cell, keys)

    def _add(self, draft: Draft) -> None:
        draft.comment = "\n\n".join(filter(None, [*self._comments, draft.comment.strip()]))
        self._drafts.append(draft)
        self._unshown, self._texts, self._comments = "", [], []

    def _code(self, block: Code) -> None:
        self._helpers.forget(names(block.source).binds)
        draft = self._draft(block.cell)
        if make_example(draft, block.source, self._shop):
            self._add(draft)
        else:
            self._texts.append(fenced(block.source))

    def _question(self, question: Question, rest: list[Block]) -> None:
        draft = self._draft(question.cell, question.title or self._label(), question.name)
        if question.task:
            draft.keys["task"] = self._fit(question.cell, question.task)
        failure = Exercise(draft, question, self._shop, self._helpers, rest).make()
        if draft.keys["kind"] == "code":
            if question.points is not None and question.points != 1:
                draft.keys["points"] = min(question.points, 1e6)
            if failure:
                advice = "Later steps need it, so it stays a code step. Add `inspect` or `after` before you publish"
                self._shop.report.note(question.cell, failure.topic, f"{failure.reason}. {advice}.")
                draft.comment += f"\nTODO: {failure.reason}. {advice}."
        elif failure:
            self._leave_unchecked(draft, question, failure)
        obstacle = failure.topic if failure else None
        outcome = Outcome(question.cell, draft.keys["id"], question.solution is not None, question.by_hand, obstacle)
        self._shop.report.exercises.append(outcome)
        self._add(draft)

    def _leave_unchecked(self, draft: Draft, question: Question, failure: Failure) -> None:
        """Makes a step without a check. The learner still gets the task, and an editor if the starter runs."""
        state, trial = self._shop.state, self._shop.trial
        starter = parts.whole(question).starter or PLACEHOLDER
        keys = draft.keys | {"kind": "example", "code": starter}
        chain = trial.chain_for(f"{starter}\n{question.solution or ''}")
        if failure.topic is not Topic.BY_HAND:
            state.lose(question.solution or starter, question.cell, failure)
        if trial.run(keys, chain).finished:
            division = parts.divide(question)
            draft.keys, draft.later = keys, names(division.given).later
            state.add(draft, chain, set(names(division.given).binds) - set(names(division.solution).binds))
        else:
            draft.keys["task"] = f"{draft.keys.get('task', '')}\n\n{fenced(starter)}".lstrip()
        self._shop.report.note(question.cell, failure.topic, f"{failure.reason}. The step is left without a check.")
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
            if objection := self._shop.trial.objection(draft.keys, draft.chain()):
                self._shop.report.note(draft.cell, Topic.REVIEW, f"after the steps that it uses, {objection}.")


def _finished(draft: Draft) -> dict[str, Any]:
    keys = _as_blocks(draft.keys) | ({"uses": draft.uses.keys["id"]} if draft.uses else {})
    return keys | ({"cases": list(map(_as_blocks, keys["cases"]))} if "cases" in keys else {})


def _as_blocks(keys: dict[str, Any]) -> dict[str, Any]:
    """Ends each text with a newline, so that it is written as a plain `|` block."""
    return {key: f"{value.rstrip()}\n" if key in BLOCK_KEYS and value else value for key, value in keys.items()}
