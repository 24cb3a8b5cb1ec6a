"""Scoring many trackers on one scene or clip, on equal terms."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from rbfcore.tracker import Image
from testbed.engine.export import export_scene
from testbed.engine.sequence import AnnotatedSequence, open_scenario
from testbed.engine.simulation import run_trackers
from testbed.footage import open_footage
from testbed.measures.error import Score, errors, score
from testbed.measures.holding import Holding, holding
from testbed.model.reference import Reference
from testbed.model.run import Run
from testbed.model.scenario import Scenario
from testbed.model.settings.mount import Mount
from testbed.model.settings.protocol import Clock
from testbed.model.track import Status
from testbed.trackers.building import DEFAULT_TIMEOUT
from testbed.world.camera import Derived

H264_CRF = 23  # x264's own default


@dataclass(frozen=True)
class Protocol:
    """With neither kind of marks, trackers get the first position alone."""

    h264: bool = False
    mark_count: int | None = None  # evenly spaced
    mark_every: int | None = None  # frames
    timeout: float = DEFAULT_TIMEOUT
    loose: bool = False  # the reference is too rough to judge an answer that is held

    def marks(self, reference: Reference) -> Reference:
        if self.mark_every:
            return reference.between(reference.frames.item(0), None, self.mark_every).visible()
        return reference.spread(self.mark_count or 1)


@dataclass(frozen=True)
class Result:
    score: Score
    holding: Holding
    boxed: bool  # the reference has boxes, which judge holding and not precision
    failure: str | None  # from there on, it is counted as lost
    seconds: float  # a frame, inside the tracker
    covered: float | None  # share of answers within twice their stated uncertainty


def benchmark(scenario: Scenario, seed: int, protocol: Protocol) -> dict[str, Result]:
    """The clock is made perfect and the camera fixed, or they would hide what trackers can do."""
    perfect = Clock(frames=scenario.clock.frames, fps=scenario.clock.fps)
    scenario = scenario.model_copy(update={"clock": perfect, "mount": Mount(), "controller": None})
    with opened(scenario, seed, protocol) as sequence:
        play = partial(run_trackers, scenario, seed, timeout=protocol.timeout, keep_going=True)
        # A few frames first, so that loading their code is not in the trackers' times.
        first = sequence.numbers.start
        opening = sequence.reference.between(first, first + 3 * sequence.step)
        play(replace(sequence, reference=opening))
        marks = protocol.marks(sequence.reference)
        run = play(sequence, marks=marks if len(marks.frames) > 1 else None)
    sizes = sequence.reference.sizes_at(run.frames)
    names = (scenario.tracker(spec).name for spec in scenario.trackers)
    return {name: _result(run, name, sizes, protocol.loose) for name in names}


@contextmanager
def opened(scenario: Scenario, seed: int, protocol: Protocol) -> Iterator[AnnotatedSequence]:
    """The frames that the trackers get, with their reference."""
    sequence = open_scenario(scenario, seed)
    source = sequence.source
    with TemporaryDirectory() as folder:
        if protocol.h264 and not scenario.recording:
            video, reference = Path(folder, "clip.mp4"), Path(folder, "reference.csv")
            export_scene(scenario, seed, video, reference, H264_CRF)
            source = open_footage(video)
        yield replace(sequence, source=Whole(source))


class Whole(Derived):
    """A source whose frames are drawn whole, so that no tracker is charged for drawing."""

    def _picture(self, image: Image, number: int, field: int, time: float) -> Image:
        return image[:, :]


def _result(run: Run, name: str, sizes: np.ndarray, loose: bool) -> Result:
    track = run.tracks[name]
    if track.failure:  # or else the frames after it would go unscored
        unanswered = track.status == Status.MISSED
        track.status[unanswered], track.ready[unanswered] = Status.LOST, run.times[unanswered]
    found = errors(run, name)
    stated = ~np.isnan(found.error + found.uncertainty)
    covered = (found.error <= 2 * found.uncertainty)[stated]
    return Result(
        score(run, name),
        holding(run, name, sizes, loose),
        boxed=not np.isnan(sizes).all(),
        failure=track.failure,
        seconds=track.seconds / max(len(run.frames) - 1, 1),
        covered=float(covered.mean()) if stated.any() else None,
    )
