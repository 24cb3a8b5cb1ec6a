"""A figure in motion over some pictures: what is needed to draw it, and to say what it hides."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Protocol

import numpy as np

from testbed.world.motion.course import Course
from testbed.world.view import Aim, Views, drift, rolled


class Motion(Protocol):
    def __call__(self, times: np.ndarray, delay: float | np.ndarray = 0.0) -> Course: ...


# It adds to a canvas whose corner is at left and top, with the `look` of `paint.lay_over`.
Painter = Callable[[np.ndarray, int, int, np.ndarray], None]


class Figure(Protocol):
    """A sprite or a solid, with its tag."""

    @property
    def metres(self) -> float: ...

    @property
    def radius(self) -> float:
        """About its course's xy, in its lengths."""

    def tag(self, course: Course) -> np.ndarray: ...

    def layer(self, motion: Motion, views: Views, fps: float) -> Layer: ...


class Layer(ABC):
    def __init__(self, figure: Figure, motion: Motion, views: Views, fps: float) -> None:
        self.views, self.course = views, motion(views.times)
        self._figure = figure

        def travel(frames: np.ndarray) -> np.ndarray:
            if not frames.any():
                return np.zeros((len(frames), 2))
            half = frames / fps / 2
            return motion(views.times, half).xy - motion(views.times, -half).xy

        self.streaks = travel(views.shutter)
        self.speeds = travel(0.25 * (views.row_time > 0)) * 4  # px a frame, where they matter

    def tags(self, aim: Aim) -> np.ndarray:
        return self.taken(self._figure.tag(self.course), aim)

    def taken(self, points: np.ndarray, aim: Aim) -> np.ndarray:
        """Where the shutter takes one point of it in each picture."""
        drifts = drift(self.speeds, aim, self.views.row_time)
        return rolled(points - aim.offset, drifts, self.views.middle)

    @abstractmethod
    def painter(self, row: int, aim: Aim, beats: float = 0) -> Painter:
        """For one picture. `beats` puts its rotors or wings ahead."""

    @abstractmethod
    def cover(self, rows: np.ndarray, aim: Aim, spots: np.ndarray, beats: float = 0) -> np.ndarray:
        """Its opacity at one spot in each of these pictures, before any blur."""

    @abstractmethod
    def outline(self, row: int, aim: Aim) -> np.ndarray:
        """Points of it, as the shutter takes them, among which are its outermost."""

    def hides_own_tag(self) -> np.ndarray:
        return np.zeros(len(self.views.times), bool)
