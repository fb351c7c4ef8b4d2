"""Compares legends: the learner's has each of the solution's entries, and each names the same data."""

from itertools import islice

from app.checking.plots import areas, bands, bars, lines, pies, points
from app.checking.plots.marks import Marks
from app.checking.plots.rulers import Frame
from app.checking.plots.scene import Scene
from app.checking.plots.ticks import words
from app.text.messages import Message, gettext
from app.text.wording import listed, quote
from sandbox.drawing import Panel, SeriesType

_MOST_RIVALS = 12
# What an entry is about, if it names marks of several types.
_FAMILIES: dict[str, tuple[SeriesType, ...]] = {
    "line": ("line", "guide"),
    "points": ("points", "markers"),
    "bars": ("bars",),
    "area": ("area", "band"),
    "box": ("box",),
    "slice": ("pie",),
}


def entry_difference(want: Panel, got: Panel) -> Message | None:
    wanted = [entry for entry in want.legend if not entry.elsewhere]
    if wanted and not got.legend:
        return gettext("The plot has no legend. Give what you draw a `label=`, then call `plt.legend()`.")
    theirs = {words(entry.text): quote(entry.text) for entry in got.legend}
    missing = dict.fromkeys(quote(entry.text) for entry in wanted if words(entry.text) not in theirs)
    if missing:
        return gettext(
            "The legend lacks %(missing)s: it has %(got)s. Check each `label=`.",
            missing=listed(missing),
            got=listed(theirs.values()),
        )
    return None


def naming_difference(want: Panel, got: Panel, scene: Scene, compared: set[SeriesType]) -> Message | None:
    """Data of a type that is not `compared` may differ, and is then wrongly named only if it is another entry's."""
    names, their_names = _names(want), _names(got)
    texts = {words(entry.text): quote(entry.text) for entry in want.legend}
    for text, own in names.items():
        wanted, theirs = scene.want.named(own), scene.got.named(their_names.get(text, ()))
        family = _family(wanted, theirs) or _family(wanted, wanted)
        if family is None or _same(family, wanted, theirs, scene.frame):
            continue
        name = texts[text]
        for other in islice((other for other in names if other != text), _MOST_RIVALS):
            if _same(family, scene.want.named(names[other]), theirs, scene.frame):
                return _swapped(family, name, texts[other])
        if any(wanted.has(kind) for kind in compared.intersection(_FAMILIES[family])):
            return gettext(
                "The legend's entry %(name)s does not stand for the data that it should. Check which call has "
                "that `label=`.",
                name=name,
            )
    return None


def _swapped(family: str, name: str, owner: str) -> Message:
    match family:
        case "line":
            return gettext("The line called %(name)s shows the data that belongs to %(owner)s.", name=name, owner=owner)
        case "points":
            return gettext(
                "The points called %(name)s show the data that belongs to %(owner)s.", name=name, owner=owner
            )
        case "bars":
            return gettext("The bars called %(name)s show the data that belongs to %(owner)s.", name=name, owner=owner)
    return gettext("The legend's entry %(name)s stands for the data that belongs to %(owner)s.", name=name, owner=owner)


def _names(panel: Panel) -> dict[str, list[tuple[int, int | None]]]:
    names: dict[str, list[tuple[int, int | None]]] = {}
    for entry in panel.legend:
        names.setdefault(words(entry.text), []).extend(entry.names)
    return names


def _family(want: Marks, got: Marks) -> str | None:
    return next((family for family, kinds in _FAMILIES.items() if want.has(*kinds) and got.has(*kinds)), None)


def _same(family: str, want: Marks, got: Marks, frame: Frame) -> bool:
    if not (want.has(*_FAMILIES[family]) and got.has(*_FAMILIES[family])):
        return False
    match family:
        case "line":
            return not (
                lines.guide_difference(want, got, frame) or (want.has("line") and lines.difference(want, got, frame))
            )
        case "points":
            wanted, theirs = (Marks({"points": marks.of("points", "markers")}) for marks in (want, got))
            return not points.difference(wanted, theirs, frame, with_markers=False)
        case "bars":
            return not bars.difference(want, got, frame)
        case "area":
            return not (areas.difference(want, got, frame) or bands.difference(want, got, frame))
        case "box":
            return not bars.box_difference(Marks({"box": want["box"]}), Marks({"box": got["box"]}), frame)
    return pies.same_shares(want, got)
