"""A step that only explains."""

from typing import Annotated

from pydantic import Field

from app.kinds.base import Step


class ReadStep(Step):
    """Text to read, perhaps with a figure."""

    points: Annotated[float, Field(ge=0, le=1e6)] = 0
    """The step's weight in the lesson's total."""
