"""A burnt-in line of text, whose time and frame number change while its words stay put."""

from functools import lru_cache
from typing import Annotated

import numpy as np
from pydantic import Field

from testbed.effects.base import Effect, Shot, Stage
from testbed.effects.declarations import Calm
from testbed.effects.filtering import burn

_WIDTH = 21  # heights that the line needs, with a margin


class Text(Effect):
    stage = Stage.SIGNAL

    class Settings:
        text: Annotated[float, Calm(0, "burnt-in text", (0, 1))] = Field(
            default=0, ge=0, le=1, description="opacity of a burnt-in time code"
        )
        text_shade: Annotated[
            float, Calm(255, "the text's shade", (0, 255), needs="camera.text")
        ] = Field(default=255, ge=0, le=255, description="its grey level")
        text_size: Annotated[float, Calm(20, "the text's size", (10, 40), needs="camera.text")] = (
            Field(default=20, ge=6, le=200, description="its height, px, if it fits across")
        )
        text_place: Annotated[float, Calm(0, "the text's place", (0, 1), needs="camera.text")] = (
            Field(default=0.6, ge=0, le=1, description="0 at the top, 1 the bottom")
        )

    def apply(self, pixels: np.ndarray, left: int, top: int, shot: Shot) -> None:
        opacity, shade, size, place = self.values(shot, *self.Settings.__annotations__)
        rows, columns = self.setup.shape
        size = min(size, columns / _WIDTH)
        height = round(1.25 * size)
        y = round(place * (rows - height)) - top
        first, last = max(y, 0), min(y + height, len(pixels))
        if first < last:
            minutes, seconds = divmod(shot.time, 60)
            words = f"CAM 2   T+{minutes:02.0f}:{seconds:06.3f}   FRAME {shot.number:06d}   REC"
            ink = _line(words, size, columns, height)[first - y : last - y, left:, None]
            burn(pixels[first:last], shade, opacity / 255 * ink[:, : pixels.shape[1]], shot.depth)


@lru_cache(2)
def _line(words: str, size: float, width: int, height: int) -> np.ndarray:
    from PIL import Image, ImageDraw, ImageFont

    line = Image.new("L", (width, height))
    # From the left, so that a wider digit doesn't move the words before it.
    start = max(width // 2 - round(10 * size), 0)
    ImageDraw.Draw(line).text((start, 0), words, 255, ImageFont.load_default(size))
    return np.asarray(line)
