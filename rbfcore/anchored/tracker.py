"""The anchored tracker as its callers see it: marks and pictures in, estimates and neurons out."""

import math
from contextlib import suppress
from functools import partial

import numpy as np

from rbfcore.anchored.constants import FITTED, Constants
from rbfcore.anchored.figure import Figure, figure_at
from rbfcore.anchored.follower import Follower, Mark
from rbfcore.anchored.ground import Memory
from rbfcore.anchored.matching import patch_radius
from rbfcore.anchored.overlay import Painted
from rbfcore.anchored.parting import Excerpt
from rbfcore.anchored.restarting import Restarts
from rbfcore.anchored.scale import NoFigure
from rbfcore.anchored.settings import AnchoredSettings
from rbfcore.errors import InputError
from rbfcore.tracker import Estimate, Image, NetworkTracker, Neuron, Point
from rbfcore.window import as_image, check_mark, featureless


class AnchoredTracker(NetworkTracker):
    """Holds a figure against its ground, and pins the tag on it with neurons anchored to the marks.

    Pictures are grey or RGB. `pixel_aspect` is a pixel's width over its height.
    """

    colour = True
    constants = FITTED

    def __init__(
        self, settings: AnchoredSettings = AnchoredSettings(), pixel_aspect: float = 1.0
    ) -> None:
        if not 0.1 <= pixel_aspect <= 10:
            raise InputError(f"pixel_aspect must be from 0.1 to 10, not {pixel_aspect:g}")
        self._settings, self._aspect = settings, float(pixel_aspect)
        self._taught: list[Mark] = []
        self._restarts: Restarts | None = None

    def needs_colour(self, image: Image, point: Point) -> bool:
        figure = self._figure(image, self._place(image, point))
        return figure is not None and len(figure.mix) > 1

    def _place(self, image: Image, point: Point) -> complex:
        check_mark(image, point, colour=True)
        return complex(float(point[0]) * self._aspect, float(point[1]))

    def _figure(self, image: Image, place: complex) -> Figure | None:
        with suppress(NoFigure):
            return figure_at(image, None, self._aspect, place, self.constants)
        return None

    def teach(self, image: Image, point: Point, frame: int) -> None:
        place = self._place(image := as_image(image), point)
        if figure := self._figure(image, place):
            reach = 1.5 * patch_radius(figure, self._settings.radius, self.constants)
            self._taught.append(Mark(Excerpt(image, point, math.ceil(reach)), place, frame))

    def start(self, image: Image, point: Point, frame: int = 0, time: float | None = None) -> None:
        place = self._place(image := as_image(image), point)
        self._channels, self._restarts = image.shape[2:], None
        lessons = [mark for mark in self._taught if mark.frame != frame]
        for mark in lessons:
            self._check_channels(mark.image)
        set_out = partial(_follower, lessons, self._aspect, self._settings, self.constants)
        mark_at, marked = (float(point[0]), float(point[1])), Memory(image, place, frame)
        try:
            self._restarts = Restarts(set_out, image, marked, mark_at, self.constants)
        except NoFigure as error:
            raise featureless(point, frame, error.is_edge) from None

    def _check_channels(self, image: Image) -> None:
        if len(image.shape) < 2 or image.shape[2:] != self._channels:
            kind = "an RGB" if self._channels else "a 2-D grey"
            raise InputError(f"it was started on {kind} image, not one of shape {image.shape}")

    def update(
        self, image: Image, frame: int | None = None, time: float | None = None
    ) -> Estimate | None:
        if not (restarts := self._restarts):
            raise InputError("call start(image, (x, y)) before update(image)")
        if type(image) is not np.ndarray or image.ndim != 2 or self._channels:
            self._check_channels(image := as_image(image))
        if restarts.overlay is not None:
            image = Painted(image, restarts.overlay)
        follower = restarts.follower
        locked = follower.follow(image, follower.frame + 1 if frame is None else frame)
        return locked or restarts.check(image, follower.hold(image))

    @property
    def neurons(self) -> list[Neuron]:
        return self._restarts.follower.network.record(self._aspect) if self._restarts else []

    @property
    def size(self) -> int:
        return len(self._restarts.follower.network) if self._restarts else len(self._taught)


def _follower(
    lessons: list[Mark],
    aspect: float,
    settings: AnchoredSettings,
    constants: Constants,
    image: Image,
    ground: Memory,
) -> Follower:
    marks = [Mark(image, ground.place, ground.frame), *lessons]
    return Follower(marks, ground, aspect, settings, constants)
