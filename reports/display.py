"""What figures, pages and overlays share: colours, safe text, and pictures of the footage."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import cycle

import numpy as np

from rbfcore.tracker import Image
from rbfcore.window import read_window
from testbed.engine.tracking import has_reference
from testbed.measures.error import errors
from testbed.model.run import Run
from testbed.model.source import Source
from testbed.trackers.registry import ORACLE

# In the terminal's order. Each shows on white paper and on grey footage.
PALETTE = ("#f0760b", "#1a9bf0", "#17a866", "#d155c4", "#c9a400", "#0fb5b5", "#e5484d", "#8b6fe8")
CLOSE_UP = 37  # pixels a side; odd, so that one pixel is its centre


def colours(names: Iterable[str]) -> dict[str, str]:
    return dict(zip(names, cycle(PALETTE)))


def label(text: object, most: int = 40) -> str:
    """A user's text, printable and short enough to stand in a picture."""
    shown = "".join(c if c.isprintable() else " " for c in str(text))
    return shown if len(shown) <= most else f"{shown[: most // 2]}…{shown[1 - most // 2 :]}"


@dataclass(frozen=True)
class Levels:
    """The grey levels that are shown as black and as white."""

    black: float = 0
    white: float = 255

    @classmethod
    def of(cls, images: Iterable[np.ndarray]) -> "Levels":
        """Eight bits are shown as they are. Deeper data may fill little of its range."""
        ends = []
        for image in images:
            if image.dtype == np.uint8:
                return cls()
            ends.append(np.percentile(np.nan_to_num(image[::2, ::2]), (0.05, 99.95)))
        return cls(np.min(ends), np.max(ends)) if ends else cls()

    @classmethod
    def through(cls, source: Source, frames: np.ndarray) -> "Levels":
        """From a few of these frames, so that a clip that fades in isn't burnt out."""
        samples = frames[np.linspace(0, len(frames) - 1, 4).astype(int)]
        return cls.of(frame.image[:, :] for frame in source.pick(samples.tolist()))

    def eight_bit(self, pixels: np.ndarray) -> np.ndarray:
        if pixels.dtype == np.uint8 and self == Levels():
            return pixels
        gain = np.float32(255 / ((self.white - self.black) or 1))
        scaled = (np.nan_to_num(pixels).astype(np.float32) - np.float32(self.black)) * gain
        return scaled.round().clip(0, 255).astype(np.uint8)


@dataclass(frozen=True, eq=False)
class CloseUp:
    """A magnified view that follows one tag through a run."""

    names: list[str]  # the tracks that it shows
    centres: np.ndarray  # (n, 2), with no gaps

    def corner(self, row: int, margin: int = 0) -> tuple[int, int]:
        left, top = (round(value) - CLOSE_UP // 2 - margin for value in self.centres[row].tolist())
        return left, top

    def pixels(self, image: Image, row: int, levels: Levels, margin: int = 0) -> np.ndarray:
        side = CLOSE_UP + 2 * margin
        return levels.eight_bit(read_window(image, *self.corner(row, margin), side, side))


def positions(run: Run) -> dict[str, np.ndarray]:
    """Each track's answer as it stood at each frame's time, which is what its error is of."""
    return {name: errors(run, name).xy for name in run.tracks}


def close_ups(run: Run) -> list[CloseUp]:
    """One on the reference, or where there is none, one on each point."""
    if not has_reference(run):
        return [CloseUp([name], _held(track.xy)) for name, track in run.tracks.items()]
    centres = run.reference
    for name in sorted(run.tracks, key=lambda name: (name != "anchored", name != ORACLE)):
        unmarked = np.isnan(centres) & ~run.hidden[:, None]
        centres = np.where(unmarked, run.tracks[name].xy, centres)
    return [CloseUp(list(run.tracks), _held(centres))]


def _held(xy: np.ndarray) -> np.ndarray:
    """Gaps filled with the last position before them, or else with the first there is."""
    known = ~np.isnan(xy[:, 0])
    rows = np.maximum.accumulate(np.where(known, np.arange(len(xy)), known.argmax()))
    return np.nan_to_num(xy[rows])
