"""The window that asks for one point, and for a ruler."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

import matplotlib.pyplot as plt

from rbfcore.errors import InputError
from rbfcore.levels import Levels
from rbfcore.tracker import Point
from reports.display import shown
from reports.figures.style import house_style
from scenarios.marking.viewer import NUDGE, Viewer, open_window
from testbed.engine.measuring import Length, Ruler
from testbed.model.source import Frame

Objection = Callable[[Point], str | None]  # why a point can't be followed, if it can't
_Step = Literal["point", "start", "end", "length"]

_KEYS = {
    "click": "in the picture or the magnifier",
    "Shift+arrows": f"move it by {NUDGE:g} px",
    "Enter": "take it, and go on",
    "r": "draw a ruler, for real units",
    "Esc": "give up",
}
_ASKING = {
    "point": "click the point to follow",
    "start": "click one end of the ruler",
    "end": "click the ruler's other end",
}
_LONGEST_LENGTH = 30  # characters


def ask(
    video: Path,
    frame: Frame,
    pixel_aspect: float,
    objection: Objection | None,
    length: Length | None,
) -> tuple[Point | None, Ruler | None]:
    """A point, unless there is no `objection` to check it by, and the ends of a ruler of `length`.

    With no `length`, the user may still draw a ruler, and type its length.
    """
    options = ["--at X,Y"] * bool(objection) + [f"--ruler X1,Y1,X2,Y2={length}"] * bool(length)
    with house_style():
        window = _ClickWindow(video, frame, pixel_aspect, objection, length, " and ".join(options))
        plt.show(block=True)
    if not window.finished:
        wanted = "point" if objection else "ruler"
        raise InputError(
            f"no {wanted} was chosen in {video}: click one, or pass {' and '.join(options)}"
        )
    return window.places.get("point"), window.ruler


class _ClickWindow:
    def __init__(
        self, video: Path, frame: Frame, pixel_aspect: float, objection: Objection | None,
        length: Length | None, instead: str,
    ) -> None:  # fmt: skip
        self.places: dict[_Step, Point] = {}
        self.ruler: Ruler | None = None
        self.finished = False
        self._frame, self._objection, self._length = frame, objection, length
        self._step: _Step = "start" if length else "point"
        self._typed = ""
        figure = open_window(video, frame, pixel_aspect, f"pass it as {instead}")
        levels = Levels.of([shown(frame)[:, :]])
        self._viewer = Viewer(figure, frame, pixel_aspect, levels, _KEYS, self._place)
        self._show()
        figure.canvas.mpl_connect("key_press_event", self._on_key)

    def _show(self, problem: str | None = None, refused: Point | None = None) -> None:
        place = self.places.get(self._step)
        if problem:
            heading = f"{problem.capitalize()}, and click again."
        elif self._step == "length":
            heading = f"Type the ruler's length, such as 0.5m, and press Enter:  {self._typed}_"
        elif place:
            heading = f"{place[0]:g}, {place[1]:g}: refine it in the magnifier, or press Enter."
        else:
            heading = f"Frame {self._frame.number}: {_ASKING[self._step]}."
        ends = [point for step, point in self.places.items() if step != "point"]
        self._viewer.draw_ruler(ends, str(self.ruler.length) if self.ruler else "")
        self._viewer.show(self._frame, heading, refused or place)

    def _place(self, point: Point) -> None:
        if self._step == "length":
            return
        problem = None
        if self._step == "point" and self._objection:
            problem = self._objection(point)
        elif self._step == "end" and math.dist(point, self.places["start"]) < 1:
            problem = "the ends must lie apart: find the other"
        self.places.pop(self._step, None)
        if not problem:
            self.places[self._step] = point
        self._show(problem, point)

    def _on_key(self, event: Any) -> None:
        key = event.key or ""
        if key == "enter":
            self._go_on()
        elif self._step == "length" and (key == "backspace" or len(key) == 1):
            self._typed = (
                self._typed[:-1] if key == "backspace" else (self._typed + key)[:_LONGEST_LENGTH]
            )
        elif key == "r":
            self.places = {step: at for step, at in self.places.items() if step == "point"}
            self._step, self.ruler, self._typed = "start", None, ""
        elif key != "escape":
            return
        if self.finished or key == "escape":
            plt.close(self._viewer.figure)
        else:
            self._show()

    def _go_on(self) -> None:
        if self._step != "length" and self._step not in self.places:
            return
        if self._step == "point":
            self.finished = True
        elif self._step == "start":
            self._step = "end"
        elif length := self._length or Length.typed(self._typed):
            self.ruler = Ruler(self.places["start"], self.places["end"], length)
            self._step, self.finished = "point", self._objection is None
        else:
            self._step = "length"
