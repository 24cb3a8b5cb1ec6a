"""Users' own footage: videos, GIFs, TIFF stacks, folders of images and Tracker's archives.

Each kind is imported when it is first opened, as their libraries are slow to load.
"""

import math
from pathlib import Path
from typing import Literal

from rbfcore.errors import InputError
from testbed.footage.base import Footage
from testbed.footage.choices import Choices
from testbed.footage.pictures import read_colour_picture, read_picture
from testbed.io.reading import reading, require_file
from testbed.io.suffixes import PACKED_SUFFIX, TIFF_SUFFIXES

__all__ = ["Footage", "open_footage", "read_colour_picture", "read_picture"]


def open_footage(
    path: Path,
    fps: float | None = None,
    *,
    channel: str | None = None,
    series: str | None = None,
    interlaced: Literal["top", "bottom", "no"] | None = None,
) -> Footage:
    """The footage at `path`, as a source of frames. `fps` replaces the file's own times.

    Folders, most TIFF stacks and bare video streams hold no times. Without `fps` their `timed`
    is False, and their frames' times are stand-ins that must not be shown as the footage's own.

    `channel` and `series` choose among several, by name or by a number from 0. `interlaced` says
    which field is first in time, or that there are none, whatever the file says.
    """
    if fps is not None and not 0 < fps < math.inf:
        raise InputError(f"{path}: the frame rate must be a positive number, not {fps:g}")
    if interlaced not in (None, "top", "bottom", "no"):
        raise InputError(f"{path}: --interlaced takes top, bottom or no, not {interlaced!r}")
    return _open(path, Choices(fps, channel, series, interlaced))


def _open(path: Path, choices: Choices) -> Footage:
    with reading(path, "footage"):
        if path.is_dir():
            from testbed.footage.folder import open_folder

            return open_folder(path, choices)
        require_file(path)
        suffix = path.suffix.lower()
        if suffix == PACKED_SUFFIX:
            from testbed.footage.packed import open_packed

            return open_packed(path, choices, _open)
        if suffix in TIFF_SUFFIXES or suffix == ".webp":  # FFmpeg reads no animated WebP
            from testbed.footage.parts import open_part
            from testbed.footage.stills import from_part

            part = open_part(path, choices, alone=True)
            if part.count > 1 or suffix in TIFF_SUFFIXES:
                return from_part(path, choices, part)
        from testbed.footage.video import Video

        return Video(path, choices)
