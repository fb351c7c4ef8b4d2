"""The matplotlib back end of a run: showing a figure sends it to the runner as a PNG."""

import io
import sys
from collections.abc import Callable
from weakref import WeakKeyDictionary

import matplotlib
import numpy as np
from matplotlib._pylab_helpers import Gcf
from matplotlib.artist import Artist
from matplotlib.backend_bases import FigureManagerBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from sandbox import frames
from sandbox.inside import channel

position: Callable[[], int] = int
drawing = False
"""Whether figures are sent. This is off while a prelude runs, and for jobs that want no pictures."""
before_closing: list[Callable[[Figure], None]] = []
"""Each is told of a figure that is about to be shown for the last time."""
before_sending: list[Callable[[], None]] = []
"""Each is called as a picture is about to be sent."""

_last_shown: WeakKeyDictionary[Figure, bytes] = WeakKeyDictionary()


class FigureManager(FigureManagerBase):
    def show(self) -> None:
        """Implements `Figure.show()`, which leaves the figure open."""
        _show(self.canvas.figure)

    @classmethod
    def pyplot_show(cls, *, block: bool | None = None) -> None:
        """Implements `plt.show()`. Where `python` would wait for the windows to be closed, this closes the figures."""
        closing = not matplotlib.is_interactive() if block is None else block
        # After `matplotlib.use("Agg")` the managers are not ours, so their own `show` does nothing.
        for manager in sorted(Gcf.get_all_fig_managers(), key=lambda manager: manager.num):
            if closing:
                for listener in before_closing:
                    listener(manager.canvas.figure)
                Gcf.destroy(manager)
            _show(manager.canvas.figure)


class FigureCanvas(FigureCanvasAgg):
    manager_class = FigureManager


def _show(figure: Figure) -> None:
    """Sends the figure to the runner, unless it has been sent before and has not changed."""
    if not drawing:
        return
    png = render(figure)
    if png != _last_shown.get(figure):
        _last_shown[figure] = png
        for listener in before_sending:
            listener()
        place = position()
        channel.send(frames.FIGURE, frames.SPAN.pack(place, place) + png)


def render(figure: Figure) -> bytes:
    own = figure.canvas
    canvas = FigureCanvasAgg(figure)
    try:
        canvas.draw()  # type: ignore[no-untyped-call]
        pixels = np.asarray(canvas.buffer_rgba())  # type: ignore[no-untyped-call]
        if _spills_over(figure):  # a window could be widened; a picture has to grow by itself
            png = io.BytesIO()
            canvas.print_figure(png, format="png", bbox_inches="tight", pil_kwargs={"compress_level": 1})
            return png.getvalue()
    finally:
        figure.set_canvas(own)  # pyplot finds an open figure's manager through it
    png = io.BytesIO()
    Image.fromarray(pixels).save(png, "png", compress_level=1)
    return png.getvalue()


def _spills_over(figure: Figure) -> bool:
    """Whether a text or legend reaches beyond the figure. Measuring all parts would take as long as drawing them."""
    parts: list[Artist | None] = [*figure.legends]
    for axes in figure.axes:
        parts += [
            axes.get_legend(),
            *(label for label in (axes.xaxis.label, axes.yaxis.label, axes.title) if label.get_text()),
        ]
        # Ticks out of view have labels too, so only the direction away from the axis tells.
        if any(tick.label1.get_window_extent().x0 < -1 for tick in axes.yaxis.majorTicks if tick.label1.get_text()):
            return True
        if any(tick.label1.get_window_extent().y0 < -1 for tick in axes.xaxis.majorTicks if tick.label1.get_text()):
            return True
    boxes = (part.get_window_extent() for part in parts if part and part.get_visible())
    return any(min(box.x0, box.y0) < -1 or box.x1 > figure.bbox.x1 + 1 or box.y1 > figure.bbox.y1 + 1 for box in boxes)


def show_remaining() -> None:
    """Show what the program left open. Plain `python` would not draw these, so failing to is no error."""
    while Gcf.get_num_fig_managers():
        try:
            FigureManager.pyplot_show(block=True)
        except Exception as error:
            print(f"A figure could not be drawn: {error}", file=sys.stderr)
        else:
            return
