"""What lies behind everything: sky, trees, a room, a plain colour, a photograph or a video."""

import math

import numpy as np

from testbed.model.scenario import Scenario
from testbed.model.streams import stream
from testbed.model.timeline import Timeline
from testbed.world import backdrops, paint
from testbed.world.motion.flight import Flight
from testbed.world.spectrum import COLD, USUAL_SKY, Spectrum
from testbed.world.view import STILL, Aim, Views, drift, lens, streak_of

_WHITENING = np.array([1.3, 0.97, 0.37])  # clouds are less blue than the sky between them
_BAND = 32  # rows of trees drawn at a time, so that they stay in the cache
_CUT_REACH = 200.0  # px by which a cut moves a room or a video
_CUT_FRAMES = 97  # by which it moves a video on


class Backdrop:
    """Each view that the cuts go between has its kind: a scenery, "photo" or "video"."""

    def __init__(self, scenario: Scenario, seed: int, timeline: Timeline, flight: Flight) -> None:
        self.background = background = scenario.background
        self.timeline, self.flight, self.fps = timeline, flight, scenario.clock.fps
        self.spectrum, self.height = Spectrum.of(scenario), scenario.camera.height
        own = "video" if background.video else "photo" if background.photo else background.scenery
        self.kinds = [view.scenery or own for view in flight.cuts.views]
        self._origins = stream(seed, "backdrop").uniform(0, 4096, (len(self.kinds), 2))
        # Tiles are blurred once, by the least that the lens will, and windows by any more.
        times = np.array(
            [0, *(event.time + event.details.get("over", 0) for event in timeline.events)]
        )
        self.blur = timeline.values("camera.blur", times).min().item()
        if background.video:
            from testbed.world.played import PlayedVideo

            shape = scenario.camera.height, scenario.camera.width
            self.video = PlayedVideo(background.video, shape)
        elif background.photo:
            backdrops.photograph(background.photo, self.blur, 1)  # to refuse a bad file at once

    def over(self, views: Views) -> _BackdropLayer:
        return _BackdropLayer(self, views)

    def shifts(self, times: np.ndarray, delay: float = 0) -> np.ndarray:
        """(time, [the far tile, the trees], [x, y]): what is added to a pixel to find its texel."""
        view, times = self.flight.cuts.view_at(times), times + delay
        origin, shake, kinds = (
            self._origins[view],
            self.flight.shake(times),
            np.array(self.kinds)[view],
        )
        far = origin + self.flight.pan(times) - shake
        near = far.copy()
        foot = self.timeline.values("background.horizon", times) * self.height
        near[:, 1] = backdrops.TREE_FOOT - foot - shake[:, 1]
        aside = (origin / 2048 - 1) * (_CUT_REACH, 0)
        share = np.where(view, 1, self.background.room_spread / _CUT_REACH)
        room = backdrops.ROOM_CENTRE - self.flight.centre + aside * share[:, None]
        for kind, place in (("room", room), ("video", aside * (view > 0)[:, None])):
            far[kinds == kind] = (place - shake)[kinds == kind]
        return np.stack([far, near], axis=1)


class _BackdropLayer:
    """The backdrop over a block of pictures."""

    def __init__(self, backdrop: Backdrop, views: Views) -> None:
        self._backdrop, self._views, times = backdrop, views, views.times
        cuts, values = backdrop.flight.cuts, backdrop.timeline.values
        self._view = view = cuts.view_at(times)
        skies = np.array([np.nan if each.sky is None else each.sky for each in cuts.views])[view]
        self._sky = np.where(np.isnan(skies), values("background.sky", times), skies)
        colour, tint = backdrop.background.colour, backdrop.spectrum.tint
        tints = [
            tint(colour if kind in ("sky", "trees", "plain") else None, kind in ("sky", "trees"))
            for kind in backdrop.kinds
        ]
        self.levels = self._sky[:, None] * np.array(tints)[view]  # grey, red, green and blue
        infrared = backdrop.spectrum.infrared
        self._clouds = values("background.clouds", times) * (2 * COLD if infrared else 1)
        self._gradient = values("background.gradient", times) * (COLD if infrared else 1)
        self._contrast = values("background.photo_contrast", times) * (-COLD if infrared else 1)
        self._slides = np.pad(backdrop.shifts(times), ((0, 0), (0, 0), (0, 2)))
        self._speeds = np.zeros((len(times), 2, 2))
        if views.pan_shutter.any() or views.row_time.any():
            step = 0.125 / backdrop.fps
            self._speeds = (backdrop.shifts(times, -step) - backdrop.shifts(times, step)) * 4
        self._more_blur = np.sqrt(np.maximum(views.blur**2 - backdrop.blur**2, 0))

    def canvas(self, row: int, aim: Aim, channels: int, *window: int) -> np.ndarray:
        """A new one."""
        shutter, more_blur = self._views.pan_shutter.item(row), self._more_blur.item(row)
        if not (shutter or more_blur):
            return self._sharp(row, aim, channels, *window)
        is_near = self._backdrop.kinds[self._view[row]] == "trees"
        streak = shutter * (self._speeds[row, int(is_near)] - aim.speed)
        blur, smear = lens(more_blur), streak_of(*streak.tolist())
        pad_x, pad_y = blur.size // 2 + smear.shape[1] // 2, blur.size // 2 + smear.shape[0] // 2
        left, top, width, height = window
        wide = width + 2 * pad_x
        # One more row, since the blur leaves the last one short.
        sharp = self._sharp(
            row, aim, channels, left - pad_x, top - pad_y, wide, height + 2 * pad_y + 1
        )
        soft = paint.blurred(sharp.ravel(), wide * channels, channels, blur, smear)
        return soft[: height * wide * channels].reshape(height, wide, channels)[:, :width].copy()

    def _sharp(self, row: int, aim: Aim, channels: int, *window: int) -> np.ndarray:
        backdrop, views, view = self._backdrop, self._views, self._view.item(row)
        kind, slides, ripple = backdrop.kinds[view], self._slides[row], views.ripples[row]
        if aim is not STILL or views.row_time.item(row):
            drifts = drift(self._speeds[row], aim, views.row_time[row])
            slides = np.hstack([slides[:, :2] + aim.offset + drifts * views.middle, -drifts])
        level, sky = self.levels.item(row, 0), self._sky.item(row) / USUAL_SKY
        if kind == "video":
            number = math.floor(views.times[row] * backdrop.fps + 0.25) + _CUT_FRAMES * view
            tile = backdrop.video.tile(number, channels, window, slides[0])
            return paint.paint_backdrop(*window, tile, 0, slides[0], 0.0, sky, ripple)
        if kind in ("photo", "room"):
            name = backdrop.background.photo if kind == "photo" else None
            tile, gain = (
                backdrops.photograph(name, backdrop.blur, channels),
                self._contrast.item(row),
            )
            return paint.paint_backdrop(*window, tile, 0, slides[0], level, gain, ripple)
        tile, gain = backdrops.cloud_tile(backdrop.blur), self._clouds.item(row) * (kind != "plain")
        canvas = paint.paint_backdrop(
            *window, tile, 0, slides[0], level * (channels == 1), gain, ripple
        )
        if (gradient := self._gradient.item(row)) and kind != "plain":
            # It steepens towards the horizon, as the air in the way thickens.
            rows = window[1] + np.arange(window[3]) + aim.offset[1]
            down = (rows / (backdrop.height - 1)).clip(0, 1)
            canvas += (gradient * down**2).astype(np.float32)[:, None, None]
        if channels == 3:
            canvas = paint.tinted(canvas, self.levels[row, 1:], _WHITENING)
        if kind == "trees":
            self._add_trees(canvas, window, slides[1], ripple, sky)
        return canvas

    def _add_trees(
        self, canvas: np.ndarray, window: tuple[int, ...], slide: np.ndarray, ripple: np.ndarray,
        light: float,
    ) -> None:  # fmt: skip
        left, top, width, height = window
        clear = max(math.floor(-slide[1] / (1 + slide[3])) - top, 0)  # rows above them
        tile = backdrops.tree_tile(self._backdrop.blur, canvas.shape[2])
        # In infrared they are warm, and the sunlit leaves the warmest.
        gain, glow = (0.6, 75) if self._backdrop.spectrum.infrared else (1, 0)
        look, channels = np.array([gain * light, 1, *[glow * light] * 3]), tile.shape[2]
        for y in range(clear, height, _BAND):
            size = width, min(_BAND, height - y)
            trees = paint.paint_backdrop(
                left, top + y, *size, tile, backdrops.FIELD_TOP, slide, 0.0, 1.0, ripple
            )
            paint.lay_over(canvas, 0, y, *size, trees.ravel(), width * channels, channels, look)
