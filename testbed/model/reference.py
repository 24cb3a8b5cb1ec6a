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

    @classmethod
    def from_marks(cls, marks: Mapping[int, Point | None]) -> "Reference":
        frames = sorted(marks)
        xy = [marks[frame] or (np.nan, np.nan) for frame in frames]
        return cls(np.array(frames, dtype=np.int64), np.array(xy, dtype=float).reshape(-1, 2))

    def marks(self) -> dict[int, Point | None]:
        return {
            frame: None if np.isnan(x) else (x, y)
            for frame, (x, y) in zip(self.frames.tolist(), self.xy.tolist(), strict=True)
        }

    def visible(self) -> "Reference":
        seen = ~np.isnan(self.xy[:, 0])
        return Reference(self.frames[seen], self.xy[seen])

    def between(self, start: int, stop: int | None, step: int = 1) -> "Reference":
        """The rows whose frames are in `range(start, stop, step)`."""
        keep = (self.frames >= start) & ((self.frames - start) % step == 0)
        if stop is not None:
            keep &= self.frames < stop
        return Reference(self.frames[keep], self.xy[keep])

    def spread(self, count: int) -> "Reference":
        """At most `count` of the visible marks, evenly spaced from the first to the last."""
        seen = self.visible()
        places = np.linspace(0, len(seen.frames) - 1, min(count, len(seen.frames)))
        chosen = places.round().astype(int)
        return Reference(seen.frames[chosen], seen.xy[chosen])

    def at(self, frames: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For rising `frames`: the positions (NaN where there is none), and which are hidden."""
        xy = np.full((len(frames), 2), np.nan)
        hidden = np.zeros(len(frames), dtype=bool)
        _, there, here = np.intersect1d(frames, self.frames, True, return_indices=True)
        xy[there] = self.xy[here]
        hidden[there] = np.isnan(self.xy[here, 0])
        return xy, hidden
