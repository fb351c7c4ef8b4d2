"""A step that only explains."""

from typing import Annotated, ClassVar

from pydantic import Field

from app.kinds.base import Step


class ReadStep(Step):
    """Text to read, perhaps with a figure."""

    runs_code: ClassVar[bool] = False

    points: Annotated[float, Field(ge=0, le=1e6)] = 0
    """The step's weight in the lesson's total."""
