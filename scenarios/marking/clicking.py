"""The window that asks for one point."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt

from rbfcore.errors import InputError
from rbfcore.levels import Levels
from rbfcore.tracker import Point
from reports.display import shown
from reports.figures.style import house_style
from scenarios.marking.viewer import NUDGE, Viewer, open_window
from testbed.model.source import Frame

Objection = Callable[[Point], str | None]  # why a point can't be followed, if it can't

_KEYS = {
    "click": "in the picture or the magnifier",
    "Shift+arrows": f"move it by {NUDGE:g} px",
    "Enter": "track this point",
    "Esc": "give up",
}


def ask_for_point(video: Path, frame: Frame, pixel_aspect: float, objection: Objection) -> Point:
    with house_style():
        window = _ClickWindow(video, frame, pixel_aspect, objection)
        plt.show(block=True)
    if window.point is None:
        raise InputError(f"no point was chosen in {video}: click one, or pass --at X,Y")
    return window.point


class _ClickWindow:
    def __init__(
        self, video: Path, frame: Frame, pixel_aspect: float, objection: Objection
    ) -> None:
        self.point: Point | None = None
        self._frame, self._objection = frame, objection
        figure = open_window(video, frame, pixel_aspect, "pass it as --at X,Y")
        levels = Levels.of([shown(frame)[:, :]])
        self._viewer = Viewer(figure, frame, pixel_aspect, levels, _KEYS, self._place)
        self._viewer.show(frame, f"Frame {frame.number}: click the point to follow.", None)
        figure.canvas.mpl_connect("key_press_event", self._on_key)

    def _place(self, point: Point) -> None:
        problem = self._objection(point)
        self.point = None if problem else point
        heading = f"{point[0]:g}, {point[1]:g}: refine it in the magnifier, or press Enter."
        if problem:
            heading = f"{problem.capitalize()}, and click again."
        self._viewer.show(self._frame, heading, point)

    def _on_key(self, event: Any) -> None:
        if event.key == "escape":
            self.point = None
        if event.key == "escape" or (event.key == "enter" and self.point):
            plt.close(self._viewer.figure)
