"""What figures, pages and overlays share: pictures of the footage."""

from dataclasses import dataclass

import numpy as np

from rbfcore.levels import Levels
from rbfcore.tracker import Image
from rbfcore.window import read_window
from testbed.measures.error import ERROR_CAP, errors, score
from testbed.model.run import Run
from testbed.model.source import Frame, Source

CLOSE_UP = 37  # pixels a side; odd, so that one pixel is its centre


def levels_through(source: Source, frames: np.ndarray) -> Levels:
    """From a few of these frames, so that a clip that fades in isn't burnt out."""
    samples = frames[np.linspace(0, len(frames) - 1, 4).astype(int)]
    return Levels.of(shown(frame)[:, :] for frame in source.pick(samples.tolist()))


def shown(frame: Frame) -> Image:
    """In colour, where there is colour."""
    return frame.image if frame.colour is None else frame.colour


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
    return {name: in_shown_picture(run, name, errors(run, name).xy) for name in run.tracks}


def in_shown_picture(run: Run, name: str, xy: np.ndarray) -> np.ndarray:
    """Where trackers steer cameras of their own, the first one's is shown."""
    view = run.tracks[name].view
    return xy + view.pointing - run.pointing if view else xy


def close_ups(run: Run) -> list[CloseUp]:
    """One on the reference, or where there is none, one on each point."""
    if not run.has_reference:
        return [CloseUp([name], _held(track.xy)) for name, track in run.tracks.items()]
    centres = run.reference  # and between its marks, the track that is nearest to them
    for name in sorted(run.tracks, key=lambda name: score(run, name).capped or ERROR_CAP):
        unmarked = np.isnan(centres) & ~run.hidden[:, None]
        centres = np.where(unmarked, run.tracks[name].xy, centres)
    return [CloseUp(list(run.tracks), _held(centres))]


def _held(xy: np.ndarray) -> np.ndarray:
    """Gaps filled with the last position before them, or else with the first there is."""
    known = ~np.isnan(xy[:, 0])
    rows = np.maximum.accumulate(np.where(known, np.arange(len(xy)), known.argmax()))
    return np.nan_to_num(xy[rows])
