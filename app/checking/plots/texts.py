"""Compares titles and the labels of axes."""

from app.checking.plots.ticks import words
from app.checking.wording import quote
from sandbox.drawing import Panel


def title_difference(want: Panel, got: Panel, *, alone: bool) -> str | None:
    """`alone` says that the solution's figure has no other panel, so that its title may stand over either."""
    if alone and not (want.title and want.figure_title):
        wanted = want.title or want.figure_title
        same = words(wanted) == words(got.figure_title)
        return None if same else _text("title", "title", wanted, got.title or got.figure_title)
    overall = _text("overall title", "suptitle", want.figure_title, got.figure_title, of="figure")
    return overall or _text("title", "title", want.title, got.title)


def label_difference(want: Panel, got: Panel) -> str | None:
    x = _text("x-axis label", "xlabel", want.x.label, got.x.label)
    if x and (words(want.x.label), words(want.y.label)) == (words(got.y.label), words(got.x.label)):
        return "The two axis labels are swapped."
    return x or _text("y-axis label", "ylabel", want.y.label, got.y.label)


def _text(thing: str, call: str, want: str, got: str, of: str = "plot") -> str | None:
    if not want or words(want) == words(got):
        return None
    if not got:
        return f"The {of} has no {thing}. Add {quote(want)} with `plt.{call}(...)`, before `plt.show()`."
    return f"The {of}'s {thing} is {quote(got)}, expected {quote(want)}."
