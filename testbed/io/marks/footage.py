"""Holding marks against the footage that they were made on: its size and its calibration."""

import unicodedata
from typing import Protocol

from rbfcore.tracker import Point
from testbed.io.marks.builder import FormatError, Points
from testbed.model.source import Calibration

_PIXELS = ("px", "pix", "pixel")
_METRES = {
    **dict.fromkeys(("nm", "nanometer", "nanometre"), 1e-9),
    **dict.fromkeys(("μm", "um", "micron", "micrometer", "micrometre", r"\u00b5m"), 1e-6),
    **dict.fromkeys(("mm", "millimeter", "millimetre"), 1e-3),
    **dict.fromkeys(("cm", "centimeter", "centimetre"), 1e-2),
    **dict.fromkeys(("m", "meter", "metre"), 1.0),
    **dict.fromkeys(("in", "inch"), 0.0254),
}


class Footage(Protocol):
    @property
    def shape(self) -> tuple[int, int]:
        """Rows and columns of the upright picture."""

    @property
    def pixel_aspect(self) -> float:
        """A pixel's width over its height."""

    @property
    def calibration(self) -> Calibration | None:
        """The size of a pixel, where the footage states it."""

    @property
    def expected_frames(self) -> int | None:
        """The likely length."""


def size_ratio(width: float, height: float, footage: Footage, advice: str = "") -> Point:
    """The footage's pixels to each of a marked picture's. One of another size is refused.

    Where pixels are not square, the picture may be as a player stretches it.
    """
    rows, columns = footage.shape
    aspect = footage.pixel_aspect
    sizes = ((columns, rows), (columns * aspect, rows), (columns, rows / aspect))
    if not any(abs(width - w) < 1 and abs(height - h) < 1 for w, h in sizes):
        raise FormatError(
            f"it was marked on a picture of {width:g}×{height:g}, but the footage is "
            f"{columns}×{rows}: give the footage that was marked{advice}"
        )
    return columns / width, rows / height


def fit_picture(points: Points, ratio: Point) -> None:
    """Scale marks by a `size_ratio`, about the picture's corner."""
    across, down = ratio
    for track in points.values() if ratio != (1, 1) else ():
        track.transform((across, down), ((across - 1) / 2, (down - 1) / 2))


def is_pixels(unit: str) -> bool:
    return _singular(unit) in _PIXELS


def pixel_size(unit: str, footage: Footage | None) -> tuple[float, float]:
    """A pixel's width and height in the unit that a file states."""
    if is_pixels(unit):
        return 1, 1
    if footage is None or footage.calibration is None:
        lack = "give that stack with --video" if footage is None else "this footage has none"
        raise FormatError(
            f"its positions are in {unit}, and only the calibration of the stack that was "
            f"measured can turn them into pixels: {lack}"
        )
    width, height, theirs, _ = footage.calibration
    height = abs(height)  # only ImageJ's own measurements follow its inverted y
    if _singular(unit) == _singular(theirs):
        return width, height
    if _singular(unit) not in _METRES or _singular(theirs) not in _METRES:
        raise FormatError(
            f"its positions are in {unit}, but the footage is calibrated in {theirs}: "
            "give the stack that was measured"
        )
    ratio = _METRES[_singular(theirs)] / _METRES[_singular(unit)]
    return width * ratio, height * ratio


def check_inside(points: Points, footage: Footage, advice: str) -> None:
    """Refuse converted positions that miss the picture, as they were on another scale."""
    rows, columns = footage.shape
    for track in points.values():
        for frame, point in track.marks.items():
            if point and not (-1 <= point[0] <= columns and -1 <= point[1] <= rows):
                raise FormatError(
                    f"by the footage's calibration, frame {frame} is at ({point[0]:.0f}, "
                    f"{point[1]:.0f}), outside its {columns}×{rows} pixels: {advice}"
                )


def _singular(unit: str) -> str:
    return unicodedata.normalize("NFKC", unit).strip().lower().removesuffix("s")
