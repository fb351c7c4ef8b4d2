"""What a reader sees in a run's figures, however they were drawn: panels, their axes, their series and their legends.

The numbers of all series lie in one block of 64-bit floats, so that reading a large plot makes few Python objects.
"""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

MOST_PANELS = 200
MOST_SERIES = 10_000

SeriesType = Literal[
    "points", "markers", "line", "errors", "area", "guide", "band", "bars", "box", "outliers", "image", "pie"
]

COLUMNS: dict[SeriesType, tuple[str, ...]] = {
    "points": ("x", "y", "colour"),
    "markers": ("x", "y", "colour"),  # the points on a line
    "line": ("x", "y"),  # a row of NaN breaks it
    "errors": ("x", "y"),  # the two ends of each error bar, with breaks as in a line
    "area": ("x", "y"),  # its outline, with breaks as in a line
    "guide": ("x", "y", "x2", "y2"),  # an endless line through two points; NaN along an axis that it runs beside
    "band": ("x", "y", "x2", "y2"),  # the two edges of an endless shaded strip; NaN along the axis that it runs beside
    "bars": ("position", "horizontal", "start", "end", "colour"),
    "box": ("position", "horizontal", "low", "q1", "median", "q3", "high", "colour"),
    "outliers": ("position", "horizontal", "value"),  # of the boxes
    "image": ("value",),  # row by row from the top left, as seen
    "pie": ("share", "colour"),
}

Count = Annotated[int, Field(ge=0, lt=2**31)]


class _Data(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True)


class Rows(_Data):
    """A table within the block of numbers."""

    start: Count = 0
    count: Count = 0


class Series(_Data):
    type: SeriesType
    rows: Rows
    names: tuple[str, ...] = ()
    """The names of a pie's slices."""
    shape: tuple[Count, Count, Count] = (0, 0, 0)
    """An image's rows, columns and colour channels."""
    edges: tuple[float, float, float, float] = (0, 0, 0, 0)
    """An image's left, right, top and bottom."""
    unasked: bool = False
    """Whether seaborn added this series by itself, as it does with error bars unless it is told not to."""


class Axis(_Data):
    label: str = ""
    shared_label: str = ""
    """For an axis without a label, this is the label of a panel in line with it that shares the axis.

    A reader takes that label for both.
    """
    scale: str = "linear"
    direction: Literal["usual", "inverted", "either"] = "usual"
    """seaborn inverts an upright axis of categories unasked, so there `either` way is as good."""
    ticks: tuple[tuple[float, str], ...] = ()
    """The places and texts of tick labels that the program chose."""
    categorical: bool = False
    dates: bool = False
    """Whether the axis shows dates. Its values are then days since 1970, or are turned into days by `calendar`."""
    calendar: Rows = Rows()
    """Places on the axis, each with its day as the labels show it."""
    period_days: float = 0
    """If pandas counts the axis in months or similar periods, this is the length of the longest one."""
    seconds: float = 0
    """If the axis shows durations, this is the number of seconds in its unit."""


class LegendEntry(_Data):
    text: str
    names: tuple[tuple[Count, int | None], ...]
    """The series that the entry stands for, each with the colour that the entry picks out of it, if any."""
    elsewhere: bool = False
    """Whether the entry is in a legend for several panels, and is about another of those panels."""


class Panel(_Data):
    """One set of axes."""

    figure: Count
    place: tuple[float, float]
    """The panel's top and left edges, as shares of the figure that are measured from its top left corner."""
    projection: str
    title: str
    figure_title: str
    x: Axis
    y: Axis
    series: tuple[Series, ...]
    legend: tuple[LegendEntry, ...]


class Drawing(_Data):
    panels: Annotated[tuple[Panel, ...], Field(max_length=MOST_PANELS)] = ()
    unshown: Count = 0
    """How many figures were still open at the end."""
    too_large: bool = False
    unreadable: str = ""
    """Why a figure is left out, if one is."""
    data: str = ""
    """The block of numbers, in base64."""

    @property
    def point_count(self) -> int:
        """The total number of points, corners, bars, boxes, slices and cells."""
        series = (each for panel in self.panels for each in panel.series if each.type != "markers")
        return sum(each.rows.count // max(1, each.shape[2]) for each in series)
