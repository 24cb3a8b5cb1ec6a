"""The figure's body: the pixels around the tag that move with it, and none of the ground's.

It begins as all of one picture. Other frames cut away whatever has not moved as the tag has.
"""

import math
from typing import NamedTuple

import numpy as np

from rbfcore.anchored.alignment import agreement, carry
from rbfcore.anchored.constants import Constants
from rbfcore.anchored.figure import Figure
from rbfcore.anchored.layers import best_shift, noise_of, pooled, smoothed, squared_change
from rbfcore.anchored.matching import grain_for
from rbfcore.anchored.pose import UNCHANGED, Shape
from rbfcore.anchored.prototype import CONTRAST, FACTS, HABIT, LAST, MEAN, NOISE, extract, steepness
from rbfcore.anchored.scale import bell, offsets
from rbfcore.anchored.view import SQUARE, View, look, plane_at
from rbfcore.tracker import Image

# Its radius, over the one given, and the share of that at which its points thin to half. A clean
# body is mostly right, and reaches far. Any other stays near the tag, where the figure is.
CLEAN_EXTENT, EXTENT = (1.4, 0.5), (1.0, 0.25)
LEAST_NOISE = 0.025  # of the picture's contrast
FLAT_CLAIM = 0.05
SLIP = 0.2  # cells by which an edge may be off, and not have changed
SEARCH = 16  # cells each way, at most
CLEAR = 4.0  # cells between two layers that have parted
OWNS = 0.8  # of the change at the tag, which another layer must get under to have it

# The sightings at which the ground is looked for as a second layer, and at which it is cut anew.
PARTINGS, CUTS = (1, 2, 3, 4, 6, 8, 12), (1, 4, 8, 16)
RECUT_SUPPORT, RECUT_AFTER = 0.6, 3  # so it is too, under this support and after these sightings
HABIT_RISE, HABIT_FALL = 0.2, 0.03

LEAST_SUPPORT, LEAST_TIGHTNESS, LEAST_SIDE = 0.3, 0.7, 0.7  # of a firm pose
OPENING, FALL = 0.6, 0.12  # the growth of the gap in sizes, or the fall of support, in one frame


class Pose(NamedTuple):
    position: complex
    turn: complex
    strain: complex
    gain: float  # with `level`, takes the body's levels to the frame's
    level: float
    variance: float
    support: float = 0.0  # the share of its textured points that fit
    grip: float = 0.0  # the share of all its points that fit, and would not at a pose nearby
    tightness: float = 0.0  # of those that fit: about 0.9 if the rest is noise, and 0.65 by chance
    side: float = 0.0  # 1 if they all lie in one direction from the tag, and 0 if all around it
    gap: float = math.inf  # from the tag to the nearest of them


class _Cut(NamedTuple):
    points: np.ndarray
    change: np.ndarray  # of each pixel, over what noise and a slip allow
    pose: Pose


class Body:
    """With `is_clean`, no ground was passing near the tag in its picture."""

    def __init__(
        self,
        figure: Figure,
        radius: float,
        image: Image,
        place: complex,
        is_clean: bool,
        constants: Constants,
    ) -> None:
        reach, focus = CLEAN_EXTENT if is_clean else EXTENT
        self._radius, self._focus = reach * radius, reach * focus * radius
        self._figure, self._grain, self._k = figure, grain_for(radius), constants
        plane, origin, pitch = plane_at(
            image, figure.aspect, place, self._radius * SQUARE, self._grain, figure.tone
        )
        self._plane, self._corner, self._pitch = plane, origin - place, pitch
        self._smooth, steep = smoothed(plane, 1 / 8), steepness(plane)
        noise, contrast = noise_of(plane - self._smooth), float(plane.std())
        self._noise = math.hypot(noise, LEAST_NOISE * contrast) + 1e-15
        # A faint marking inside the figure is worth nearly as much as its outline, which the
        # ground changes.
        claims = np.sqrt(np.maximum(steep - 1.3 * noise - 0.01 * contrast, 0))
        self._claims = claims / (claims.mean() + 1e-30) + FLAT_CLAIM
        self._allowed = 1.7 * self._noise**2 + SLIP**2 * pooled(steep * steep)
        xs, ys = offsets(View(plane[None], origin, pitch), place)
        self._near = np.outer(bell(ys, 1.5 * figure.size), bell(xs, 1.5 * figure.size)).ravel()
        self._recalled = unchanged = np.zeros_like(plane)
        start = Pose(place, *UNCHANGED, 1.0, 0.0, 0.0, grip=1.0, gap=figure.size)
        self._cut = _Cut(self._points(unchanged), unchanged, start)
        self._is_clean = self._is_parted = is_clean
        self.count = self._cut_at = 0  # its sightings, and that of its last cut
        self.was_tight = False  # in either of its last two sightings
        self.has_opened = False  # whether less of it was at the tag in the last than before

    @property
    def pose(self) -> Pose:
        return self._cut.pose

    @property
    def noise(self) -> float:
        """The misfit that noise alone would give."""
        return self._cut.points.item(FACTS, NOISE)

    def recall(self, image: Image, position: complex, shape: Shape) -> bool:
        """Cut it for good by an earlier frame, if it was there in this pose, as no ground was."""
        start = self.pose
        if not self.follow(image, position, shape, self._figure.size / 2):
            return False
        self._cut, self.count = self._cut._replace(pose=start), 0
        self._recalled = self._cut.change
        return True

    def follow(self, image: Image, position: complex, shape: Shape, gate: float) -> Pose | None:
        """Its pose within `gate` of a guess, if it has a firm one."""
        figure, last, count = self._figure, self.pose, self.count + 1
        guess = last._replace(position=position, turn=shape[0], strain=shape[1])
        search = min(SEARCH, int(gate / self._grain) + 1)
        reach = (self._radius * abs(guess.turn) + (search + 2) * self._grain) * SQUARE
        view = look(image, figure.aspect, position, reach, self._grain, figure.tone)
        cut = self._found(view, guess, search)
        uncut, is_parted, cut_at = cut.pose, self._is_parted, count
        if uncut.grip < self._k.least_grip / 3 or abs(uncut.position - position) > gate:
            return None
        is_worn = uncut.support < RECUT_SUPPORT and count > self._cut_at + RECUT_AFTER
        if not is_parted and count in PARTINGS:
            cut, is_parted = self._parted(view, uncut, guess, search, gate)
        elif is_worn or count in CUTS:
            earlier = np.maximum(cut.change / 2, self._recalled)
            change = np.maximum(earlier, self._change(self._squares(view, uncut)))
            cut = self._cut_by(view, change, uncut)
        else:
            cut_at = self._cut_at
        if not self._is_firm(cut.pose):
            return None
        if count > CUTS[1]:  # a cut keeps what fits, so only the fit before it is evidence
            cut = cut._replace(pose=cut.pose._replace(tightness=uncut.tightness))
        widest = max(last.gap + OPENING * figure.size, figure.size)
        self.has_opened = uncut.gap > widest or uncut.support < last.support - FALL
        self.was_tight = max(last.tightness, cut.pose.tightness) > self._k.rigid_tightness
        self._cut, self._is_parted, self.count, self._cut_at = cut, is_parted, count, cut_at
        rise = np.minimum(cut.points[LAST] ** 2, 1) - cut.points[HABIT]
        cut.points[HABIT] += np.maximum(HABIT_RISE * rise, HABIT_FALL * rise)
        return cut.pose

    def _found(self, view: View, guess: Pose, search: int) -> _Cut:
        points, change, last = self._cut
        pose = self._fit(view, points, guess)
        if pose.grip < 0.7 * last.grip:
            found = self._fit(view, other := points.copy(), guess, search)
            if found.support > pose.support and found.grip > pose.grip:
                return _Cut(other, change, found)
        return _Cut(points, change, pose)

    def _is_firm(self, pose: Pose) -> bool:
        # What lies all around the tag, or apart from it, may be a ground that the figure has left.
        is_attached = self.count > 0 or pose.gap < 3 * self._figure.size + 3
        return (
            (self._is_clean or (is_attached and pose.side > LEAST_SIDE))
            and pose.support > LEAST_SUPPORT
            and pose.grip > self._k.least_grip
            and pose.tightness > LEAST_TIGHTNESS
        )

    def _is_behind(self, one: Pose, other: Pose) -> bool:
        is_ring = one.side < LEAST_SIDE / 2 and one.gap > self._figure.size + 2
        return is_ring and self._is_firm(other)

    def _parted(
        self, view: View, pose: Pose, guess: Pose, search: int, gate: float
    ) -> tuple[_Cut, bool]:
        """Of the layer in this pose and the one that is left over, that which has the tag.

        The flag tells whether the two have moved clear of each other.
        """
        squares, grip = self._squares(view, pose), self._k.least_grip
        first = self._cut_by(view, self._change(squares), pose)
        explained = 1 / (first.change + 1e-6)
        other = self._fit(view, self._points(explained), guess, search)
        is_same = abs(other.position - pose.position) < self._grain / 2
        if is_same or other.grip < grip / 3 or abs(other.position - guess.position) > gate:
            return first, False
        change = np.maximum(self._change(self._squares(view, other)), explained)
        other = self._cut_by(view, change, other).pose
        is_clear = abs(other.position - pose.position) > CLEAR * self._grain and other.grip > grip
        others = self._squares(view, other)
        # The tag is with the layer that changes less there, unless that only lies around it.
        is_less = self._near @ others.ravel() < OWNS * (self._near @ squares.ravel())
        has_tag = is_less or self._is_behind(first.pose, other)
        if not has_tag or self._is_behind(other, first.pose):
            return first, is_clear
        # What both layers explain is flat, and is only thinned out.
        change = self._change(others)
        second = self._cut_by(view, np.maximum(change, np.minimum(explained, 2)), other)
        return second._replace(change=change), is_clear

    def _cut_by(self, view: View, change: np.ndarray, pose: Pose) -> _Cut:
        points = self._points(change)
        return _Cut(points, change, self._fit(view, points, pose))

    def _points(self, change: np.ndarray) -> np.ndarray:
        claims, radius, noise = self._claims / (1 + change * change), self._radius, self._noise
        points = extract(
            self._plane, self._corner, self._pitch, claims, radius, radius, self._focus, noise
        )
        points[FACTS, NOISE] = (noise / (points.item(FACTS, CONTRAST) or noise)) ** 2
        return points

    def _fit(self, view: View, points: np.ndarray, guess: Pose, search: int = 0) -> Pose:
        (plane,), origin, pitch = view
        mean, contrast = points.item(FACTS, MEAN), points.item(FACTS, CONTRAST)
        position, turn, strain, gain, level = guess[:5]
        light = gain * mean + level, gain * contrast
        if search and contrast:
            place = position - origin
            position += best_shift(plane, pitch, points, place, turn, strain, light, search)
        *pose, variance = carry(plane, origin, pitch, points, position, turn, strain, light)
        if not variance < math.inf:
            return Pose(*guess[:5], math.inf)
        position, turn, strain, (level, spread) = pose
        gain, figures = spread / contrast, agreement(plane, origin, pitch, points, *pose)
        return Pose(position, turn, strain, gain, level - gain * mean, variance, *figures)

    def _squares(self, view: View, pose: Pose) -> np.ndarray:
        # With bilinear sampling, this smooths about as much as the body's own picture is smoothed.
        now, position = smoothed(view.cells[0], 0.08), pose.position - view.origin
        return squared_change(self._smooth, self._corner, self._pitch, now, position, *pose[1:5])

    def _change(self, squares: np.ndarray) -> np.ndarray:
        return np.minimum(pooled(squares) / self._allowed, 1e6)
