"""Compares heat maps and pictures, cell by cell as they are seen. The colour map does not matter."""

import numpy as np

from app.checking.plots.marks import Chart, Table
from app.checking.plots.rulers import Ruler
from app.checking.plots.ticks import words
from app.checking.plots.units import show_number
from app.text.messages import Message, gettext
from app.text.wording import listed, quote
from sandbox.drawing import Series

_MOST_TRIED = 4


def difference(want: Chart, got: Chart) -> Message | None:
    for place, image in enumerate(want.images):
        candidates = [*got.images[place : place + 1], *got.images[:_MOST_TRIED]]
        faults = (_cells(image[1], cells) or _placing(want, image[0], got, series) for series, cells in candidates)
        if (first := next(faults)) and all(faults):
            return first
    return None


def _cells(want: Table, got: Table) -> Message | None:
    tolerance = Ruler.along("", want.ravel(), show_number).tolerance

    def wrong(cells: Table) -> Table:
        unequal: Table = (abs(want - cells) > tolerance) | (np.isnan(want) != np.isnan(cells))
        return unequal

    if want.shape == got.shape and not wrong(got).any():
        return None
    for turned, sentence in (
        (got.swapaxes(0, 1), gettext("The image has its rows and columns swapped.")),
        (got[::-1], gettext("The image is upside down: its top row should be at the bottom.")),
        (got[:, ::-1], gettext("The image is mirrored: its left column should be on the right.")),
    ):
        if turned.shape == want.shape and not wrong(turned).any():
            return sentence
    if want.shape[2] != got.shape[2]:
        return (
            gettext("The image should hold one value in each cell.")
            if want.shape[2] == 1
            else gettext("The image should hold a colour in each cell.")
        )
    if want.shape != got.shape:
        size, expected = (f"{cells.shape[0]} \N{MULTIPLICATION SIGN} {cells.shape[1]}" for cells in (got, want))
        return gettext("The image has %(size)s cells, rows first, expected %(expected)s.", size=size, expected=expected)
    cell = np.unravel_index(wrong(got).argmax(), want.shape)
    row, column, shown, expected = int(cell[0]) + 1, int(cell[1]) + 1, show_number(got[cell]), show_number(want[cell])
    if np.isnan(want[cell]):
        return gettext(
            "In the image, the cell in row %(row)s and column %(column)s should be blank.", row=row, column=column
        )
    if np.isnan(got[cell]):
        return gettext(
            "In the image, the cell in row %(row)s and column %(column)s is blank, expected %(expected)s.",
            row=row,
            column=column,
            expected=expected,
        )
    return gettext(
        "In the image, the cell in row %(row)s and column %(column)s is %(got)s, expected %(expected)s.",
        row=row,
        column=column,
        got=shown,
        expected=expected,
    )


def _placing(want: Chart, image: Series, got: Chart, their_image: Series) -> Message | None:
    for axis, name in enumerate("xy"):
        names, their_names = _names(want, image, axis), _names(got, their_image, axis)
        if not names and their_names:
            names = _as_numbered(image, axis, their_names)
        elif names and not their_names:
            their_names = _as_numbered(their_image, axis, names)
        if names and not names.keys() & their_names.keys():
            expected = listed(quote(names[place]) for place in sorted(names))
            return gettext(
                "The names along the %(name)s-axis are missing: expected %(expected)s.", name=name, expected=expected
            )
        for place in sorted(names.keys() & their_names.keys()):
            if words(names[place]) != words(their_names[place]):
                shown, expected = quote(their_names[place]), quote(names[place])
                return gettext(
                    "Along the %(name)s-axis the image has the name %(got)s where %(expected)s is expected.",
                    name=name,
                    got=shown,
                    expected=expected,
                )
        edges, their_edges = (np.array(each.edges[2 * axis : 2 * axis + 2]) for each in (image, their_image))
        cells = image.shape[1 - axis]
        slack = 0.501 * max(np.ptp(edges), np.ptp(their_edges)) / cells  # one may end at the middles of its last cells
        if not names and not _counts_cells(image, axis) and not (abs(edges - their_edges) <= slack).all():
            start, end = map(show_number, np.sort(edges))
            return gettext(
                "Along the %(name)s-axis the image should reach from %(start)s to %(end)s.",
                name=name,
                start=start,
                end=end,
            )
    return None


def _counts_cells(image: Series, axis: int) -> bool:
    edges = image.edges[2 * axis : 2 * axis + 2]
    return max(edges) - min(edges) in (0, image.shape[1 - axis]) and min(edges) in (-0.5, 0)


def _as_numbered(image: Series, axis: int, names: dict[int, str]) -> dict[int, str]:
    """The numbers that its axis shows at the places of another image's names, if those are the same numbers."""
    (first, last), cells = image.edges[2 * axis : 2 * axis + 2], image.shape[1 - axis]
    middles = first + (np.array(list(names)) + 0.5) * (last - first) / cells
    texts = list(map(show_number, np.floor(middles) if _counts_cells(image, axis) else middles))
    same = set(map(words, texts)) == set(map(words, names.values()))
    return dict(zip(names, texts, strict=True)) if same else {}


def _names(chart: Chart, image: Series, axis: int) -> dict[int, str]:
    """Of its columns or rows, by their place. Labels that only count them are none."""
    (first, last), cells = image.edges[2 * axis : 2 * axis + 2], image.shape[1 - axis]
    names, counting = {}, True
    for tick, text in chart.axes[axis].ticks if first != last else ():
        place = (tick - first) / (last - first) * cells - 0.5
        if text.strip() and -0.5 < place < cells - 0.5 and abs(place - round(place)) < 1e-6:
            names[round(place)] = text
            counting &= words(text) == words(str(int(tick)))
    return {} if counting else names
