"""A finished run: plain data, from which every measure and report is drawn."""

from dataclasses import dataclass, field, replace

import numpy as np

from testbed.model.axes import WorldAxes
from testbed.model.scenario import Scenario
from testbed.model.timeline import Event
from testbed.model.track import Track


@dataclass(eq=False)
class Run:
    """Tracks over one series of frames, with what is known of the tag and of the pictures.

    Every array has a row for each frame.
    """

    scenario: Scenario
    seed: int
    shape: tuple[int, int] | None  # rows and columns of the picture, if the footage was opened
    frames: np.ndarray  # frame numbers
    times: np.ndarray  # seconds from frame 0
    arrivals: np.ndarray  # clock time at which the frame came; NaN if the source dropped it
    reference: np.ndarray  # (n, 2); NaN where hidden or unmarked
    hidden: np.ndarray  # the reference says that the tag can't be seen
    tracks: dict[str, Track]  # by the name of what tells them apart: tracker, point or file
    cut_short: str | None = None  # why the run ended early, if it did
    timed: bool = True  # False where `times` are stand-ins, which no report may show
    field_times: np.ndarray | None = None  # of interlaced video: each frame's second field's
    notes: list[str] = field(default_factory=list)  # what the user should know of its inputs
    from_file: bool = False  # anyone may have written it, so the files that it names stay closed
    events: tuple[Event, ...] = ()  # what its script did, in order of time
    axes: WorldAxes | None = None  # from a ruler, for real units

    @property
    def has_reference(self) -> bool:
        return bool(self.hidden.any() or not np.isnan(self.reference).all())

    def seen_by(self, name: str) -> Run:
        """The run with the reference of one track's pictures, which differs if it steered."""
        if (view := self.tracks[name].view) is None:
            return self
        reference = np.where(view.hidden[:, None], np.nan, view.tag)
        return replace(self, reference=reference, hidden=view.hidden)

    @property
    def pointing(self) -> np.ndarray | None:
        """Of the steered camera whose pictures `reference` is in: the first track's."""
        view = next(iter(self.tracks.values())).view
        return view.pointing if view else None
