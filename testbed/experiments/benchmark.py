"""Scoring many trackers on one scene or clip, on equal terms."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from rbfcore.errors import InputError
from rbfcore.tracker import Point, Tracker
from testbed.engine.export import export_scene
from testbed.engine.passes import follow_marks
from testbed.engine.simulation import Subject, open_scenario, run_trackers
from testbed.measures.error import Score, score
from testbed.model.reference import Reference
from testbed.model.run import Run
from testbed.model.scenario import Scenario
from testbed.model.settings import Clock
from testbed.model.source import Frame
from testbed.model.track import Status
from testbed.trackers.registry import ORACLE, OWN, build_tracker, named

H264_CRF = 23  # x264's own default


@dataclass(frozen=True)
class Terms:
    """With neither kind of marks, trackers get the first position alone."""

    h264: bool = False
    mark_count: int | None = None  # evenly spaced
    mark_every: int | None = None  # frames

    def marks(self, reference: Reference) -> Reference:
        if self.mark_every:
            return reference.between(reference.frames.item(0), None, self.mark_every).visible()
        return reference.spread(self.mark_count or 1)


@dataclass(frozen=True)
class Standing:
    score: Score
    seconds: float  # a frame, inside the tracker
    covered: float | None  # share of answers within twice their stated uncertainty


def find_clips(folder: Path) -> dict[str, tuple[Path, Path]]:
    """Each video that has NAME.csv or NAME.reference.csv beside it, or is a folder's clip.*."""
    clips = {}
    for video in sorted([*folder.glob("*.*"), *folder.glob("*/clip.*")]):
        is_clip = video.stem == "clip"
        names = [f"{video.stem}.reference.csv", f"{video.stem}.csv", *["reference.csv"] * is_clip]
        references = [path for name in names if (path := video.with_name(name)).is_file()]
        if references and video.suffix.lower() != ".csv":
            clips[video.resolve().parent.name if is_clip else video.stem] = (video, references[0])
    if not clips:
        raise InputError(
            f"{folder} holds no clips: expected NAME.mp4 with NAME.csv, "
            "or NAME/clip.mp4 with NAME/reference.csv"
        )
    return clips


def contest(scenario: Scenario, seed: int, terms: Terms) -> dict[str, Standing]:
    """The clock is made perfect, since latency would hide what the trackers can do."""
    perfect = Clock(frames=scenario.clock.frames, fps=scenario.clock.fps)
    scenario = scenario.model_copy(update={"clock": perfect})
    with TemporaryDirectory() as folder:
        if terms.h264 and not scenario.recording:
            files = Path(folder, "clip.mp4"), Path(folder, "reference.csv")
            export_scene(scenario, seed, *files, H264_CRF)
            scenario = scenario.on_video(*files)
        opened = open_scenario(scenario, seed)
        subject = _Drawn(opened.source, opened.reference, opened.step)
        run = _run(scenario, seed, subject, terms.marks(subject.reference))
    return {name: _standing(run, name) for name in named(scenario.trackers)}


class _Drawn(Subject):
    """Whole frames, so that no tracker is charged for drawing."""

    def frames(self) -> Iterator[Frame]:
        return (frame._replace(image=frame.image[:, :]) for frame in super().frames())


class _Restarted:
    """The fair way for a tracker that takes one mark to use several."""

    def __init__(self, trackers: Iterable[Tracker], marks: dict[int, Point | None]) -> None:
        self._trackers, self._marks, self._row = iter(trackers), marks, 0

    def start(self, image: np.ndarray, point: Point) -> None:
        self._tracker = next(self._trackers)
        self._tracker.start(image, point)

    def update(self, image: np.ndarray) -> Sequence[float] | None:
        self._row += 1
        if point := self._marks.get(self._row):
            self.start(image, point)
        return point or self._tracker.update(image)


def _run(scenario: Scenario, seed: int, subject: Subject, marks: Reference) -> Run:
    # A few frames first, so that loading their code is not in the trackers' times.
    first = subject.reference.frames.item(0)
    opening = subject.reference.between(first, first + 3 * subject.step)
    run_trackers(scenario, seed, replace(subject, reference=opening))
    if len(marks.frames) == 1:
        return run_trackers(scenario, seed, subject)

    aspect = subject.source.pixel_aspect
    makers = {
        name: partial(build_tracker, spec, scenario, aspect)
        for name, spec in named(scenario.trackers).items()
        if name != ORACLE
    }
    by_row = {(frame - first) // subject.step: point for frame, point in marks.marks().items()}
    built = {n: _Restarted(iter(make, None), by_row) for n, make in makers.items() if n not in OWN}
    run = run_trackers(scenario.with_trackers(), seed, subject, built=built)
    for name in built:
        run.tracks[name].status[list(by_row)] = Status.MARKED
    frames = range(first, run.frames.item(-1) + 1, subject.step)
    for name in makers.keys() - built.keys():
        run.tracks |= follow_marks(subject.source, {name: marks}, makers[name], frames).tracks  # type: ignore[arg-type]
    return run


def _standing(run: Run, name: str) -> Standing:
    track = run.tracks[name]
    error = np.abs(track.xy - run.reference).sum(axis=1)
    stated = (track.status == Status.TRACKED) & ~np.isnan(error + track.uncertainty)
    covered = float((error <= 2 * track.uncertainty)[stated].mean()) if stated.any() else None
    return Standing(score(run, name), track.seconds / max(len(run.frames) - 1, 1), covered)
