"""The footage as a video, with every position drawn on it and a magnified view beside it."""

import math
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import matplotlib
import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from rbfcore.errors import InputError
from reports.display import CLOSE_UP, CloseUp, close_ups, levels_through, positions, shown
from reports.marks import Look, looks
from reports.words import label, pixels, time_texts
from testbed.engine.frames import Progress, counted
from testbed.engine.reopen import require_footage
from testbed.io.video import encode
from testbed.io.writing import VIDEO_SUFFIXES, check_suffix, writing
from testbed.measures.error import errors
from testbed.model.run import Run
from testbed.model.source import Frame, Source
from testbed.model.track import Status

_LEAST_SIDE, _MOST_SIDE = 480, 1920  # of the picture's longer side, as it is shown
_MOST_CLOSE_UPS = 9
_PANEL, _TEXT, _DIM, _WHITE, _BLACK = "#16191d", "#f2f4f6", "#9aa4af", "#ffffff", "#000000"
_CRF = 20

_Area = tuple[int, int, int, int]  # left, top, right, bottom


def write_overlay(
    run: Run,
    path: Path | str,
    *,
    video: Path | str | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> None:
    """`video` is the footage of a saved run. The overlay has a frame for each of the run's."""
    path = Path(path)
    check_suffix(path, VIDEO_SUFFIXES, "a video")
    source = require_footage(run, video)
    inputs = [Path(video) if video else None, *run.scenario.inputs()]
    with writing(path, inputs, force) as draft:
        encode(draft, _pictures(run, source, progress), _playing_rate(run), _CRF)


def _pictures(run: Run, source: Source, progress: Progress | None) -> Iterator[np.ndarray]:
    painter = _Painter(run, source)
    frames = counted(source.pick(run.frames.tolist()), progress)
    for row, number in enumerate(run.frames.tolist()):
        if (frame := next(frames, None)) is None:
            raise InputError(f"the footage has no frame {number}, so it is not that of this run")
        yield painter.paint(row, frame)


def _playing_rate(run: Run) -> float:
    """The run's own pace, unless it is too fast or too slow to watch."""
    seconds = run.times[-1] - run.times[0]
    rate = (len(run.times) - 1) / seconds if seconds > 0 else 0
    return round(rate, 3) if 2 <= rate <= 61 else 30


class _Painter:
    """The picture is on the left, with square pixels. The panel is beside it, and hides nothing."""

    def __init__(self, run: Run, source: Source) -> None:
        self._run, self._levels = run, levels_through(source, run.frames)
        self._xy, self._looks = positions(run), looks(run.tracks)
        self._close_ups = close_ups(run)[:_MOST_CLOSE_UPS]
        self._scored, self._times = run.has_reference, time_texts(run)
        self._errors = {name: errors(run, name).error for name in run.tracks}

        rows, columns = source.shape
        natural = np.array([columns * source.pixel_aspect, rows])
        size = natural * np.clip(natural.max(), _LEAST_SIDE, _MOST_SIDE) / natural.max()
        self._width, self._height = np.maximum(size.round(), 1).astype(int).tolist()
        self._zoom = np.array([self._width / columns, self._height / rows])
        height = max(self._height + self._height % 2, _LEAST_SIDE)
        self._unit = min(height, 1080) / 480  # text and rings keep their share of the screen
        self._margin = round(10 * self._unit)
        panel = round(290 * self._unit)
        self._left, self._inner = self._width + self._margin, panel - 2 * self._margin
        self._blank = Image.new("RGB", ((self._width + panel) // 2 * 2, height), _PANEL)

    def paint(self, row: int, frame: Frame) -> np.ndarray:
        whole = shown(frame)[:, :]
        canvas = self._blank.copy()
        picture = Image.fromarray(self._levels.eight_bit(whole))
        canvas.paste(picture.resize((self._width, self._height), Image.Resampling.BILINEAR))
        area = (0, 0, self._width, self._height)
        self._mark_all(canvas, area, row, list(self._xy), -0.5, self._zoom, 0)

        across = math.ceil(len(self._close_ups) ** 0.5)
        pitch = (self._inner + self._margin // 2) // across
        side, bottom = pitch - self._margin // 2, 0
        for place, close_up in enumerate(self._close_ups):
            left, top = self._left + place % across * pitch, self._margin + place // across * pitch
            bottom = top + side
            self._magnify(canvas, (left, top, left + side, bottom), row, whole, close_up)
        self._write_key(canvas, bottom + self._margin, row)
        return np.asarray(canvas)

    def _magnify(
        self, canvas: Image.Image, area: _Area, row: int, whole: np.ndarray, close_up: CloseUp
    ) -> None:
        # Cut at fractions of a pixel, so that a steady track shows a steady tag.
        patch = Image.fromarray(close_up.pixels(whole, row, self._levels, margin=1))
        origin = close_up.centres[row] - CLOSE_UP / 2
        x, y = (origin - close_up.corner(row, margin=1) + 0.5).tolist()
        side, cut = area[2] - area[0], (x, y, x + CLOSE_UP, y + CLOSE_UP)
        canvas.paste(patch.resize((side, side), Image.Resampling.NEAREST, cut), area)
        self._mark_all(canvas, area, row, close_up.names, origin, side / CLOSE_UP, side)

    def _mark_all(
        self,
        canvas: Image.Image,
        area: _Area,
        row: int,
        names: list[str],
        origin: np.ndarray | float,
        zoom: np.ndarray | float,
        magnified_side: int,
    ) -> None:
        """`origin` is the position that is shown at the area's corner."""
        unit = self._unit
        radius = max(10 * unit, magnified_side / 9)
        # Rings differ in size, so that trackers that agree can all be seen.
        pitch = (5 if magnified_side else 3) * unit * self._scored
        marks: list[tuple[np.ndarray, Look | None, float]] = [
            (self._run.reference[row], None, radius + pitch * (len(names) + 1))
        ]
        for place, name in enumerate(names):
            for size in (radius + pitch * place, *([unit] if magnified_side else [])):
                marks.append((self._xy[name][row], self._looks[name], size))
        for xy, look, size in marks:
            _stamp(canvas, area, (xy - origin) * zoom + area[:2], look, size, unit)

    def _write_key(self, canvas: Image.Image, top: int, row: int) -> None:
        run, pen = self._run, ImageDraw.Draw(canvas)
        lines = [(f"frame {run.frames[row]}", _TEXT, self._times[row])]
        if self._scored:
            absent = "hidden" if run.hidden[row] else "unmarked"
            lines.append(("+ reference", _WHITE, absent if np.isnan(run.reference[row, 0]) else ""))
        for name, look in self._looks.items():
            lines.append((f"{look.letter} {label(name, 16)}", look.colour, self._state(name, row)))
        pitch = min(24 * self._unit, (canvas.height - top) / len(lines))
        font = _font(max(round(pitch * 0.62), 6))
        for place, (name, colour, state) in enumerate(lines):
            y = top + place * pitch
            pen.text((self._left, y), name, colour, font)
            pen.text((self._left + self._inner, y), state, _DIM, font, anchor="ra")

    def _state(self, name: str, row: int) -> str:
        track = self._run.tracks[name]
        if not np.isnan(self._errors[name][row]):
            return f"{pixels(self._errors[name][row])} px off"
        if track.status[row] == Status.TRACKED and not np.isnan(track.uncertainty[row]):
            return f"± {pixels(track.uncertainty[row])} px"
        return Status(track.status[row]).name.lower()


def _stamp(
    canvas: Image.Image,
    area: _Area,
    centre: np.ndarray,
    look: Look | None,
    radius: float,
    unit: float,
) -> None:
    """A track's shape, or else an open cross, with a dark rim. Pillow's keep to whole pixels."""
    if np.isnan(centre).any():
        return
    reach = 1.6 * radius + 4 * unit
    left, top = np.maximum(np.floor(centre - reach), area[:2]).astype(int).tolist()
    right, bottom = np.minimum(np.ceil(centre + reach), area[2:]).astype(int).tolist()
    if left >= right or top >= bottom:
        return
    dx, dy = np.meshgrid(
        np.arange(left, right) + 0.5 - centre[0], np.arange(top, bottom) + 0.5 - centre[1]
    )
    if look is None:
        across, along = np.minimum(abs(dx), abs(dy)), np.maximum(abs(dx), abs(dy))
        distance = np.hypot(across, along - along.clip(radius / 3.5, radius))
    else:
        sides = (look.outline + np.roll(look.outline, 1, axis=0)) / 2  # their middles
        inner = np.hypot(*sides[0])
        outward = (sides / inner) @ np.array([dx.ravel(), dy.ravel()])
        distance = np.abs(outward.max(axis=0).reshape(dx.shape) - radius * inner)
    for ink, half_width, opacity in (
        (_BLACK, 1.5 * unit, 70),
        (look.colour if look else _WHITE, 1.0 * unit, 255),
    ):
        cover = (half_width + 0.5 - distance).clip(0, 1) * opacity
        canvas.paste(ImageColor.getrgb(ink), (left, top), Image.fromarray(cover.astype(np.uint8)))


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    """matplotlib's, which has far more letters than Pillow's own."""
    file = Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")
    return ImageFont.truetype(file, size, layout_engine=ImageFont.Layout.BASIC)
