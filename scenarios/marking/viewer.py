"""A frame with a magnifier beside it, in which one point can be placed."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import MouseButton
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke

from rbfcore.errors import InputError
from rbfcore.levels import Levels
from rbfcore.tracker import Point
from rbfcore.window import is_inside, read_window
from reports.display import shown
from reports.figures.frame import write_frame
from reports.figures.style import INK
from reports.marks import PALETTE
from reports.words import label
from testbed.io.writing import unused_name
from testbed.model.source import Frame

NUDGE = 0.25  # pixels
_NUDGES = {"shift+left": (-1, 0), "shift+right": (1, 0), "shift+up": (0, -1), "shift+down": (0, 1)}
_REACH = 15  # pixels that the magnifier shows on each side of its centre
MARK_COLOUR, TRACK_COLOUR = PALETTE[:2]
RULER_COLOUR = "#ffe14d"
_RIM: list[Any] = [withStroke(linewidth=3, foreground="#00000080")]


def open_window(video: Path, frame: Frame, pixel_aspect: float, instead: str) -> Figure:
    """With no display, write the frame as a picture, and say what to do `instead`."""
    figure = plt.figure(f"rbftrack: {label(video.name)}", figsize=(12, 6.4), dpi=100)
    if figure.canvas.required_interactive_framework is None:
        plt.close(figure)
        picture = unused_name(Path(f"{video.resolve().stem}.frame{frame.number}.png"), "new")
        write_frame(frame, pixel_aspect, picture, video)
        raise InputError(
            f"no window can be opened here: find the point in {picture}, and {instead}"
        )
    # matplotlib's own keys would take the arrows, and several letters.
    assert figure.canvas.manager
    figure.canvas.mpl_disconnect(figure.canvas.manager.key_press_handler_id or 0)
    return figure


class Viewer:
    """Calls `place` with each point that is clicked or nudged. `show` draws what came of it."""

    def __init__(
        self,
        figure: Figure,
        frame: Frame,
        pixel_aspect: float,
        levels: Levels,
        keys: dict[str, str],
        place: Callable[[Point], None],
        bottom: float = 0.06,
    ) -> None:
        self.figure, self._levels, self._place = figure, levels, place
        self._pixels = shown(frame)[:, :]
        self._point: Point | None = None
        self.picture = figure.add_axes((0.05, bottom, 0.66, 0.925 - bottom), anchor="N")
        self.magnifier = figure.add_axes((0.73, 0.495, 0.258, 0.43), anchor="N")
        look: dict[str, Any] = {"cmap": "gray", "vmin": 0, "vmax": 255, "aspect": 1 / pixel_aspect}
        self._whole = self.picture.imshow(levels.eight_bit(self._pixels), **look)
        self._near = self.magnifier.imshow([[0]], interpolation="nearest", **look)
        self.magnifier.set(xticks=[], yticks=[])
        self._marks = [_marker(axes, "+", MARK_COLOUR, size) for axes, size in self._sizes(16, 44)]
        self._rings = [_marker(axes, "o", TRACK_COLOUR, size) for axes, size in self._sizes(11, 24)]
        self._pointer = _marker(self.magnifier, "+", "white", 14)
        self._rulers = [_marker(axes, "o-", RULER_COLOUR, size) for axes, size in self._sizes(7, 9)]
        self._length = self.picture.text(0, 0, "", color=RULER_COLOUR, size=12, path_effects=_RIM)
        self._heading = figure.text(0.05, 0.955, "", size=12, color=INK)
        for row, (key, meaning) in enumerate(keys.items()):
            figure.text(0.73, 0.46 - 0.03 * row, key, weight="bold", color=INK)
            figure.text(0.83, 0.46 - 0.03 * row, meaning, color=INK)
        for axes in (self.picture, self.magnifier):
            axes.grid(False)
        self.magnifier.set_navigate(False)
        connect = figure.canvas.mpl_connect
        connect("button_press_event", self._on_click)
        connect("motion_notify_event", self._on_move)
        connect("key_press_event", self._on_key)

    def show(
        self, frame: Frame, heading: str, mark: Point | None, estimate: Point | None = None
    ) -> None:
        self._pixels, self._point = shown(frame)[:, :], mark or estimate
        self._whole.set_data(self._levels.eight_bit(self._pixels))
        self._heading.set_text(heading)
        for lines, point in ((self._marks, mark), (self._rings, estimate)):
            for line in lines:
                _move(line, point)
        self._magnify(None)
        self.figure.canvas.draw_idle()

    def draw_ruler(self, ends: list[Point], length: str) -> None:
        """It appears with the next `show`."""
        for line in self._rulers:
            line.set_data(np.reshape(ends, (-1, 2)).T)
        self._length.set(text=f" {length}", position=np.mean(ends or [(0, 0)], axis=0))

    def _sizes(self, in_picture: int, in_magnifier: int) -> list[tuple[Axes, int]]:
        return [(self.picture, in_picture), (self.magnifier, in_magnifier)]

    def _magnify(self, pointer: Point | None) -> None:
        """Follow the pointer over the picture. Elsewhere rest on the point, to be clicked in."""
        rows, columns = self._pixels.shape[:2]
        x, y = map(round, pointer or self._point or (columns / 2, rows / 2))
        side = 2 * _REACH + 1
        patch = np.nan_to_num(read_window(self._pixels, x - _REACH, y - _REACH, side, side))
        # Stretch faint detail, but not so far that a flat sky turns to noise.
        slack = max((self._levels.white - self._levels.black) / 5 - np.ptp(patch), 0) / 2
        self._near.set_data(Levels(patch.min() - slack, patch.max() + slack).eight_bit(patch))
        self._near.set_extent((x - side / 2, x + side / 2, y + side / 2, y - side / 2))
        self.magnifier.axis(self._near.get_extent())
        _move(self._pointer, pointer)

    def _on_move(self, event: Any) -> None:
        self._magnify((event.xdata, event.ydata) if event.inaxes is self.picture else None)
        # Drawing the whole frame again would lag behind the pointer.
        self.figure.draw_artist(self.magnifier)
        self.figure.canvas.blit(self.magnifier.bbox)

    def _on_click(self, event: Any) -> None:
        is_zooming = self.figure.canvas.widgetlock.locked()
        on_frame = event.inaxes in (self.picture, self.magnifier)
        if on_frame and event.button == MouseButton.LEFT and not is_zooming:
            self._offer(event.xdata, event.ydata)

    def _on_key(self, event: Any) -> None:
        if event.key in _NUDGES and self._point:
            (x, y), (right, down) = self._point, _NUDGES[event.key]
            self._offer(x + right * NUDGE, y + down * NUDGE)

    def _offer(self, x: float, y: float) -> None:
        if is_inside(self._pixels.shape, x, y):
            self._place((round(float(x), 2), round(float(y), 2)))


def _marker(axes: Axes, symbol: str, colour: str, size: int) -> Line2D:
    (line,) = axes.plot(
        [], [], symbol, color=colour, markersize=size, markeredgewidth=1.5, fillstyle="none",
        path_effects=_RIM, scalex=False, scaley=False, snap=False,
    )  # fmt: skip
    return line


def _move(line: Line2D, point: Point | None) -> None:
    line.set_data(([point[0]], [point[1]]) if point else ([], []))
