"""A scene over a block of pictures, so that its memory does not grow with its length."""

from collections.abc import Iterator
from functools import cached_property, partial

import numpy as np

from testbed.effects.base import Window
from testbed.model.timeline import Timeline
from testbed.world.background import Backdrop
from testbed.world.cast import THICK, Actor, Cast
from testbed.world.flat import Flat
from testbed.world.layer import Painter
from testbed.world.spectrum import COLD, Spectrum
from testbed.world.view import STILL, Aim, Views, drift, rolled, through_lens

_CLOUD_RELIEF = 0.4  # the gain on a cloud's own texture
_BLUR_MARGIN = 12  # px, for shimmer and a sprite's soft edge


class _Appearance:
    """One actor over the block."""

    def __init__(self, actor: Actor, opacity: np.ndarray, views: Views, fps: float) -> None:
        self.actor, self.opacity, self._views = actor, opacity, views
        self.layer = actor.figure.layer(actor.motion, views, fps)
        self.looks = np.empty((2, len(opacity), 5))  # for grey and for colour
        self._beats = np.zeros(1)
        if actor.crowd and actor.members is not None:
            at, step = partial(actor.crowd.places, actor.members), 0.125 / fps
            lengths = self.layer.course.size[:, 1, None, None]
            self._places, self._beats = at(views.times) * lengths, actor.crowd.beats[actor.members]
            self._speeds = (at(views.times + step) - at(views.times - step)) * 4 * lengths

    def painter(self, row: int, aim: Aim) -> Painter:
        return self._crowd_painter(row, aim) if self.actor.crowd else self.layer.painter(row, aim)

    def _crowd_painter(self, row: int, aim: Aim) -> Painter:
        views, layer, made = self._views, self.layer, dict[int, Painter]()
        each = aim.against(self._places[row], self._speeds[row])
        drifts = drift(layer.speeds[row], each, views.row_time[row])
        centres = rolled(layer.course.xy[row] - each.offset, drifts, views.middle)
        streaks = np.abs(layer.streaks[row] - views.shutter[row] * each.speed)
        reach = (
            self._reach[row] * (1 + 2 * np.abs(drifts))
            + streaks
            + 3 * views.blur[row]
            + _BLUR_MARGIN
        )

        def painter(canvas: np.ndarray, left: int, top: int, look: np.ndarray) -> None:
            half = np.array(canvas.shape[1::-1]) / 2
            near = (np.abs(centres - half - (left, top)) < half + reach).all(axis=1)
            for n in np.flatnonzero(near).tolist():
                if n not in made:
                    made[n] = layer.painter(row, Aim(each.offset[n], each.speed[n]), self._beats[n])
                made[n](canvas, left, top, look)

        return painter

    def cover(self, aim: Aim, spots: np.ndarray) -> np.ndarray:
        """Its opacity at one spot in each picture."""
        cover = np.zeros(len(spots))
        for n, beats in enumerate(self._beats.tolist()):
            own = aim.against(self._places[:, n], self._speeds[:, n]) if self.actor.crowd else aim
            drifts = drift(self.layer.speeds, own, self._views.row_time)
            gaps = self.layer.taken(self.layer.course.xy, own) - spots
            near = np.hypot(*gaps.T) < self._reach * (1 + 3 * np.abs(drifts).max(axis=1))
            if len(rows := np.flatnonzero(near & (self.opacity > 0))):
                here = self.layer.cover(
                    rows, Aim(own.offset[rows], own.speed[rows]), spots[rows], beats
                )
                cover[rows] = np.maximum(cover[rows], here)
        return cover * self.opacity

    @cached_property
    def _reach(self) -> np.ndarray:
        return self.actor.figure.radius * self.layer.course.size[:, 1]


class Stage:
    def __init__(
        self, cast: Cast, backdrop: Backdrop, views: Views, timeline: Timeline,
        spectrum: Spectrum, fps: float,
    ) -> None:  # fmt: skip
        self.views, self._spectrum = views, spectrum
        self._backdrop = backdrop.over(views)
        self._haze = 1 - timeline.values("target.contrast", views.times)
        self._appearances = list(self._appearing(cast, fps))
        self.target = next(each for each in self._appearances if each.actor is cast.target)
        self._painting: tuple[int, Aim, list[tuple[Painter, np.ndarray]]] = -1, STILL, []

    def draw(self, row: int, aim: Aim, channels: int, window: Window) -> np.ndarray:
        """A new canvas. A picture's first one projects the solids."""
        if self.views.radial.item(row, 3):
            ideal = partial(self._ideal, row, aim, channels)
            canvas = through_lens(ideal, self.views.radial[row], *window)
        else:
            canvas = self._ideal(row, aim, channels, *window)
        return np.subtract(255, canvas, out=canvas) if self._spectrum.inverted else canvas

    def _ideal(
        self, row: int, aim: Aim, channels: int, left: int, top: int, width: int, height: int
    ) -> np.ndarray:
        # Only the latest picture's are kept, as frames may be held long after they are drawn.
        if self._painting[0] != row or self._painting[1] is not aim:
            painters = [(a.painter(row, aim), a.looks) for a in self._appearances if a.opacity[row]]
            self._painting = row, aim, painters
        canvas = self._backdrop.canvas(row, aim, channels, left, top, width, height)
        for painter, looks in self._painting[2]:
            painter(canvas, left, top, looks[channels // 3, row])
        return canvas

    def tags(self, aim: Aim) -> np.ndarray:
        return self.views.seen(self.target.layer.tags(aim), np.arange(len(self.views.times)))

    def hidden(self, aim: Aim) -> np.ndarray:
        """Whether the tag is out of the view, behind a body, or in thick cloud."""
        hidden = self._hidden_by_itself | (self.target.opacity == 0)
        spots, clearness = self.target.layer.tags(aim), np.ones(len(hidden))
        for each in self._appearances:
            if each.actor.hides and each.actor.cloud_level is None:
                hidden |= each.cover(aim, spots) >= 0.5
            elif each.actor.hides:
                clearness *= 1 - each.cover(aim, spots)
        return hidden | (1 - clearness >= THICK - 1e-6)

    @cached_property
    def _hidden_by_itself(self) -> np.ndarray:
        return self.target.layer.hides_own_tag()

    def _appearing(self, cast: Cast, fps: float) -> Iterator[_Appearance]:
        for actor in cast.actors:
            opacity = actor.opacity(self.views.times)
            if opacity.any() or actor is cast.target:
                appearance = _Appearance(actor, opacity, self.views, fps)
                looks = self._looks(actor, opacity)
                appearance.looks[0], appearance.looks[1] = (
                    looks[:, [0, 1, 2, 2, 2]],
                    looks[:, [0, 1, 3, 4, 5]],
                )
                yield appearance

    def _looks(self, actor: Actor, opacity: np.ndarray) -> np.ndarray:
        """Its gain and its opacity, and then the haze in grey, red, green and blue."""
        haze, infrared = self._haze * actor.hazy, self._spectrum.infrared
        own, veils = opacity * (1 - haze), (opacity * haze)[:, None] * self._backdrop.levels
        if actor.cloud_level is not None:
            own = own * (2 * COLD if infrared else 1)
            own, veils = (
                own * _CLOUD_RELIEF,
                veils + own[:, None] * (actor.cloud_level - 128 * _CLOUD_RELIEF),
            )
        elif infrared and isinstance(actor.figure, Flat):  # a sprite has no heat: take its negative
            own, veils = -own, veils + 255 * own[:, None]
        return np.column_stack([own, opacity, veils])
