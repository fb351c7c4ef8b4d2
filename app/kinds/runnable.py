"""What the kinds of step that hold a program share."""

from collections.abc import Mapping

from app.checking.exercise import Surroundings
from app.checking.keys import StepLimits
from app.checking.spec import Faults, Many, StepId, Verbatim
from app.kinds.base import Context, Step
from sandbox.protocol import Job, Prelude


class ProgramStep(Step):
    setup: Verbatim = ""
    """Runs first, unseen and with its output dropped. It is not secret."""
    uses: StepId | None = None
    """An earlier step whose program runs first, as an earlier cell does in a notebook."""
    files: Many[str] = ()
    """Files that only this step's runs find, besides the lesson's."""
    limits: StepLimits = StepLimits()
    """Other limits for this step, up to the operator's ceiling."""

    def faults(self, earlier: Mapping[str, Step]) -> Faults:
        if self.uses and not isinstance(earlier.get(self.uses), ProgramStep):
            yield ("uses",), f'"uses" must name an earlier code, example or predict step, and "{self.uses}" is none'

    def as_prelude(self, context: Context, *, authors: bool) -> Prelude:
        """This step's program, for a later step that uses it."""
        raise NotImplementedError

    def surroundings(self, context: Context, *, authors: bool) -> Surroundings:
        """With `authors`, used steps run their solutions. Without, they run the learner's own passing lines."""
        chain = self.chain(context)
        preludes = [Prelude(context.setup)]
        for step in chain:
            preludes.append(Prelude(step.setup))
            if step is not self:
                preludes.append(step.as_prelude(context, authors=authors))
        files = context.read_files(path for step in chain for path in step.files)
        return Surroundings(
            tuple(prelude for prelude in preludes if prelude.source), files, context.limits(self.limits)
        )

    def chain(self, context: Context) -> list["ProgramStep"]:
        """The steps that this one uses, from the earliest on, and then itself."""
        return [*self.used_steps(context.steps), self]

    def used_steps(self, steps: Mapping[str, Step]) -> list["ProgramStep"]:
        chain = [self]
        while isinstance(used := steps.get(chain[-1].uses or ""), ProgramStep):
            chain.append(used)
        return chain[:0:-1]


class EditableStep(ProgramStep):
    """A step with an editor, whose text can be run without being checked."""

    @property
    def opening_code(self) -> str:
        raise NotImplementedError

    @property
    def first_line(self) -> int:
        """The number that the editor gives the learner's first line."""
        return 1

    @property
    def is_meant_to_raise(self) -> bool:
        """Whether the program, as it is shown, ends in an exception even when it is right."""
        return False

    def continued(self, steps: Mapping[str, Step]) -> "EditableStep | None":
        """The earlier step whose code the editor starts from, if there is one."""
        return None

    def job_to_run(self, lines: str, stdin: str | None, context: Context) -> Job:
        raise NotImplementedError
