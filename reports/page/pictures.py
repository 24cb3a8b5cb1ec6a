"""Pictures of the frames at a page's stops, each within its share of the page."""

import io
import math
from base64 import b64encode
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PIL import Image

from rbfcore.levels import Levels
from reports.display import CloseUp, levels_through, shown
from testbed.model.run import Run
from testbed.model.source import Frame, Source

_WIDEST = 640  # pixels, of the whole frame's longer side
_QUALITY = 70


class Pictures(NamedTuple):
    """Addresses, by stop. They end early if the footage does."""

    wholes: list[str]
    close_ups: list[list[str]]  # for each view


def address(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"


def exact_address(pixels: np.ndarray) -> str:
    return _encoded(Image.fromarray(pixels), "png", compress_level=1)


def pictures_at(
    run: Run, source: Source | None, views: list[CloseUp], rows: np.ndarray, room: int
) -> Pictures:
    """`room` is the characters that all may take. What one stop leaves over goes to the rest."""
    found = Pictures([], [[] for _ in views])
    if source is None:
        return found
    levels = levels_through(source, run.frames)
    for done, (row, frame) in enumerate(
        zip(rows, source.pick(run.frames[rows].tolist()), strict=False)
    ):
        share = left = room // (len(rows) - done)
        for view, close_ups in zip(views, found.close_ups, strict=True):
            pixels = view.pixels(shown(frame), row, levels)
            close_ups.append(_within(_close_up_forms(pixels), 2 * share // (3 * len(views))))
            left -= len(close_ups[-1])
        found.wholes.append(_within(_whole_forms(frame, levels), left))
        room -= share - left + len(found.wholes[-1])
    return found


def _within(forms: Iterator[str], most: int) -> str:
    """The best form that fits, or no picture."""
    return next((each for each in forms if len(each) <= most), "")


def _close_up_forms(pixels: np.ndarray) -> Iterator[str]:
    yield exact_address(pixels)
    for quality in (90, 60, 20):
        yield _encoded(Image.fromarray(pixels), "jpeg", quality=quality, optimize=True)


def _whole_forms(frame: Frame, levels: Levels) -> Iterator[str]:
    """Colour is made only for the rows that are taken, so a large frame gives only some."""
    stride = max(max(frame.image.shape) * 2 // (3 * _WIDEST), 1)
    every = slice(min(stride // 2, min(frame.image.shape) - 1), None, stride)
    picture = Image.fromarray(levels.eight_bit(shown(frame)[every, every]))
    picture = picture.reduce(math.ceil(max(picture.size) / _WIDEST))
    for shrink, quality in ((1, _QUALITY), (1, 35), (2, 50), (4, 50)):
        yield _encoded(picture.reduce(shrink), "jpeg", quality=quality)


def _encoded(picture: Image.Image, kind: str, **options: int) -> str:
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return address(f"image/{kind}", file.getvalue())
