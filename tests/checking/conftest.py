import pytest

from app.checking.checker import Checker
from app.checking.oracle import Oracle
from app.kinds import KINDS
from app.kinds.base import Context
from sandbox.protocol import Caller, Limits


@pytest.fixture(scope="session")
def grade(runner):
    """Grades an answer to the step that has these keys, in the real sandbox but with no site around it."""
    checker = Checker(runner.client, Oracle(runner.client), Caller("test"))

    def grade(answer, /, kind="code", **keys):
        step = KINDS[kind].model_validate({"id": "s", "kind": kind, **keys})
        assert list(step.faults({})) == []
        context = Context(checker, {"s": step}, "", lambda _: (), lambda _: Limits(20, 60), lambda _: None)
        return step.grade(answer, context)

    return grade
