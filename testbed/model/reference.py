"""Where the tag is said to be: a person's marks, or a scene's truth."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from rbfcore.tracker import Point


@dataclass(frozen=True, eq=False)
class Reference:
    """Positions by frame. NaN means that the tag can't be seen; an absent frame is unmarked."""

    frames: np.ndarray  # (n,) int, rising
    xy: np.ndarray  # (n, 2) float
    sizes: np.ndarray | None = None  # (n, 2): a box's width and height about xy, or else NaN

    @classmethod
    def from_marks(cls, marks: Mapping[int, Point | None]) -> Reference:
        frames = sorted(marks)
        xy = [marks[frame] or (np.nan, np.nan) for frame in frames]
        return cls(np.array(frames, dtype=np.int64), np.array(xy, dtype=float).reshape(-1, 2))

    def marks(self) -> dict[int, Point | None]:
        return {
            frame: None if np.isnan(x) else (x, y)
            for frame, (x, y) in zip(self.frames.tolist(), self.xy.tolist(), strict=True)
        }

    def rows(self, chosen: np.ndarray) -> Reference:
        sizes = None if self.sizes is None else self.sizes[chosen]
        return Reference(self.frames[chosen], self.xy[chosen], sizes)

    def visible(self) -> Reference:
        return self.rows(~np.isnan(self.xy[:, 0]))

    def between(self, start: int, stop: int | None, step: int = 1) -> Reference:
        """The rows whose frames are in `range(start, stop, step)`."""
        keep = (self.frames >= start) & ((self.frames - start) % step == 0)
        if stop is not None:
            keep &= self.frames < stop
        return self.rows(keep)

    def spread(self, count: int) -> Reference:
        """At most `count` of the visible marks, evenly spaced from the first to the last."""
        seen = self.visible()
        places = np.linspace(0, len(seen.frames) - 1, min(count, len(seen.frames)))
        return seen.rows(places.round().astype(int))

    def at(self, frames: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For rising `frames`: the positions (NaN where there is none), and which are hidden."""
        xy = np.full((len(frames), 2), np.nan)
        hidden = np.zeros(len(frames), dtype=bool)
        _, there, here = np.intersect1d(frames, self.frames, True, return_indices=True)
        xy[there] = self.xy[here]
        hidden[there] = np.isnan(self.xy[here, 0])
        return xy, hidden

    def sizes_at(self, frames: np.ndarray) -> np.ndarray:
        """For rising `frames`: each box's width and height, or NaN where there is no box."""
        sizes = np.full((len(frames), 2), np.nan)
        if self.sizes is not None:
            _, there, here = np.intersect1d(frames, self.frames, True, return_indices=True)
            sizes[there] = self.sizes[here]
        return sizes
