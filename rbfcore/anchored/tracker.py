"""The anchored tracker: it follows the marked figure, and learns what at the mark was not it."""

import math
from contextlib import suppress

import numpy as np

from rbfcore.anchored.constants import FITTED
from rbfcore.anchored.figure import Figure, figure_at
from rbfcore.anchored.follower import Follower, Mark
from rbfcore.anchored.ground import Memory
from rbfcore.anchored.matching import MISFIT_FLOOR, patch_radius
from rbfcore.anchored.overlay import Painted, find_overlay
from rbfcore.anchored.parting import UNEXPLAINED, Excerpt, cut_figure, is_left_behind, unexplained
from rbfcore.anchored.scale import NoFigure
from rbfcore.anchored.settings import AnchoredSettings
from rbfcore.errors import InputError
from rbfcore.tracker import Estimate, Image, NetworkTracker, Neuron, Point
from rbfcore.window import as_image, check_mark, featureless

PARTED = 4.0  # sizes from the mark at which the figure has left it
PARTING_TRIES, OVERLAY_TRIES = 12, 3  # each of the latter takes whole frames
SETTLED = 3  # sightings
STILL = 0.2  # sizes a frame
SAME = 0.95  # likeness
CUT_LIKENESS = 0.5  # that a figure which is cut out must be found with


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
        self._follower: Follower | None = None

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
        self._point, self._channels = (float(point[0]), float(point[1])), image.shape[2:]
        self._lessons = [mark for mark in self._taught if mark.frame != frame]
        for mark in self._lessons:
            self._check_channels(mark.image)
        self._mark = Memory(image, place, frame)
        self._overlay: np.ndarray | None = None
        self._tries, self._overlay_tries, self._is_cut = PARTING_TRIES, OVERLAY_TRIES, False
        self._follower = None
        try:
            self._follower = self._set_out(image, self._mark)
        except NoFigure as error:
            raise featureless(point, frame, error.is_edge) from None

    def _set_out(self, image: Image, ground: Memory) -> Follower:
        marks = [Mark(image, ground.place, ground.frame), *self._lessons]
        follower = Follower(marks, ground, self._aspect, self._settings, self.constants)
        if self._follower:  # the record shows the mark as it was given
            follower.network.marks[0].patch = self._follower.network.marks[0].patch
        return follower

    def _check_channels(self, image: Image) -> None:
        if len(image.shape) < 2 or image.shape[2:] != self._channels:
            kind = "an RGB" if self._channels else "a 2-D grey"
            raise InputError(f"it was started on {kind} image, not one of shape {image.shape}")

    def update(
        self, image: Image, frame: int | None = None, time: float | None = None
    ) -> Estimate | None:
        if not (follower := self._follower):
            raise InputError("call start(image, (x, y)) before update(image)")
        self._check_channels(image := as_image(image))
        if self._overlay is not None:
            image = Painted(image, self._overlay)
        if locked := follower.follow(image, follower.frame + 1 if frame is None else frame):
            return locked
        answer = follower.hold(image)
        if self._tries and (marked := self._mark.image_like(image)) is not None:
            return self._part(follower, marked, image, answer)
        return answer

    def _part(
        self, follower: Follower, marked: Image, image: Image, answer: Estimate | None
    ) -> Estimate | None:
        """If the follower has stayed with the ground, start again from the mark without that."""
        size, point, least = follower.figure.size, self._point, self.constants.parting_change
        if not (answer or self._is_cut) and follower.leader.count > SETTLED:
            return None  # it is hidden; a follower that stays with the ground is not lost
        tag = answer[:2] if answer and follower.misfit < self.constants.lock_below else None
        # A close fit that moves, or a very close one, has not stayed with any ground.
        away = math.dist(tag, point) if tag else 0.0
        is_close = follower.misfit < (
            self.constants.rigid_below if away > 0.5 else MISFIT_FLOOR / 2
        )
        is_close |= away > size / 3 and follower.likeness > SAME
        is_behind = self._is_cut or (
            not is_close and is_left_behind(marked, image, point, tag, size, least)
        )
        has_moved = is_behind or (answer and math.dist(answer[:2], point) > size / 2)
        self._tries -= is_behind
        if self._has_parted(follower) and (self._is_cut or not is_behind):
            self._tries = 0
        if not is_behind:
            follower.distrust(answer, is_behind=False)
        if not has_moved:
            return answer
        with suppress(NoFigure):
            if found := self._without_overlay(follower, marked, image):
                return found
            if is_behind and (picture := cut_figure(marked, image, point, size)):
                follower.unlock()
                if found := self._with_cut_figure(follower, marked, image, picture):
                    return found
                return follower.distrust(answer, is_behind=not self._has_parted(follower))
        return answer

    def _has_parted(self, follower: Follower) -> bool:
        leader = follower.leader
        away = abs(leader.place - self._mark.place)
        return not leader.unseen and away > PARTED * follower.figure.size

    def _without_overlay(self, old: Follower, marked: Image, image: Image) -> Estimate | None:
        if not self._overlay_tries or self._is_cut or old.misfit < MISFIT_FLOOR:
            return None
        if (lines := find_overlay(marked, image, self._point, old.figure.size)) is None:
            return None
        self._overlay_tries -= 1
        marked, image = Painted(marked, lines), Painted(image, lines)
        mark = Memory(marked, self._mark.place, self._mark.frame)
        found = _catch_up(new := self._set_out(marked, mark), old, image)
        k = self.constants
        if not (new.misfit < k.lock_below and new.residual < k.fresh_share * old.residual):
            return None
        self._follower, self._mark, self._overlay = new, mark, lines
        self._tries, self._overlay_tries = PARTING_TRIES, 0
        return found

    def _with_cut_figure(
        self, old: Follower, marked: Image, image: Image, picture: Image
    ) -> Estimate | None:
        new = self._set_out(
            picture, Memory(marked, self._mark.place, self._mark.frame, hides=False)
        )
        if self._is_cut and old.leader.sighting:
            new.go_on_from(old)
        found, seen = _catch_up(new, old, image), new.leader.sighting
        if not (found and seen and seen.likeness > CUT_LIKENESS and not seen.rival):
            return None
        if self._is_cut:
            # What is found again and again in one place is the ground that it uncovered.
            if abs(old.leader.velocity) < STILL * new.figure.size:
                return None
        else:
            # The better the old follower fits, the surer this must be.
            share = UNEXPLAINED if old.misfit < self.constants.lock_below / 2 else 1.0
            if unexplained(marked, image, self._point, found[:2], new.figure.size) > share:
                return None
        self._follower, self._is_cut = new, True
        if self._has_parted(new):
            self._tries = 0
            return found
        # Until the figure is clear of the mark, only a part of it has been seen.
        new.unlock()
        self._tries = max(self._tries, 1)
        return found._replace(uncertainty=math.hypot(found.uncertainty, new.figure.size / 2))

    @property
    def neurons(self) -> list[Neuron]:
        return self._follower.network.record(self._aspect) if self._follower else []

    @property
    def size(self) -> int:
        return len(self._follower.network) if self._follower else len(self._taught)


def _catch_up(new: Follower, old: Follower, image: Image) -> Estimate | None:
    new.frame = old.frame  # the figure may have rested until now, so this counts as one step
    return new.follow(image, old.frame) or new.hold(image)
