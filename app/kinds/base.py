"""What all kinds of step share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal, TypeVar

from pydantic import Field, TypeAdapter, ValidationError

from app.checking.checker import Checker
from app.checking.exercise import Surroundings
from app.checking.keys import StepLimits
from app.checking.spec import Faults, Many, Markdown, Prose, Spec, StepId, Verbatim
from app.checking.verdict import Verdict
from app.kinds.basis import basis_of
from app.text.messages import Message, gettext
from app.text.refusals import ConflictError, InvalidError
from sandbox.protocol import File, Job, Limits, Prelude

T = TypeVar("T")

Solutions = Literal["on_request", "after_pass", "never"]
AnswerShape = Literal["nothing", "text", "list", "mapping"]
Shuffle = Callable[[Iterable[str]], list[str]]
"""Orders texts in a way that says nothing of the order they came in."""


# Sharp on dense screens, and in the Okabe-Ito colours, which colour-blind readers can tell apart.
_HOUSE_STYLE = """
__import__("matplotlib").rcParams.update({
    "figure.dpi": 160, "figure.figsize": (5.6, 3.6), "figure.constrained_layout.use": True, "font.size": 11,
    "axes.spines.top": False, "axes.spines.right": False, "legend.frameon": False,
    "axes.prop_cycle": "cycler('color', ['#0072B2', '#E69F00', '#009E73', '#CC79A7', '#56B4E9', '#D55E00', '#555555'])",
})
"""


class AnswerError(InvalidError):
    """The answer has the wrong form, and so is not an attempt."""


class NotReadyError(ConflictError):
    """An earlier step has to be passed first."""


@dataclass(frozen=True)
class Context:
    """What a step needs of its lesson and of the server, to run code."""

    checker: Checker
    steps: Mapping[str, "Step"]
    setup: str
    read_files: Callable[[Iterable[str]], tuple[File, ...]]
    """Gives the lesson's files and these."""
    limits: Callable[[StepLimits], Limits]
    passing_code: Callable[["Step"], str | None]
    """The lines with which the learner last passed a step."""

    def surroundings(self, *setups: str) -> Surroundings:
        preludes = tuple(Prelude(source) for source in (*setups, self.setup) if source)
        return Surroundings(preludes, self.read_files(()), self.limits(StepLimits()))


class Figure(Spec):
    code: Verbatim
    """Draws with matplotlib, after the lesson's `setup`. Several figures become frames to step through."""
    alt: Prose = ""
    """What the figure shows, for those who cannot see it."""
    captions: Many[Prose] = ()
    """One caption for each frame."""

    def job(self, context: Context) -> Job:
        return context.surroundings(_HOUSE_STYLE).job(self.code)


class Step(Spec):
    is_quiz: ClassVar[bool] = False
    answer_field: ClassVar[str] = "answer"
    """The field of a check's request that holds the answer."""
    answer_shape: ClassVar[AnswerShape] = "nothing"
    """What an answer looks like as JSON."""
    runs_code: ClassVar[bool] = True
    """Whether judging an answer may run code, and so depends on the lesson's `setup` and files."""
    no_bearing: ClassVar[frozenset[str]] = frozenset({"id", "figure", "points", "attempts", "was", "solutions"})
    """The keys that cannot change a verdict, besides prose. Every other key counts, also one that is added later."""

    id: StepId
    """Progress is kept under this name, so steps can move freely. Letters, digits, `-`, `_` and `.`."""
    kind: str
    """What the learner does."""
    title: Prose = ""
    """The heading."""
    text: Markdown = ""
    """The tutorial. A line that says `[figure]` places the figure."""
    task: Markdown = ""
    """What to do, set off in a box below the text."""
    figure: Figure | None = None
    """A picture drawn by code."""
    hints: Many[Markdown] = ()
    """Shown one at a time, on request."""
    explanation: Markdown = ""
    """Shown after a pass and with the solution, as `solutions` allows."""
    points: Annotated[float, Field(ge=0, le=1e6)] = 1
    """The step's weight in the lesson's total."""
    attempts: Annotated[int, Field(ge=1)] | None = None
    """How many checks a learner gets."""
    was: Many[Annotated[str, Field(min_length=1)]] = ()
    """Former ids, whose progress counts here: `STEP`, `LESSON/STEP` or `COURSE/LESSON/STEP`."""
    solutions: Solutions | None = None
    """Overrides the lesson's `solutions`."""

    def faults(self, earlier: Mapping[str, "Step"]) -> Faults:
        """Problems that involve several keys, or earlier steps."""
        yield from ()

    def inherit(self, earlier: Mapping[str, "Step"]) -> "Step":
        """The step with what it takes over from earlier ones."""
        return self

    def used_steps(self, steps: Mapping[str, "Step"]) -> Sequence["Step"]:
        """The steps whose programs run before this one's, from the earliest on."""
        return []

    def shown(self, shuffle: Shuffle) -> dict[str, Any]:
        """All that the browser may see of the keys particular to this kind."""
        return {}

    def question(self, shown: dict[str, Any]) -> str:
        """The same as Markdown, for a notebook."""
        return ""

    @property
    def answer_kinds(self) -> tuple[str, ...]:
        """The kinds of stored answer that this step uses. New answers are stored under the first.

        Release 0.1.0 did not note the kind of step, so its answers have their shape for a kind. So do the answers to
        steps that ask nothing, which are all alike.
        """
        return (self.answer_shape,) if self.asks_nothing else (self.kind, self.answer_shape)

    @property
    def asks_nothing(self) -> bool:
        return self.answer_shape == "nothing"

    def usable_part(self, answer: object) -> object:
        """The answer without what `grade` would pass over. Only this is judged and stored."""
        return None if self.asks_nothing else answer

    def grade(self, answer: object, context: Context) -> Verdict:
        """Steps that ask nothing are passed by going on."""
        return Verdict(1, gettext("Done."))

    def basis(self) -> dict[str, Any]:
        """The step's own keys that can change a verdict, as JSON values."""
        return basis_of(self, leave_out=self.no_bearing)

    @property
    def guesses_needed(self) -> int | None:
        """How many tries make somebody who knows nothing sure of full marks. None if no number of them does."""
        return None

    def symptom(self, answer: object, verdict: Verdict) -> str | None:
        """What wrong answers that are alike have in common. None where the feedback says it best."""
        return answer_text(answer)

    @property
    def has_solution(self) -> bool:
        return self.is_quiz

    def right_answer(self, context: Context) -> object:
        """In the form that `grade` takes."""
        return None


def answer_as(adapter: TypeAdapter[T], answer: object, refusal: Message) -> T:
    try:
        return adapter.validate_python(answer, strict=True)
    except ValidationError:
        raise AnswerError(refusal) from None


def answer_text(answer: object) -> str:
    """Any kind's answer, for people to read."""
    if isinstance(answer, dict):
        answer = sorted(f"{left} → {right}" for left, right in answer.items())
    return "\n".join(map(str, answer if isinstance(answer, list) else [answer or ""]))


def by_share(parts: list[bool], shortfall: Message) -> Verdict:
    """`shortfall` is said unless all parts are right."""
    return Verdict(sum(parts) / len(parts), gettext("That's right.") if all(parts) else shortfall, parts=tuple(parts))


TEXT = TypeAdapter(str)
TEXTS = TypeAdapter(list[str])
