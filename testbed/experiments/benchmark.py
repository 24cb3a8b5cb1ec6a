"""Scoring many trackers on one scene or clip, on equal terms."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from testbed.engine.export import export_scene
from testbed.engine.sequence import open_scenario
from testbed.engine.simulation import run_trackers
from testbed.measures.error import Score, score
from testbed.model.reference import Reference
from testbed.model.run import Run
from testbed.model.scenario import Scenario
from testbed.model.settings.protocol import Clock
from testbed.model.source import Frame, Source
from testbed.model.track import Status
from testbed.trackers.building import DEFAULT_TIMEOUT

H264_CRF = 23  # x264's own default


@dataclass(frozen=True)
class Protocol:
    """With neither kind of marks, trackers get the first position alone."""

    h264: bool = False
    mark_count: int | None = None  # evenly spaced
    mark_every: int | None = None  # frames
    timeout: float = DEFAULT_TIMEOUT

    def marks(self, reference: Reference) -> Reference:
        if self.mark_every:
            return reference.between(reference.frames.item(0), None, self.mark_every).visible()
        return reference.spread(self.mark_count or 1)


@dataclass(frozen=True)
class Result:
    score: Score
    seconds: float  # a frame, inside the tracker
    covered: float | None  # share of answers within twice their stated uncertainty


def benchmark(scenario: Scenario, seed: int, protocol: Protocol) -> dict[str, Result]:
    """The clock is made perfect, since latency would hide what the trackers can do."""
    perfect = Clock(frames=scenario.clock.frames, fps=scenario.clock.fps)
    scenario = scenario.model_copy(update={"clock": perfect})
    with TemporaryDirectory() as folder:
        if protocol.h264 and not scenario.recording:
            files = Path(folder, "clip.mp4"), Path(folder, "reference.csv")
            export_scene(scenario, seed, *files, H264_CRF)
            scenario = scenario.on_video(*files)
        sequence = open_scenario(scenario, seed)
        sequence = replace(sequence, source=_Whole(sequence.source))
        # A few frames first, so that loading their code is not in the trackers' times.
        first = sequence.numbers.start
        opening = sequence.reference.between(first, first + 3 * sequence.step)
        run_trackers(scenario, seed, replace(sequence, reference=opening), timeout=protocol.timeout)
        marks = protocol.marks(sequence.reference)
        several = marks if len(marks.frames) > 1 else None
        run = run_trackers(scenario, seed, sequence, marks=several, timeout=protocol.timeout)
    return {
        name: _result(run, name) for name in (scenario.tracker(s).name for s in scenario.trackers)
    }


class _Whole:
    """A source whose frames are drawn whole, so that no tracker is charged for drawing."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self.shape, self.pixel_aspect = source.shape, source.pixel_aspect
        self.timed, self.expected_frames = source.timed, source.expected_frames

    def frames(self, start: int = 0, stop: int | None = None, step: int = 1) -> Iterator[Frame]:
        return map(_drawn, self._source.frames(start, stop, step))

    def pick(self, numbers: Iterable[int]) -> Iterator[Frame]:
        return map(_drawn, self._source.pick(numbers))


def _drawn(frame: Frame) -> Frame:
    return frame._replace(image=frame.image[:, :])


def _result(run: Run, name: str) -> Result:
    track = run.tracks[name]
    error = np.abs(track.xy - run.reference).sum(axis=1)
    stated = (track.status == Status.TRACKED) & ~np.isnan(error + track.uncertainty)
    covered = float((error <= 2 * track.uncertainty)[stated].mean()) if stated.any() else None
    return Result(score(run, name), track.seconds / max(len(run.frames) - 1, 1), covered)
