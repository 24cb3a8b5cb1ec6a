"""A mesh as a figure in a scene: its tag, its poses and its light."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from rbfcore.errors import InputError
from testbed.model.settings.scene import Target
from testbed.model.timeline import Timeline
from testbed.world import paint
from testbed.world.layer import Layer, Motion, Painter
from testbed.world.motion.course import Course, Perspective
from testbed.world.solids import projection, raster
from testbed.world.solids.mesh import Mesh, unit
from testbed.world.solids.ready import paint_of, ready_mesh
from testbed.world.view import (
    NO_DISTORTION,
    STILL,
    Aim,
    Views,
    drift,
    lens,
    ripple_reach,
    streak_of,
)

_SKIN = 0.004  # lengths by which a surface must be before the tag, to hide it
_NEAREST = 1.5  # radii from the camera; it is drawn as from there when it comes nearer
_SWEEP = 1.5  # pixels that a part may turn through between two moments of an exposure
# A pose's columns, after the nine of its attitude.
_CENTRE, _SHEAR, _STRETCH, _BEATS = np.s_[9:11], 15, 16, 18


def solid_of(target: Target, largest: float, timeline: Timeline, infrared: bool) -> Solid:
    """`largest` is the most that its size will be."""
    model, tag = target.model, target.tag
    if isinstance(model, Path):
        from testbed.world.solids.mesh_file import read_mesh

        own_paint = paint_of(target.colour) if target.colour else None
        mesh = read_mesh(model, target.nose, target.up, own_paint)
    else:
        mesh = ready_mesh(str(model), largest, target.colour, target.trim, target.pattern)
    if tag == "centre":
        return Solid(mesh, None, timeline, infrared)
    point = mesh.nose if tag == "nose" else mesh.from_own_axes @ (*tag, 1)
    if point is None:
        raise InputError(
            f"{model}: which end is its nose? Set target.nose to an axis such as +x or -y, "
            "or target.tag to centre or X,Y,Z"
        )
    if (np.abs(point) > np.abs(mesh.points).max(axis=0) + 0.05).any():
        units = (
            "in the file's own units" if isinstance(model, Path) else "in lengths from its centre"
        )
        raise InputError(f"target.tag is outside {model}: give X,Y,Z {units}")
    return Solid(mesh, point, timeline, infrared)


def _perspective(course: Course) -> Perspective:
    assert course.perspective
    return course.perspective


@dataclass(frozen=True)
class Solid:
    mesh: Mesh
    point: np.ndarray | None  # its tag; None is its centre, which it never hides
    timeline: Timeline
    infrared: bool

    @property
    def metres(self) -> float:
        return self.mesh.metres

    @cached_property
    def _reach(self) -> float:
        """From its centre, however its parts turn."""
        pivots = self.mesh.hinges[self.mesh.joints, :3]
        arms = np.linalg.norm(self.mesh.points - pivots, axis=1)
        return (np.linalg.norm(pivots, axis=1) + arms).max()

    @property
    def radius(self) -> float:
        return 2 * self._reach  # with room for perspective

    def closeness(self, course: Course) -> np.ndarray:
        return np.minimum(_perspective(course).closeness, 1 / (_NEAREST * self._reach))

    def tag(self, course: Course) -> np.ndarray:
        return course.xy if self.point is None else self.tag_and_nearness(course)[0]

    def tag_and_nearness(self, course: Course) -> tuple[np.ndarray, np.ndarray]:
        view = _perspective(course)
        tag = view.attitude @ self.point
        scale = 1 / (1 + tag[:, 2] * self.closeness(course))
        across = (tag[:, :2] - view.sight * tag[:, 2:]) * (scale * course.size[:, 1])[:, None]
        return course.xy + across, -tag[:, 2] * scale

    def layer(self, motion: Motion, views: Views, fps: float) -> Layer:
        return _SolidLayer(self, motion, views, fps)

    def poses(self, course: Course, middle: float) -> np.ndarray:
        """Rows for `projection.project`, through a global shutter."""
        view, count = _perspective(course), len(course.xy)
        place = course.xy, course.size[:, 1], view.sight, self.closeness(course)
        shutter = np.tile([0, 1, middle], (count, 1))
        return np.column_stack([view.attitude.reshape(count, 9), *place, shutter, view.beats])

    def lights(self, course: Course, times: np.ndarray) -> np.ndarray:
        """Rows for `Rasteriser.fill`."""
        view, values = _perspective(course), self.timeline.values
        around, up = (
            np.radians(values(f"background.sun_{n}", times)) for n in ("azimuth", "elevation")
        )
        sun = np.stack([np.sin(around) * np.cos(up), -np.cos(around) * np.cos(up), np.sin(up)], 1)
        sun = np.einsum("nij,nj->ni", view.camera, sun)
        mirror = unit(sun - unit(np.column_stack([view.sight, np.ones(len(times))])))
        glint = values("target.glint", times) * (0.2 if self.infrared else 0.7)
        infrared = np.full(len(times), self.infrared)
        return np.column_stack(
            [sun, view.camera[:, :, 2], mirror, glint, infrared, self.closeness(course)]
        )


class _SolidLayer(Layer):
    def __init__(self, solid: Solid, motion: Motion, views: Views, fps: float) -> None:
        super().__init__(solid, motion, views, fps)
        self._solid, self._mesh, self._motion, self._fps = solid, solid.mesh, motion, fps
        self._poses = solid.poses(self.course, views.middle)
        self._lights = solid.lights(self.course, views.times)
        # The vertices that an exposure may smear: none, those on hinges, or all.
        self._moving = [solid.mesh.joints >= first for first in (len(solid.mesh.hinges), 1, 0)]

    def painter(self, row: int, aim: Aim, beats: float = 0) -> Painter:
        mesh, views = self._mesh, self.views
        poses, streak, moving = self._poses[row : row + 1], self.streaks[row], self._moving[0]
        if shutter := views.shutter.item(row):
            moments, whole, exposures = self._exposures
            streak, step = streak - shutter * aim.speed, raster.SAMPLES // moments[row]
            if moments[row] > 1:
                poses = np.vstack([poses, exposures[row, step // 2 :: step]])
                moving = self._moving[1 + whole[row]]
        if aim is not STILL or views.row_time.item(row):
            poses = self._aimed(poses, row, aim, beats)
        screens = np.empty((len(poses), len(mesh.points), 3))
        placings = np.empty((len(poses), len(mesh.hinges), 3, 4))
        bounds = [
            projection.project(
                mesh.points, mesh.joints, mesh.hinges, poses[n], screens[n], placings[n]
            )
            for n in range(len(poses))
        ]
        if len(bounds) > 1:
            bounds = [[*np.min(bounds, axis=0)[:3].tolist(), *np.max(bounds, axis=0)[3:].tolist()]]
        least_x, least_y, farthest, most_x, most_y, nearest = bounds[0]
        light = self._lights[row]
        fill = partial(self._rasteriser.fill, screens, placings, moving, (farthest, nearest), light)
        box = math.floor(least_x), math.floor(least_y), math.ceil(most_x) + 1, math.ceil(most_y) + 1
        blur, smear = lens(views.blur.item(row)), streak_of(*streak.tolist())
        return partial(_paint, _Patches(fill), box, blur, smear, views.ripples[row])

    def cover(self, rows: np.ndarray, aim: Aim, spots: np.ndarray, beats: float = 0) -> np.ndarray:
        return np.isfinite(self._hits(self._aimed(self._poses[rows], rows, aim, beats), spots))

    def outline(self, row: int, aim: Aim) -> np.ndarray:
        mesh, pose = self._mesh, self._aimed(self._poses[row : row + 1], row, aim, 0)[0]
        screen, placings = np.empty((len(mesh.points), 3)), np.empty((len(mesh.hinges), 3, 4))
        projection.project(mesh.points, mesh.joints, mesh.hinges, pose, screen, placings)
        return screen[:, :2]

    def hides_own_tag(self) -> np.ndarray:
        if self._solid.point is None:
            return super().hides_own_tag()
        spots, nearness = self._solid.tag_and_nearness(self.course)
        return self._hits(self._poses, spots) > nearness + _SKIN

    def _hits(self, poses: np.ndarray, spots: np.ndarray) -> np.ndarray:
        mesh, spots = self._mesh, np.ascontiguousarray(spots)
        return projection.nearest_hits(
            mesh.points, mesh.joints, mesh.hinges, mesh.triangles, poses, spots
        )

    def _aimed(
        self, poses: np.ndarray, rows: np.ndarray | int, aim: Aim, beats: float
    ) -> np.ndarray:
        poses, drifts = poses.copy(), drift(self.speeds[rows], aim, self.views.row_time[rows])
        poses[:, _CENTRE] -= aim.offset
        poses[:, _SHEAR], poses[:, _STRETCH] = drifts[..., 0], 1 / (1 - drifts[..., 1])
        poses[:, _BEATS] += beats
        return poses

    @cached_property
    def _rasteriser(self) -> raster.Rasteriser:
        return raster.Rasteriser(self._mesh)

    @cached_property
    def _exposures(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """How many moments each exposure needs, whether the body does too, and 16 poses.

        They share one centre, since the streak takes care of its travel.
        """
        views, count = self.views, raster.SAMPLES
        delays = np.outer(views.shutter / self._fps, (np.arange(count) + 0.5) / count - 0.5)
        course = self._motion(views.times.repeat(count), delays.ravel())
        poses = self._solid.poses(course, views.middle).reshape(len(delays), count, -1)
        poses[:, :, _CENTRE] = self.course.xy[:, None]
        steps, radii = np.abs(np.diff(poses, axis=1)), self.course.size[:, 1] / 2 / _SWEEP
        body = steps[..., :9].max(axis=2).sum(axis=1) * radii
        hertz = np.abs(self._mesh.hinges[:, 6]).max()
        parts = 2 * np.pi * hertz * steps[..., _BEATS].sum(axis=1) * radii
        return 2 ** np.ceil(np.log2(np.clip(body + parts, 1, count))).astype(int), body > 1, poses


class _Patches:
    """Trackers ask for windows that overlap, so only what the last one lacked is rasterised."""

    def __init__(self, fill: Callable[[int, int, np.ndarray], None]) -> None:
        self._fill = fill
        self._last: tuple[int, int, np.ndarray] | None = None

    def get(self, left: int, top: int, width: int, height: int, channels: int) -> np.ndarray:
        patch, missing = np.zeros((height, width, channels), np.float32), None
        if self._last and self._last[2].shape[2] == channels:
            x, y, last = self._last[0] - left, self._last[1] - top, self._last[2]
            x0, y0 = max(x, 0), max(y, 0)
            x1, y1 = min(x + last.shape[1], width), min(y + last.shape[0], height)
            if x0 < x1 and y0 < y1:
                patch[y0:y1, x0:x1] = last[y0 - y : y1 - y, x0 - x : x1 - x]
                missing = [
                    (0, 0, width, y0),
                    (0, y1, width, height),
                    (0, y0, x0, y1),
                    (x1, y0, width, y1),
                ]
        if missing is None:
            self._fill(left, top, patch)
        for x0, y0, x1, y1 in missing or ():
            if x0 < x1 and y0 < y1:
                part = np.ascontiguousarray(patch[y0:y1, x0:x1])
                self._fill(left + x0, top + y0, part)
                patch[y0:y1, x0:x1] = part
        self._last = left, top, patch
        return patch


def _paint(
    patches: _Patches, box: tuple[int, int, int, int],
    blur: np.ndarray, smear: np.ndarray, ripple: np.ndarray,
    canvas: np.ndarray, left: int, top: int, look: np.ndarray,
) -> None:  # fmt: skip
    """Rasterise as much of a solid's box as the canvas needs, and ripple, blur and blend it."""
    rows, columns, colours = canvas.shape
    pad_x, pad_y = blur.size // 2 + smear.shape[1] // 2, blur.size // 2 + smear.shape[0] // 2
    bend = ripple_reach(ripple) + 2 if ripple.size else 0
    x0, y0 = max(box[0] - pad_x - bend, left), max(box[1] - pad_y - bend, top)
    width = min(box[2] + pad_x + bend, left + columns) - x0
    height = min(box[3] + pad_y + bend, top + rows) - y0
    if width <= 0 or height <= 0:
        return
    x, y, wide, high = x0 - pad_x, y0 - pad_y, width + 2 * pad_x, height + 2 * pad_y
    channels = colours + 1
    patch = patches.get(x - bend, y - bend, wide + 2 * bend, high + 2 * bend, channels)
    if bend:
        patch = paint.resampled(patch, x - bend, y - bend, x, y, wide, high, ripple, NO_DISTORTION)
    soft = paint.blurred(patch.ravel(), wide * channels, channels, blur, smear)
    paint.lay_over(
        canvas, x0 - left, y0 - top, width, height, soft, wide * channels, channels, look
    )
