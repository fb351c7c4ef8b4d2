"""Compares what a reader sees in a learner's figures with what they see in the solution's, and says what differs."""

from collections.abc import Sequence

from app.checking.keys import PlotPart
from app.checking.verdict import Failure, Finding
from app.text.messages import gettext
from sandbox.drawing import Drawing, Panel

MOST_POINTS = 300_000


def difference(parts: Sequence[PlotPart], wanted: Drawing, drawn: Drawing) -> Finding | None:
    """Each of the solution's panels must agree with one of the learner's. Further panels do no harm."""
    if wanted == drawn or not wanted.panels:
        return None
    if drawn.too_large:
        return Finding(Failure.PLOT, gettext("Your program's plots hold far more data than expected."))
    if not drawn.panels:
        sentence = (
            gettext("Your figure cannot be drawn.") if drawn.unreadable else gettext("Your program drew no plot.")
        )
        return Finding(Failure.PLOT, sentence)
    from app.checking.plots import matching  # a server whose lessons grade no plots never loads NumPy

    found = matching.difference(parts, wanted, drawn)
    return Finding(Failure.PLOT, found) if found else None


def wording(part: PlotPart, panel: Panel) -> list[str]:
    """The texts that a part compares. It has none if it is about data."""
    texts = {
        "title": [panel.title, panel.figure_title],
        "labels": [panel.x.label, panel.y.label],
        "legend": [entry.text for entry in panel.legend],
    }
    return [text for text in texts.get(part, ()) if text]


def shows(part: PlotPart, drawing: Drawing) -> bool:
    """Whether the figures have anything for this part to compare."""
    return any(part not in ("title", "labels", "legend") or wording(part, panel) for panel in drawing.panels)
